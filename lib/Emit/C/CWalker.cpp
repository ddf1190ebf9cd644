// C stays C: edits that make a C++ compiler compute what the C text means.
//
//   float *p = untyped;      float *p = (float *)untyped;
//   sqrt(*p)                 sqrt(double(*p))
//   int t[4] = {[2] = 1};    int t[4] = {0, 0, 1};

#include "CWalker.h"

#include "acc2cuda/Analysis/Effects.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace acc2cuda {

std::unique_ptr<DeviceWalker> createCWalker(DeviceUnit &Device,
                                            TokenEdits &Changes, Editing Mode) {
  return std::make_unique<CWalker>(Device, Changes, Mode);
}

/// C++ gives `'a'`, comparisons and some other results a narrower type.
bool CWalker::hasOtherTypeInCuda(const Expr *E) const {
  return namesOutsideVariable(E) || !E->isLValue();
}

bool CWalker::VisitImplicitCastExpr(const ImplicitCastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  QualType From = Operand->getType(), To = Cast->getType();
  bool Converts = false;
  if (Cast->isPartOfExplicitCast() || To->isVariablyModifiedType())
    return true;
  switch (Cast->getCastKind()) {
  case CK_NullToPointer:
    // `NULL` converts in C++ too; `(void *)0` does not.
    Converts =
        !isa<IntegerLiteral>(Operand->IgnoreParenImpCasts()) &&
        !Context.getSourceManager().isInSystemMacro(Operand->getBeginLoc());
    break;
  case CK_BitCast:
  case CK_NoOp:
    Converts =
        From->isPointerType() && To->isPointerType() &&
        (!To->getPointeeType().isAtLeastAsQualifiedAs(From->getPointeeType(),
                                                      Context) ||
         ((!To->isVoidPointerType() || From->isFunctionPointerType()) &&
          !From->isVariablyModifiedType() &&
          !Context.hasSameUnqualifiedType(From->getPointeeType(),
                                          To->getPointeeType()))) &&
        !(Operand->isNullPointerConstant(Device.U.Context,
                                         Expr::NPC_NeverValueDependent) &&
          Context.getSourceManager().isInSystemMacro(Operand->getBeginLoc()));
    break;
  case CK_LValueToRValue:
    readVolatile(Operand);
    break;
  case CK_ArrayToPointerDecay:
    if (isWideString(Operand->IgnoreParens()))
      wrap(Operand->getSourceRange(), "((" + Device.declare(To) + ")", ")");
    break;
  case CK_IntegralToPointer:
  case CK_PointerToIntegral:
    Converts = true;
    break;
  default:
    break;
  }
  if (Converts)
    convert(Operand, To);
  widenAddress(Cast);
  return true;
}

bool CWalker::VisitUnaryOperator(const UnaryOperator *Operation) {
  const Expr *Operand = Operation->getSubExpr();
  QualType Type = Operand->getType();
  SourceLocation Sign = Operation->getOperatorLoc();
  if (Operation->isIncrementDecrementOp() &&
      (Type->isBooleanType() || Type->isVoidPointerType())) {
    Device.include(LanguageHeader);
    replace(Sign, "");
    wrap(Operation->getSourceRange(),
         Operation->isPrefix() ? "acc::pre_add(" : "acc::post_add(",
         Operation->isIncrementOp() ? ", 1)" : ", -1)");
  }
  return ExtensionWalker::VisitUnaryOperator(Operation);
}

/// GNU C counts a `void *` in bytes.
bool CWalker::VisitBinaryOperator(const BinaryOperator *Operation) {
  BinaryOperatorKind Kind = Operation->getOpcode();
  if (Kind == BO_Assign) {
    writeVolatile(Operation);
    keepWritable(Operation->getRHS());
  } else if (Operation->isAdditiveOp()) {
    for (const Expr *Operand : {Operation->getLHS(), Operation->getRHS()})
      if (Operand->getType()->isVoidPointerType())
        convert(Operand, Context.getPointerType(Context.CharTy));
  } else if ((Kind == BO_AddAssign || Kind == BO_SubAssign) &&
             Operation->getType()->isVoidPointerType()) {
    wrap(Operation->getLHS()->getSourceRange(), "(char *&)", "");
  }
  return true;
}

/// C++ finds no common type for the name of an overloaded function.
bool CWalker::VisitConditionalOperator(const ConditionalOperator *Choice) {
  QualType Type = Choice->getType();
  for (const Expr *Side : {Choice->getTrueExpr(), Choice->getFalseExpr()}) {
    const Expr *Written = Side->IgnoreParenImpCasts();
    const auto *Function =
        dyn_cast_or_null<FunctionDecl>(Written->getReferencedDeclOfCallee());
    if (Function && isLibraryFunction(Function))
      convert(Side, Type);
    widenBitField(Side, Type);
  }
  return ExtensionWalker::VisitConditionalOperator(Choice);
}

/// GNU C gives `void` and functions a size.
bool CWalker::TraverseUnaryExprOrTypeTraitExpr(
    const UnaryExprOrTypeTraitExpr *Size) {
  const QualType Type = Size->getTypeOfArgument();
  if (!Type->isVoidType() && !Type->isFunctionType())
    return ExtensionWalker::TraverseUnaryExprOrTypeTraitExpr(Size);
  replace(Size->getSourceRange(),
          "size_t(" + llvm::toString(Size->EvaluateKnownConstInt(Context), 10) +
              ")");
  return true;
}

/// Leaves only \p Chosen of an expression that the compiler decides.
bool CWalker::keepOnly(const Expr *Whole, const Expr *Chosen) {
  auto Outer = tokensOf(Log, Whole->getSourceRange());
  auto Inner = tokensOf(Log, Chosen->getSourceRange());
  if (Outer && Inner) {
    Changes.replace({Outer->First, Inner->First - 1}, "(");
    Changes.replace({Inner->Last + 1, Outer->Last}, ")");
  }
  return TraverseStmt(Chosen);
}

bool CWalker::TraverseGenericSelectionExpr(const GenericSelectionExpr *Choice) {
  return keepOnly(Choice, Choice->getResultExpr());
}

bool CWalker::TraverseChooseExpr(const ChooseExpr *Choice) {
  return keepOnly(Choice, Choice->getChosenSubExpr());
}

bool CWalker::TraverseCallExpr(const CallExpr *Call) {
  // The macro passes the values of FP_NAN and its kin first.
  if (Call->getBuiltinCallee() == Builtin::BI__builtin_fpclassify &&
      Context.getSourceManager().isInSystemMacro(Call->getBeginLoc())) {
    Device.include(ExtrasHeader);
    replace(Call->getSourceRange(),
            "acc::fpclassify(" + capture(Call->getArg(Call->getNumArgs() - 1)) +
                ")");
    return true;
  }
  if (Call->getBuiltinCallee() != Builtin::BI__builtin_complex)
    return DeviceWalker::TraverseCallExpr(Call);
  replace(Call->getCallee()->getSourceRange(), Device.declare(Call->getType()));
  return TraverseStmt(Call->getArg(0)) && TraverseStmt(Call->getArg(1));
}

bool CWalker::TraverseTypeLoc(TypeLoc Type, bool Qualifier) {
  if (!Type || (!Type.getNextTypeLoc() && isReplaced(Type.getSourceRange())))
    return true;
  // C++ takes no definition in an expression or a return type.
  if (auto Tag = Type.getAs<TagTypeLoc>();
      Tag && Tag.isDefinition() &&
      !isa_and_nonnull<TypeDecl, FieldDecl>(Root) &&
      !Device.staysInPlace(Tag.getDecl()) &&
      !Tag.getDecl()->getLexicalParent()->isRecord()) {
    replace(Tag.getDecl()->getSourceRange(), Device.declare(Type.getType()));
    return true;
  }
  if (auto Enum = Type.getAs<EnumTypeLoc>(); Enum && !Enum.isDefinition()) {
    replace(Enum.getSourceRange(), Device.declare(Type.getType()));
    return true;
  }
  return DeviceWalker::TraverseTypeLoc(Type, Qualifier);
}

bool CWalker::TraverseDecl(const Decl *D) {
  const auto *Tag = dyn_cast_or_null<TagDecl>(D);
  if (!Tag || Tag == Root || !Tag->isCompleteDefinition() ||
      Device.staysInPlace(Tag))
    return DeviceWalker::TraverseDecl(D);
  // In C++ a tag inside a struct would be its member, so it moves out.
  Device.need(Tag);
  if (isa<EnumDecl>(Tag) || Tag->getIdentifier())
    replace(Tag->getSourceRange(),
            Tag->isFreeStanding()
                ? ""
                : Device.declare(Context.getCanonicalTagType(Tag)));
  return true;
}

/// What `extern int x;` or `float f(), a;` declares with linkage is at file
/// scope, or a parameter of the kernel.
void CWalker::dropExternals(const DeclStmt *Declarations) {
  if (llvm::none_of(Declarations->decls(),
                    [](const Decl *D) { return D->isLocalExternDecl(); }) ||
      isReplaced(Declarations->getSourceRange()))
    return;
  std::string Rest;
  for (const Decl *D : Declarations->decls())
    if (const auto *V = dyn_cast<VarDecl>(D); V && !V->isLocalExternDecl())
      Rest += Device.declare(V->getType(), Device.name(V), V) +
              (V->hasInit() ? " = " + capture(V->getInit()) : "") + ";";
  replace(Declarations->getSourceRange(), Rest);
}

bool CWalker::VisitDeclStmt(const DeclStmt *Declarations) {
  for (const Decl *D : Declarations->decls()) {
    // `enum e {...} x;` gives x the enumeration's integer type.
    const auto *Enum = dyn_cast<EnumDecl>(D);
    auto Tokens = Enum ? tokensOf(Log, Enum->getSourceRange()) : std::nullopt;
    if (Tokens && Enum->isCompleteDefinition() &&
        !Declarations->isSingleDecl()) {
      TraverseDecl(Enum);
      wrap(Declarations->getSourceRange(), Device.write(*Tokens, Changes) + ";",
           "");
      Changes.replace(*Tokens, Device.declare(Enum->getIntegerType()));
    }
  }
  dropExternals(Declarations);
  return ExtensionWalker::VisitDeclStmt(Declarations);
}

/// `register i;` and `static n = 1;`.
void CWalker::supplyInt(const DeclaratorDecl *D) {
  TypeLoc Type = D->getTypeSourceInfo()->getTypeLoc();
  while (Type.getNextTypeLoc())
    Type = Type.getNextTypeLoc();
  auto Builtin = Type.getAs<BuiltinTypeLoc>();
  auto First = Log.find(D->getBeginLoc());
  if (Builtin && First && Builtin.getBuiltinLoc().isInvalid())
    Changes.wrap({*First, *First}, "int ", "");
}

bool CWalker::TraverseVarDecl(const VarDecl *V) {
  if (isVariable(V->getType()))
    return ExtensionWalker::TraverseVarDecl(V);
  supplyInt(V);
  moveAlignment(V);
  spellInferredType(V);
  supplyValue(V);
  keepWritable(V->getInit());
  return DeviceWalker::TraverseVarDecl(V);
}

bool CWalker::TraverseParmVarDecl(const ParmVarDecl *Parameter) {
  if (Parameter->getOriginalType()->isVariablyModifiedType()) {
    replace(Parameter->getSourceRange(), Device.parameterText(Parameter));
    return true;
  }
  // `[static 3]` and `[restrict]` are C's alone.
  const ArrayType *Array = Context.getAsArrayType(Parameter->getOriginalType());
  if (Array && (Array->getSizeModifier() != ArraySizeModifier::Normal ||
                Array->getIndexTypeCVRQualifiers() != 0)) {
    replace(Parameter->getSourceRange(), Device.parameterText(Parameter));
    return true;
  }
  return DeviceWalker::TraverseParmVarDecl(Parameter);
}

bool CWalker::TraverseFunctionDecl(const FunctionDecl *F) {
  if (!F->doesThisDeclarationHaveABody())
    return true;
  for (const ParmVarDecl *Parameter : F->parameters())
    if (vlaRank(Context, Parameter->getType()) > 0)
      Device.Here->Prologue +=
          Device.declare(Parameter->getType().getUnqualifiedType(),
                         Device.name(Parameter)) +
          "(" + Device.freshName(Device.name(Parameter) + "_data") +
          extentsOf(Parameter->getType()) + ");\n";
  // The extent of `int a[i++]` is evaluated, though the type loses it.
  for (const ParmVarDecl *Parameter : F->parameters())
    if (const VariableArrayType *Array =
            Context.getAsVariableArrayType(Parameter->getOriginalType());
        Array && Array->getSizeExpr() &&
        Array->getSizeExpr()->HasSideEffects(Context))
      Device.Here->Prologue += Device.text(Array->getSizeExpr(), {}) + ";\n";
  if (!isReplaced(F->getLocation()))
    TraverseTypeLoc(F->getTypeSourceInfo()->getTypeLoc(), true);
  TraverseStmt(F->getBody());
  supplyReturn(F);
  if (!Device.Here->Prologue.empty())
    wrap(F->getBody()->getBeginLoc(), "", "\n" + Device.Here->Prologue);
  return true;
}

} // namespace acc2cuda
