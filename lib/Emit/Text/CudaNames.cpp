#include "CudaNames.h"

#include "CudaLibrary.h"
#include "CudaToolkit.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/TargetParser/Triple.h"

using namespace clang;

namespace acc2cuda {

#include "CudaNames.inc"

const LangOptions &cudaLanguage() {
  static const LangOptions Language = [] {
    LangOptions Result;
    std::vector<std::string> Includes;
    LangOptions::setLangDefaults(Result, Language::CXX, llvm::Triple(),
                                 Includes, LangStandard::lang_gnucxx20);
    Result.CXXOperatorNames = Result.Char8 = Result.Coroutines = true;
    return Result;
  }();
  return Language;
}

bool isCxxKeyword(StringRef Name) {
  static const IdentifierTable Keywords(cudaLanguage());
  auto Found = Keywords.find(Name);
  return !Name.empty() && Found != Keywords.end() &&
         Found->second->getTokenID() != tok::identifier;
}

bool isDeviceMacro(StringRef Name) {
  static const WordSet Names(DeviceMacros);
  return Names.contains(Name);
}

bool isCudaMacro(StringRef Name) {
  static const WordSet Names(ToolkitMacros);
  return Names.contains(Name) || isDeviceMacro(Name);
}

/// Kernels use these, so no variable may hide them.
static bool isCudaVocabulary(StringRef Name) {
  static const WordSet Names(Vocabulary);
  return Names.contains(Name);
}

bool isCudaGlobal(StringRef Name) {
  static const WordSet Names(ToolkitGlobals), Vectors(VectorElements);
  StringRef Vector = Name;
  Vector.consume_front("make_");
  return Names.contains(Name) || isMathFunction(Name) ||
         isCudaVocabulary(Name) || isDeviceTypedef(Name) ||
         (Name.starts_with("cuda") && Name.size() > 4 &&
          isUppercase(Name[4])) ||
         (!Vector.empty() && Vector.back() >= '1' && Vector.back() <= '4' &&
          Vectors.contains(Vector.drop_back()));
}

CudaNames::CudaNames(const Unit &U, DeclTest IsIncluded) : U(U) {
  collect(U.Context.getTranslationUnitDecl(), IsIncluded);
}

void CudaNames::collect(const DeclContext *Context, DeclTest IsIncluded) {
  for (const Decl *D : Context->decls()) {
    const auto *Inner = dyn_cast<DeclContext>(D);
    const auto *Namespace = dyn_cast<NamespaceDecl>(D);
    if (Inner && (Inner->isTransparentContext() ||
                  (Namespace && Namespace->isAnonymousNamespace())))
      collect(Inner, IsIncluded);
    const auto *Named = dyn_cast<NamedDecl>(D);
    if (!Named || !Named->getIdentifier() || D->isImplicit())
      continue;
    if (IsIncluded(D))
      UserGlobals.insert(Named->getName());
    else
      collect(Named);
  }
}

/// Whether \p D is one more overload of a function of CUDA's, for a class of
/// the program's own. Templates call both by one name.
static bool extendsToClass(const NamedDecl *D) {
  static const WordSet Others(
      "abs min max norm conj isnan isinf isfinite signbit");
  const FunctionDecl *Function = D->getAsFunction();
  return Function && D->getLangOpts().CPlusPlus && !Function->isExternC() &&
         (isMathFunction(D->getName()) || Others.contains(D->getName())) &&
         llvm::any_of(Function->parameters(), [](const ParmVarDecl *P) {
           QualType Type = P->getType().getNonReferenceType();
           const NamedDecl *Class = Type->getAsRecordDecl();
           if (const auto *Template = Type->getAs<TemplateSpecializationType>();
               Template && !Class && !Template->isTypeAlias())
             Class = Template->getTemplateName().getAsTemplateDecl();
           return Class && !isStandard(Class);
         });
}

void CudaNames::collect(const NamedDecl *D) {
  StringRef Name = D->getName();
  bool InSystem = isInSystemHeader(D);
  if (!InSystem)
    UserGlobals.insert(Name);
  const auto *Typedef = dyn_cast<TypedefNameDecl>(D);
  if (Typedef)
    Typedefs[Name] = Typedef->getUnderlyingType();

  // What the `.cu` would define a second time.
  bool Defined = !InSystem && !isa<UsingDecl, UsingShadowDecl>(D) &&
                 Name != "std" && !extendsToClass(D);
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    Defined &= Function->hasBody() || (U.Directives.routineOf(Function) &&
                                       !isLibraryFunction(Function));
  else if (const auto *Variable = dyn_cast<VarDecl>(D))
    Defined &= Variable->getType().isConstant(U.Context) ||
               U.Directives.declareOf(Variable);
  else if (isa<TagDecl>(D) ||
           (Typedef && !Typedef->getUnderlyingType()->isBuiltinType()))
    Defined = true;
  else if (Typedef) // May be repeated with the same type.
    Defined &=
        !(Name == "uint" && U.Context.hasSameType(Typedef->getUnderlyingType(),
                                                  U.Context.UnsignedIntTy));
  if (Defined && (isCudaGlobal(Name) || (InSystem && Name.starts_with("_"))) &&
      toolkitHeader(D).empty())
    Clashes.insert(Name);
}

bool CudaNames::isTaken(StringRef Name) const {
  const IdentifierTable &Identifiers = U.Context.Idents;
  auto Found = Identifiers.find(Name);
  return UserGlobals.contains(Name) || isCxxKeyword(Name) ||
         isCudaMacro(Name) || isCudaGlobal(Name) ||
         (Found != Identifiers.end() && Found->second->hadMacroDefinition());
}

bool CudaNames::isHidden(const TagDecl *Tag) const {
  // In C++ a local tag would itself hide a function or a variable outside.
  if (const DeclContext *Function = Tag->getParentFunctionOrMethod();
      Function && !U.Context.getLangOpts().CPlusPlus) {
    auto IsNamesake = [&](const Decl *D) {
      return isa<ValueDecl>(D) &&
             cast<ValueDecl>(D)->getDeclName() == Tag->getDeclName();
    };
    if (llvm::any_of(Function->decls(), IsNamesake) ||
        llvm::any_of(
            U.Context.getTranslationUnitDecl()->lookup(Tag->getDeclName()),
            IsNamesake))
      return true;
  }
  // A typedef of an enumeration becomes one of its integer type.
  auto Found = Typedefs.find(Tag->getName());
  return !U.Context.getLangOpts().CPlusPlus && Found != Typedefs.end() &&
         (isa<EnumDecl>(Tag) ||
          !U.Context.hasSameType(Found->second,
                                 U.Context.getCanonicalTagType(Tag)));
}

std::string CudaNames::spell(StringRef Identifier) const {
  bool IsCxx = U.Context.getLangOpts().CPlusPlus;
  if (!isCxxKeyword(Identifier) && !isCudaMacro(Identifier) &&
      !isCudaVocabulary(Identifier) && !Clashes.contains(Identifier) &&
      !(IsCxx && Identifier == "self"))
    return Identifier.str();
  return unwrittenName(U, Identifier.str() + "_");
}

std::optional<std::string> CudaNames::respell(unsigned Token) const {
  const clang::Token &Tok = U.Tokens[Token];
  const LangOptions &Source = U.Context.getLangOpts();
  std::string Result;
  switch (Tok.getKind()) {
  case tok::identifier:
    Result = spell(Tok.getIdentifierInfo()->getName());
    if (Result == Tok.getIdentifierInfo()->getName())
      return std::nullopt;
    return Result;
  case tok::utf8_string_literal:
  case tok::utf8_char_constant:
    // nvcc may read the file as C++20, where these have another type.
    if (!Source.CPlusPlus || Source.Char8 || !U.Options.Nvcc)
      return std::nullopt;
    return U.Tokens.spelling(Token).substr(2);
  case tok::kw_restrict:
    Result = "__restrict__";
    break;
  case tok::wide_string_literal:
  case tok::wide_char_constant:
    // nvcc has no -fshort-wchar.
    if (Source.CPlusPlus || Source.WCharSize != 2)
      return std::nullopt;
    return "u" + U.Tokens.spelling(Token).substr(1);
  case tok::kw__Complex:
    // With any other specifier, the walk has replaced it.
    return "acc::complex<double>";
  case tok::kw__Bool:
    return "bool";
  case tok::kw__Alignas:
    return "alignas";
  case tok::kw__Alignof:
    return "alignof";
  case tok::kw__Static_assert:
    return "static_assert";
  case tok::kw_typeof:
    Result = "__typeof__";
    break;
  case tok::kw___auto_type:
    return "auto";
  case tok::kw_register:
  case tok::kw__Noreturn:
    return "";
  case tok::kw_auto:
    if (Source.CPlusPlus || Source.C23)
      return std::nullopt;
    return "";
  default:
    return std::nullopt;
  }
  if (U.Tokens.spelling(Token) == Result)
    return std::nullopt;
  return Result;
}

} // namespace acc2cuda
