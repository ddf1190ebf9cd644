#include "acc2cuda/Frontend/CudaBuiltins.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Lookup.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Each has its host version in <acc2cuda/builtins.h>.
struct Builtin {
  StringRef Name;
  /// The result, then the parameters, as typeOf reads them. `T` stands for
  /// each of Overloads in turn, and `P` for a pointer to it.
  StringRef Signature;
  StringRef Overloads = "v";
};

constexpr Builtin Builtins[] = {{"atomicAdd", "TPT", "iuUfdhHbB"},
                                {"atomicSub", "TPT", "iu"},
                                {"atomicExch", "TPT", "iuUf"},
                                {"atomicMin", "TPT", "iuLUfd"},
                                {"atomicMax", "TPT", "iuLUfd"},
                                {"atomicAnd", "TPT", "iuLU"},
                                {"atomicOr", "TPT", "iuLU"},
                                {"atomicXor", "TPT", "iuLU"},
                                {"atomicInc", "TPT", "u"},
                                {"atomicDec", "TPT", "u"},
                                {"atomicCAS", "TPTT", "siuUfd"},
                                {"__threadfence", "v"},
                                {"__threadfence_block", "v"},
                                {"__threadfence_system", "v"},
                                {"__popc", "iu"},
                                {"__popcll", "iU"},
                                {"__clz", "ii"},
                                {"__clzll", "iL"},
                                {"__ffs", "ii"},
                                {"__ffsll", "iL"},
                                {"__brev", "uu"},
                                {"__umulhi", "uuu"},
                                {"__float_as_int", "if"},
                                {"__float_as_uint", "uf"},
                                {"__int_as_float", "fi"},
                                {"__uint_as_float", "fu"},
                                {"__double_as_longlong", "Ld"},
                                {"__longlong_as_double", "dL"},
                                {"__fdividef", "fff"},
                                {"rsqrt", "dd"},
                                {"rsqrtf", "ff"},
                                {"__builtin_is_device_code", "i"},
                                {"__builtin_current_device_sm", "i"}};

constexpr StringRef Mark = "acc2cuda_cuda_builtin";

/// Null for a class whose header the program has not included.
QualType typeOf(ASTContext &Context, char Letter) {
  auto Class = [&](StringRef Name) {
    const auto *Found = Context.getTranslationUnitDecl()
                            ->lookup(&Context.Idents.get(Name))
                            .find_first<CXXRecordDecl>();
    return Found ? QualType(Context.getCanonicalTagType(Found)) : QualType();
  };
  switch (Letter) {
  case 'v':
    return Context.VoidTy;
  case 's':
    return Context.UnsignedShortTy;
  case 'i':
    return Context.IntTy;
  case 'u':
    return Context.UnsignedIntTy;
  case 'L':
    return Context.LongLongTy;
  case 'U':
    return Context.UnsignedLongLongTy;
  case 'f':
    return Context.FloatTy;
  case 'd':
    return Context.DoubleTy;
  case 'h':
    return Class("__half");
  case 'H':
    return Class("__half2");
  case 'b':
    return Class("__nv_bfloat16");
  default:
    return Class("__nv_bfloat162");
  }
}

FunctionDecl *declare(ASTContext &Context, const Builtin &Wanted, QualType T) {
  SmallVector<QualType, 4> Types;
  for (char Letter : Wanted.Signature)
    Types.push_back(Letter == 'T'   ? T
                    : Letter == 'P' ? Context.getPointerType(T)
                                    : typeOf(Context, Letter));
  ArrayRef<QualType> Given = ArrayRef(Types).drop_front();
  QualType Type = Context.getFunctionType(Types.front(), Given, {});
  auto *F = FunctionDecl::Create(Context, Context.getTranslationUnitDecl(), {},
                                 {}, &Context.Idents.get(Wanted.Name), Type,
                                 nullptr, SC_Extern);
  SmallVector<ParmVarDecl *, 3> Parameters;
  for (QualType Each : Given) {
    Parameters.push_back(ParmVarDecl::Create(Context, F, {}, {}, nullptr, Each,
                                             nullptr, SC_None, nullptr));
    Parameters.back()->setScopeInfo(0, Parameters.size() - 1);
  }
  F->setParams(Parameters);
  F->setImplicit();
  F->addAttr(AnnotateAttr::CreateImplicit(Context, Mark, nullptr, 0));
  if (!Context.getLangOpts().CPlusPlus)
    F->addAttr(OverloadableAttr::CreateImplicit(Context));
  // The host must not compute for a kernel what tells the two apart.
  if (!Wanted.Signature.contains('P') && !Parameters.empty())
    F->addAttr(ConstAttr::CreateImplicit(Context));
  return F;
}

/// Clang asks this about each name that it has not found.
class BuiltinSupplier : public ExternalSemaSource {
public:
  explicit BuiltinSupplier(std::function<void(const FunctionDecl *)> Declared)
      : Declared(std::move(Declared)) {}

  bool LookupUnqualified(LookupResult &Result, Scope *) override {
    const IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
    if (!Name || Result.isForRedeclaration() ||
        Result.getLookupKind() != Sema::LookupOrdinaryName)
      return false;
    const Builtin *Found = llvm::find_if(Builtins, [&](const Builtin &Each) {
      return Each.Name == Name->getName();
    });
    if (Found == std::end(Builtins))
      return false;
    ASTContext &Context = Result.getSema().Context;
    for (char Letter : Found->Overloads) {
      QualType T = typeOf(Context, Letter);
      if (T.isNull())
        continue;
      FunctionDecl *&F = Known[{Found, Letter}];
      if (!F)
        Declared(F = declare(Context, *Found, T));
      Result.addDecl(F);
    }
    Result.resolveKind();
    return true;
  }

private:
  std::function<void(const FunctionDecl *)> Declared;
  std::map<std::pair<const Builtin *, char>, FunctionDecl *> Known;
};

class MacroOverrider : public PPCallbacks {
public:
  explicit MacroOverrider(Preprocessor &PP) : PP(PP) {}

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    StringRef Rest = Name.getIdentifierInfo()->getName();
    if (!Rest.consume_front("ACC2CUDA_USERS_"))
      return;
    IdentifierInfo *Target = PP.getIdentifierInfo(Rest);
    if (MacroInfo *Original = PP.getMacroInfo(Target))
      Overrides.push_back(
          {Target, Original, PP.getMacroInfo(Name.getIdentifierInfo())});
  }

  void FileChanged(SourceLocation Where, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    for (const auto &[Name, Original, Own] : Overrides)
      if (PP.getMacroInfo(Name) == (isSystem(Kind) ? Own : Original))
        PP.appendDefMacroDirective(Name, isSystem(Kind) ? Original : Own,
                                   Where);
  }

private:
  Preprocessor &PP;
  std::vector<std::tuple<IdentifierInfo *, MacroInfo *, MacroInfo *>> Overrides;
};

} // namespace

void supplyCudaBuiltins(CompilerInstance &Compiler,
                        std::function<void(const FunctionDecl *)> Declared) {
  Compiler.setExternalSemaSource(
      llvm::makeIntrusiveRefCnt<BuiltinSupplier>(std::move(Declared)));
}

bool isCudaBuiltin(const Decl *D) {
  const auto *Annotation = D->getAttr<AnnotateAttr>();
  return Annotation && Annotation->getAnnotation() == Mark;
}

void overrideMacrosInOwnFiles(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<MacroOverrider>(PP));
}

} // namespace acc2cuda
