// A routine reaches a global with no `declare` as it does one in `declare
// link`: through a pointer that the runtime aims at the global's device copy,
// whichever directive made that. Each region that may call the routine maps the
// global too, in case none has.
//
//   int surcharge;                   __device__ int *surcharge_link;
//   ... return base + surcharge;     ... return base + (*surcharge_link);
//
// A region cannot see what a routine in another file uses, so that file defines
// `acc2cuda_globals_of_price(region)` if `price` needs anything mapped.

#include "acc2cuda/Emit/Host/RoutineGlobals.h"

#include "acc2cuda/Emit/Host/HostCode.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// A larger table of pointers needs a clause to have them attached.
constexpr int64_t MostAttachedElements = 16;

std::string identifierFrom(std::string Text) {
  std::ranges::replace_if(
      Text, [](char C) { return llvm::isASCII(C) && !llvm::isAlnum(C); }, '_');
  return Text;
}

std::string symbolOf(const Unit &U, const NamedDecl *D) {
  return ASTNameGenerator(U.Context).getName(D);
}

std::string mapperOf(const Unit &U, const FunctionDecl *Routine) {
  const Directive *D = U.Directives.routineOf(Routine);
  return "acc2cuda_globals_of_" +
         identifierFrom(D && !D->BindName.empty() && !D->Bind
                            ? D->BindName
                            : symbolOf(U, Routine));
}

/// Of `extern double a[]`, only the first element is known to exist.
QualType knownType(const Unit &U, const VarDecl *V) {
  const QualType T = V->getMostRecentDecl()->getType();
  return T->isIncompleteArrayType()
             ? U.Context.getAsArrayType(T)->getElementType()
             : T;
}

int64_t sizeOf(const Unit &U, const VarDecl *V) {
  return std::max<int64_t>(bytesOf(U, knownType(U, V)).value_or(1), 1) +
         flexibleBytesOf(V);
}

void findPointers(const Unit &U, QualType T, int64_t Offset,
                  std::vector<int64_t> &Found) {
  if (T->isPointerType() && !T->isFunctionPointerType())
    return Found.push_back(Offset);
  if (const ConstantArrayType *Array = U.Context.getAsConstantArrayType(T);
      Array && Array->getSExtSize() <= MostAttachedElements)
    for (int64_t Index = 0; Index < Array->getSExtSize(); ++Index)
      findPointers(U, Array->getElementType(),
                   Offset + Index * *bytesOf(U, Array->getElementType()),
                   Found);
  const RecordDecl *Record = T->getAsRecordDecl();
  if (!Record || !Record->isCompleteDefinition() || Record->isUnion() ||
      Record->isInStdNamespace())
    return;
  const ASTRecordLayout &Layout = U.Context.getASTRecordLayout(Record);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Base.isVirtual())
        findPointers(
            U, Base.getType(),
            Offset +
                Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
                    .getQuantity(),
            Found);
  for (const FieldDecl *Field : Record->fields())
    findPointers(U, Field->getType(),
                 Offset + int64_t(U.Context.getFieldOffset(Field) /
                                  U.Context.getCharWidth()),
                 Found);
}

bool hasOwnCopy(const Kernel &K, const VarDecl *V) {
  auto IsFor = [V](const auto &Item) { return Item.Var == V; };
  const auto Passed = llvm::find_if(K.Parameters, IsFor);
  if (Passed == K.Parameters.end())
    return K.Used.mentions(V);
  return Passed->How != Parameter::Passing::Reference || Passed->Initial ||
         llvm::any_of(K.Loops, [&](const Loop &L) {
           return llvm::any_of(L.Privates, IsFor) ||
                  llvm::is_contained(L.WriteBacks, V);
         });
}

} // namespace

/// The host may be unable to spell the variable where a region stands: it may
/// be hidden, private or declared later. So it gets a second name, by its
/// symbol.
std::string RoutineGlobals::aliasOf(const VarDecl *V) {
  const std::string New =
      concat("acc2cuda_", V->getName(), "_alias", Aliases.size());
  return Aliases.try_emplace(V, New).first->second;
}

/// Only the runtime can tell whether a routine in another file uses a global
/// that the region holds by value.
std::string RoutineGlobals::ownCopies(const Region &R) {
  std::string Text;
  for (const auto &[V, Use] : effectsOf(U, R.Construct->Body).Variables) {
    if (!isScalar(V) || !V->isExternallyVisible() || !isUndeclaredGlobal(U, V))
      continue;
    bool Own = llvm::any_of(R.Scalars, [V](const Region::Borrowed &Scalar) {
      return Scalar.Var == V;
    });
    forEachStep(R.Root, [&](const HostStep &Step) {
      Own |= Step.Main && hasOwnCopy(*Step.Main, V);
    });
    if (!Own)
      continue;
    Text += concat("acc2cuda_own_copy(", HostRegion, ", ", aliasOf(V), ", ",
                   int(Use.mayChange()), ");\n");
  }
  return Text;
}

std::string RoutineGlobals::clauses(const Region &R) {
  const Reach Called = reachOf(U, R.Construct->Body);
  std::string Text =
      clauses(Called, Called.Elsewhere.empty() ? "" : ownCopies(R));
  if (!Called.Elsewhere.empty())
    Text +=
        Statics.escapes(findStaticEscapes(U, *R.Construct), /*InRegion=*/true);
  return Text + Statics.call(findStaticData(U, *R.Construct));
}

std::string RoutineGlobals::clauses(const Reach &Called, StringRef Between) {
  std::string Text;
  for (const auto &[V, Changed] : Called.Globals) {
    if (!Links.contains(V))
      continue;
    Variables.insert(V);
    auto Clause = [&](DataClause Kind, int64_t Offset, int64_t Bytes) {
      Text += concat(
          "acc2cuda_object(", HostRegion, ", ", actionOf({Kind}),
          Kind == DataClause::Attach && Changed ? " | ACC2CUDA_COPYOUT" : "",
          " | ACC2CUDA_IMPLICIT, ", quoted(V->getName()), ", ", aliasOf(V),
          Offset ? concat(" + ", Offset) : "", ", ", Bytes, ");\n");
    };
    Clause(V->getMostRecentDecl()->getType()->isIncompleteType()
               ? DataClause::Present
           : Changed ? DataClause::Copy
                     : DataClause::CopyIn,
           0, sizeOf(U, V));
    std::vector<int64_t> Pointers;
    findPointers(U, knownType(U, V), 0, Pointers);
    for (const int64_t Offset : Pointers)
      Clause(DataClause::Attach, Offset, *bytesOf(U, U.Context.VoidPtrTy));
  }
  Text += Between;
  for (const FunctionDecl *Routine : Called.Elsewhere) {
    const std::string Mapper = mapperOf(U, Routine);
    Routines.insert(Mapper);
    Text += concat("if (", Mapper, ")\n  ", Mapper, "(", HostRegion, ");\n");
  }
  return Text;
}

std::string RoutineGlobals::exports() {
  std::map<std::string, const FunctionDecl *> Exported;
  for (const Decl *Routine : U.Directives.Routines.keys())
    if (const FunctionDecl *F = cast<FunctionDecl>(Routine)->getDefinition();
        F && F->isExternallyVisible() && !F->isTemplated() && !F->isInlined())
      Exported[mapperOf(U, F)] = F;
  std::string Text;
  for (const auto &[Mapper, F] : Exported) {
    const Reach Called = reachOfCall(U, F);
    const StaticData &Data = findStaticData(U, F);
    std::string Body = clauses(Called) + Statics.call(Data);
    if (!Data.Objects.empty() || !Called.Elsewhere.empty())
      Body += Statics.escapes(findStaticEscapes(U, F), /*InRegion=*/false);
    if (Body.empty())
      continue;
    Routines.insert(Mapper);
    // Routines of two files may call each other.
    Text += concat("void ", Mapper, "(acc2cuda_region *", HostRegion, ") {\n",
                   "static __thread int acc2cuda_busy;\n",
                   "if (acc2cuda_busy)\n  return;\nacc2cuda_busy = 1;\n", Body,
                   "acc2cuda_busy = 0;\n}\n");
  }
  return Text;
}

std::string RoutineGlobals::declarations() const {
  std::string Text = Statics.Declarations;
  for (const auto &[V, Alias] : Aliases)
    Text += concat("extern char ", Alias, "[] __asm__(", quoted(symbolOf(U, V)),
                   ");\n");
  for (const std::string &Mapper : Routines)
    Text +=
        concat(U.Context.getLangOpts().CPlusPlus ? "extern \"C\" " : "",
               "__attribute__((weak)) void ", Mapper, "(acc2cuda_region *);\n");
  return Text;
}

std::string RoutineGlobals::registrations() const {
  std::string Text = Statics.Registrations;
  for (const VarDecl *V : Variables)
    Text += concat("acc2cuda_declare(&acc2cuda_this_module, ACC2CUDA_LINK, ",
                   quoted(V->getName()), ", ", quoted(Links.at(V)), ", ",
                   Aliases.lookup(V), ", ", sizeOf(U, V), ");\n");
  return Text;
}

} // namespace acc2cuda
