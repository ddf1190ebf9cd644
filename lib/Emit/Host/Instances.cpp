// The host file keeps a template as a template, but each instantiation has its
// own kernels. So the one text of a directive asks which it is in:
//
//   if constexpr (ACC2CUDA_IN("void f(T) [T = int]")) { ... } else ...

#include "acc2cuda/Emit/Host/HostCode.h"

#include "acc2cuda/Emit/Text/HostSource.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace acc2cuda {
namespace {

std::string prettyName(const Directive &D) {
  return PredefinedExpr::ComputeName(PredefinedIdentKind::PrettyFunction,
                                     D.Function);
}

std::string mangledName(const Unit &U, const FunctionDecl *F) {
  std::unique_ptr<MangleContext> Mangler(U.Context.createMangleContext());
  GlobalDecl Whole;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    Whole = GlobalDecl(Constructor, Ctor_Complete);
  else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(F))
    Whole = GlobalDecl(Destructor, Dtor_Complete);
  else
    Whole = GlobalDecl(F);
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Mangler->mangleName(Whole, Out);
  return Name;
}

} // namespace

std::string instanceTest(const Directive &D) {
  return concat("ACC2CUDA_IN(", quoted(prettyName(D)), ")");
}

std::string selectInstance(const Unit &U, ArrayRef<const Directive *> All,
                           ArrayRef<std::string> Codes, bool &NeedsTypeInfo) {
  if (llvm::all_equal(Codes))
    return Codes.front();
  llvm::MapVector<std::string, std::vector<size_t>, llvm::StringMap<unsigned>>
      ByName;
  for (auto [Position, D] : llvm::enumerate(All))
    ByName[prettyName(*D)].push_back(Position);
  std::string Unknown =
      concat("{\nacc2cuda_fail(", HostRegion,
             ", \"no kernel was made for this instantiation\");\n}\n");
  std::string Text;
  for (const std::vector<size_t> &Alike : llvm::make_second_range(ByName)) {
    std::string Code = Codes[Alike.front()];
    if (Alike.size() > 1) {
      NeedsTypeInfo = true;
      Code = "ACC2CUDA_LOCAL_NAME(acc2cuda_local);\n";
      for (size_t Position : Alike)
        Code += concat("if (acc2cuda_is_local_to(acc2cuda_local, ",
                       quoted(mangledName(U, All[Position]->Function)),
                       ")) {\n", Codes[Position], "} else ");
      Code += Unknown;
    }
    Text += concat("if constexpr (", instanceTest(*All[Alike.front()]), ") {\n",
                   Code, "} else ");
  }
  return Text + Unknown;
}

} // namespace acc2cuda
