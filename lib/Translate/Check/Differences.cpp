// A copied expression has the type, the callee and the constant value that it
// had. Only leaves are evaluated: equal operands of equal types give an equal
// result.

#include "Differences.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"

using namespace clang;

namespace acc2cuda {

Anchor anchorOf(const Expr *E) {
  if (E->isInstantiationDependent())
    return {};
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return Name->getDecl()->isImplicit() || isa<FunctionDecl>(Name->getDecl())
               ? Anchor()
               : Anchor{Role::Name, Name->getLocation()};
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return isa<FunctionDecl>(Member->getMemberDecl())
               ? Anchor()
               : Anchor{Role::Name, Member->getMemberLoc()};
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E))
    return {Call->getOperator() == OO_Call ? Role::Call : Role::Operator,
            Call->getOperatorLoc()};
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return {isa_and_nonnull<CXXConversionDecl>(Call->getCalleeDecl())
                ? Role::Construction
                : Role::Call,
            Call->getRParenLoc()};
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return {Role::Operator, Subscript->getRBracketLoc()};
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return {Role::Operator, Choice->getQuestionLoc()};
  if (isa<UnaryOperator, BinaryOperator, CXXDeleteExpr, CXXNewExpr>(E))
    return {Role::Operator, E->getExprLoc()};
  if (const auto *Cast = dyn_cast<CStyleCastExpr>(E))
    return {Role::Cast, Cast->getRParenLoc()};
  if (isa<CXXNamedCastExpr, CXXFunctionalCastExpr>(E))
    return {Role::Cast, E->getEndLoc()};
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
    return {Role::Construction, Construction->getLocation()};
  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral,
          UnaryExprOrTypeTraitExpr, OffsetOfExpr, TypeTraitExpr, RequiresExpr,
          ConceptSpecializationExpr, CXXNoexceptExpr, SizeOfPackExpr>(E))
    return {Role::Constant, E->getBeginLoc()};
  return {};
}

const ValueDecl *referentOf(const Expr *E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return Name->getDecl();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->getMemberDecl();
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return Call->getDirectCallee();
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
    return Construction->getConstructor();
  // The device has a global allocator of its own.
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return dyn_cast_or_null<CXXMethodDecl>(New->getOperatorNew());
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E))
    return dyn_cast_or_null<CXXMethodDecl>(Delete->getOperatorDelete());
  return nullptr;
}

static std::string contrast(StringRef What, StringRef Own, StringRef Other) {
  return (What + " " + Own + ", but would be " + Other + " on the device")
      .str();
}

static std::string differenceOfTypes(Counterparts &Sides, QualType Own,
                                     QualType Other,
                                     StringRef What = "its type is") {
  if (Sides.sameType(Own, Other))
    return "";
  if (std::string Reason = Sides.takeReason(); !Reason.empty())
    return Reason;
  auto Quoted = [](const ASTContext &Context, QualType Type) {
    return "'" +
           Type.getCanonicalType().getAsString(Context.getPrintingPolicy()) +
           "'";
  };
  return contrast(What, Quoted(Sides.Source, Own), Quoted(Sides.Cuda, Other));
}

static APValue valueOf(const ASTContext &Context, const Expr *E) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || !E->getType()->isScalarType() ||
      !E->EvaluateAsRValue(Result, Context))
    return {};
  return Result.Val;
}

static std::string differenceOfValues(const APValue &Own, const APValue &Other,
                                      StringRef What = "its value is") {
  auto Text = [](const APValue &Value) {
    SmallString<32> Digits;
    if (Value.isInt())
      Value.getInt().toString(Digits);
    else
      Value.getFloat().toString(Digits);
    return Digits;
  };
  return sameValue(Own, Other) ? "" : contrast(What, Text(Own), Text(Other));
}

/// Whether \p E stands for memory, which must be read and written as it was.
static bool isObject(const Expr *E) {
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  return E->isLValue() &&
         (Unary ? Unary->getOpcode() == UO_Deref
                : isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(E));
}

/// A loop's `int` index gets 64 bits if it is used only as `a[i]` or `a[i +
/// 1]`.
static bool isWideIndex(const TokenMap &Tokens, const Expr *E) {
  if (const auto *Sum = dyn_cast<BinaryOperator>(E); Sum && Sum->isAdditiveOp())
    E = Sum->getLHS()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Index = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Index && Index->isLocalVarDecl() &&
         Index->getType()->isSpecificBuiltinType(BuiltinType::LongLong) &&
         Tokens.original(Index->getLocation()).isInvalid();
}

static std::string differenceOfResults(Counterparts &Sides, const Expr *Own,
                                       const Expr *Other) {
  if (Own->getType()->isSignedIntegerType() && isWideIndex(Sides.Tokens, Other))
    return "";
  const bool IsObject = isObject(Own);
  // C++ gives `'a'` and `i < n` narrower types than C, to no effect. A kernel
  // may have an array as a pointer.
  auto Used = [&](const ASTContext &Context, QualType Type) {
    return Type->isArrayType() ? Context.getArrayDecayedType(Type)
           : !IsObject && Context.isPromotableIntegerType(Type)
               ? Context.getPromotedIntegerType(Type)
               : Type;
  };
  // C's pointers convert more freely, which shows where they are used.
  if (!Sides.Source.getLangOpts().CPlusPlus && !IsObject &&
      Own->getType()->isPointerType())
    return "";
  if (std::string Found =
          differenceOfTypes(Sides, Used(Sides.Source, Own->getType()),
                            Used(Sides.Cuda, Other->getType()));
      !Found.empty())
    return Found;

  const auto *Test = dyn_cast<BinaryOperator>(Own);
  const auto *Twin = dyn_cast<BinaryOperator>(Other);
  if (!Test || !Twin || !Test->isComparisonOp() ||
      !Test->getLHS()->getType()->isRealType())
    return "";
  return differenceOfTypes(Sides, Used(Sides.Source, Test->getLHS()->getType()),
                           Used(Sides.Cuda, Twin->getLHS()->getType()),
                           "the type that it compares is");
}

/// No lookup finds a function of another name, so we wrote it, as `bind` asks.
static bool isBound(const ValueDecl *Named, const ValueDecl *Twin) {
  return isa<FunctionDecl>(Named) && !isa<CXXMethodDecl>(Named) &&
         Named->getIdentifier() && Twin->getIdentifier() &&
         Named->getName().rtrim('_') != Twin->getName().rtrim('_');
}

static std::string differenceOfReferents(Counterparts &Sides, const Expr *Own,
                                         const Expr *Other) {
  const ValueDecl *Named = referentOf(Own), *Twin = referentOf(Other);
  if (Named && Twin) {
    if (Sides.sameDeclaration(Named, Twin) || isBound(Named, Twin))
      return "";
    return "it would " +
           std::string(isa<FunctionDecl>(Named) ? "call" : "name") +
           " another '" + Named->getNameAsString() + "' on the device";
  }
  // An operator of the user's against a built-in one.
  if (anchorOf(Own).Is != Role::Operator)
    return "";
  if (Named && cast<FunctionDecl>(Named)->isUserProvided() &&
      !Sides.Source.getSourceManager().isInSystemHeader(Named->getLocation()))
    return "it would not call '" + Named->getNameAsString() + "' on the device";
  if (Twin && cast<FunctionDecl>(Twin)->isUserProvided() &&
      Sides.Tokens.original(Twin->getLocation()).isValid())
    return "it would call '" + Twin->getNameAsString() + "' on the device";
  return "";
}

/// Whether \p E has a value that none of its own tokens shows.
static bool hasHiddenValue(const Expr *E) {
  const ValueDecl *Named = referentOf(E);
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(Named))
    return Variable->isFileVarDecl();
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return Named && cast<FunctionDecl>(Named)->isConstexpr() &&
           Call->getNumArgs() == 0 && !Call->getBuiltinCallee();
  return isa_and_nonnull<EnumConstantDecl>(Named) ||
         anchorOf(E).Is == Role::Constant;
}

std::string differenceOf(Counterparts &Sides, const Expr *Own,
                         const Expr *Other) {
  if (const auto *String = dyn_cast<StringLiteral>(Own)) {
    const auto *Twin = dyn_cast<StringLiteral>(Other);
    return Twin && String->getBytes() == Twin->getBytes()
               ? ""
               : "this string would be another on the device";
  }
  // An edit of ours may make a further object from the same token.
  if (anchorOf(Own).Is == Role::Construction &&
      (Own->getStmtClass() != Other->getStmtClass() ||
       (isa<CXXConstructExpr>(Own) &&
        !Sides.sameType(Own->getType(), Other->getType())))) {
    Sides.takeReason();
    return "";
  }

  std::string Found = differenceOfReferents(Sides, Own, Other);
  if (Found.empty() && hasHiddenValue(Other))
    Found = differenceOfValues(valueOf(Sides.Source, Own),
                               valueOf(Sides.Cuda, Other));
  // An enumerator of C is an `int`, which shows in the operators that use it.
  if (Found.empty() && !isa_and_nonnull<EnumConstantDecl>(referentOf(Own)))
    Found = differenceOfResults(Sides, Own, Other);

  const auto *Call = dyn_cast<CallExpr>(Own);
  const auto *Twin = dyn_cast<CallExpr>(Other);
  if (Call && Twin)
    for (auto [Given, Copy] : llvm::zip(Call->arguments(), Twin->arguments()))
      if (Found.empty() && Given->isDefaultArgument())
        Found = differenceOfValues(valueOf(Sides.Source, Given),
                                   valueOf(Sides.Cuda, Copy),
                                   "its default argument is");
  return Found;
}

/// Null for an element that is left to be zero.
static const Expr *elementOf(const InitListExpr *List, unsigned Index) {
  const Expr *Element =
      List && Index < List->getNumInits() ? List->getInit(Index) : nullptr;
  return !Element || isa<ImplicitValueInitExpr, NoInitExpr>(Element)
             ? nullptr
             : Element->IgnoreParens();
}

static bool isNonZero(const APValue &Value) {
  return Value.isInt() ? !Value.getInt().isZero()
                       : Value.isFloat() && !Value.getFloat().isZero();
}

std::string differenceOfElements(Counterparts &Sides, const Expr *Own,
                                 const Expr *Other) {
  const auto *List = dyn_cast_or_null<InitListExpr>(Own);
  if (List && List->isStringLiteralInit() &&
      !(isa_and_nonnull<InitListExpr>(Other) &&
        cast<InitListExpr>(Other)->isStringLiteralInit()))
    return differenceOfElements(Sides, List->getInit(0), Other);
  const auto *Twin = dyn_cast_or_null<InitListExpr>(Other);
  if (!List && !Twin) {
    const APValue Value = Own ? valueOf(Sides.Source, Own) : APValue();
    const APValue Copy = Other ? valueOf(Sides.Cuda, Other) : APValue();
    if ((!Own && isNonZero(Copy)) || (!Other && isNonZero(Value)))
      return "its initialiser would fill other elements on the device";
    return differenceOfValues(Value, Copy, "a value in its initialiser is");
  }
  if ((Own && !List) || (Other && !Twin))
    return "";
  const unsigned Count =
      std::max(List ? List->getNumInits() : 0, Twin ? Twin->getNumInits() : 0);
  for (unsigned Index = 0; Index < Count; ++Index)
    if (std::string Found = differenceOfElements(Sides, elementOf(List, Index),
                                                 elementOf(Twin, Index));
        !Found.empty())
      return Found;
  return "";
}

std::string differenceOf(Counterparts &Sides, const VarDecl *Own,
                         const VarDecl *Other) {
  if (std::string Found =
          differenceOfTypes(Sides, Own->getType(), Other->getType());
      !Found.empty())
    return Found;
  if (Own->getMaxAlignment() > Other->getMaxAlignment())
    return "it would lose its alignment on the device";
  return isa_and_nonnull<InitListExpr>(Own->getInit()) && Other->hasInit()
             ? differenceOfElements(Sides, Own->getInit(), Other->getInit())
             : "";
}

} // namespace acc2cuda
