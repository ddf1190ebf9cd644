// CUDA has no variable-length array types. A pointer to such arrays becomes a
// view that holds its extents, so that subscripts stay as written:
//
//   double (*a)[m] = p;      acc::vla<double, 2> a(p, m);
//   sizeof a[0]              a.size_of(1)

#include "ExtensionWalker.h"
#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Analysis/Reach.h"

using namespace clang;

namespace acc2cuda {

static bool isRecursive(const Unit &U, const FunctionDecl *F) {
  return reachOf(U, F->getBody()).Functions.contains(F->getDefinition());
}

/// `, m, 3` for a pointer to `double[m][3]`.
std::string ExtensionWalker::extentsOf(QualType Pointer) {
  std::string Result;
  for (QualType Type = Pointer->getPointeeType();
       const ArrayType *Array = Context.getAsArrayType(Type);
       Type = Array->getElementType()) {
    const auto *Variable = dyn_cast<VariableArrayType>(Array);
    Result +=
        ", " +
        (Variable
             ? Device.text(Variable->getSizeExpr(), {})
             : std::to_string(cast<ConstantArrayType>(Array)->getZExtSize()));
  }
  return Result;
}

bool ExtensionWalker::TraverseVarDecl(const VarDecl *V) {
  if (!isVariable(V->getType()))
    return DeviceWalker::TraverseVarDecl(V);
  if (Mode != Editing::All)
    return TraverseStmt(V->getInit());
  declareView(V);
  return true;
}

bool ExtensionWalker::isVariable(QualType Type) const {
  if (!Type->isArrayType())
    return Type->isVariablyModifiedType();
  Expr::EvalResult Value;
  for (; const ArrayType *Array = Context.getAsArrayType(Type);
       Type = Array->getElementType())
    if (const auto *Variable = dyn_cast<VariableArrayType>(Array);
        Variable && (Variable->getSizeExpr()->isValueDependent() ||
                     !Variable->getSizeExpr()->EvaluateAsInt(Value, Context)))
      return true;
  return false;
}

void ExtensionWalker::declareView(const VarDecl *V) {
  TokenRange Tokens = *tokensOf(Log, V->getSourceRange());
  QualType Type = V->getType();
  // These take their extents from their value, as a view does.
  if (V->getInit() &&
      (Type->isReferenceType() ||
       V->getTypeSourceInfo()->getType()->getContainedAutoType())) {
    std::string Text = "auto " + Device.name(V) + " = " + capture(V->getInit());
    return Changes.replace(separateDeclarator(V, Tokens, Text), Text);
  }
  const ArrayType *Array = Context.getAsArrayType(Type);
  if (const auto *Class =
          Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
      Array && (Class ? !Class->isTrivial() : V->hasInit()))
    return Device.error(V->getLocation(),
                        "device code cannot initialise or construct the "
                        "elements of a variable-length array");
  if (Array)
    Type = Context.getArrayDecayedType(Type);
  if (Type->isVariablyModifiedType() && vlaRank(Context, Type) == 0) {
    Device.error(V->getLocation(), "device code cannot declare a pointer to a "
                                   "pointer to variable-length arrays");
    return;
  }

  std::string Name = Device.name(V), Text, Address = "nullptr";
  const Expr *Init = Array ? nullptr : V->getInit();
  // A view is made from any pointer.
  while (const auto *Cast = dyn_cast_or_null<CastExpr>(Init)) {
    if (Cast->getCastKind() != CK_BitCast && Cast->getCastKind() != CK_NoOp)
      break;
    Init = Cast->getSubExpr()->IgnoreParens();
  }
  if (Init) {
    Address = capture(Init);
  } else if (Array) {
    Device.include(VlaHeader);
    Device.UsesHeapForArrays = true;
    Address = Device.freshName(Name + "_storage");
    Text = "acc::vla_storage<" +
           Device.declare(Context.getBaseElementType(Array)) +
           (isRecursive(Device.U, Device.Here->Function) ? ", 0> " : "> ") +
           Address + "(" +
           extentsOf(Context.getPointerType(V->getType())).substr(2) + ");";
  }
  Text += Device.declare(Type, Name);
  if (vlaRank(Context, Type) > 0)
    Text += "(" + Address + extentsOf(Type) + ")";
  else
    Text += " = " + Address;
  Changes.replace(separateDeclarator(V, Tokens, Text), Text);
}

/// Makes \p Text, which declares \p V in full, fit among the other declarators
/// of its statement. Returns the tokens that it takes the place of.
TokenRange ExtensionWalker::separateDeclarator(const VarDecl *V,
                                               TokenRange Tokens,
                                               std::string &Text) {
  // Only the first declarator comes with the specifiers.
  unsigned Name = *Log.find(V->getLocation());
  for (unsigned Index = Tokens.First; Index < Name; ++Index) {
    if (Log[Index].is(tok::comma)) {
      Tokens.First = Index;
    } else if (Log[Index].isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      Index = matchingBracket(Log, Index);
    }
  }
  if (Log[Tokens.First].is(tok::comma))
    Text.insert(0, ";");
  const auto *Next = dyn_cast_or_null<VarDecl>(V->getNextDeclInContext());
  if (Log[Tokens.Last + 1].is(tok::comma) && Next &&
      !isVariable(Next->getType())) {
    TypeLoc Specifiers = Next->getTypeSourceInfo()->getTypeLoc();
    while (Specifiers.getNextTypeLoc() &&
           !Specifiers.getUnqualifiedLoc().getNextTypeLoc().isNull())
      Specifiers = Specifiers.getNextTypeLoc();
    Text += ";" + Device.declare(Specifiers.getType()) + " ";
    ++Tokens.Last;
  }
  return Tokens;
}

bool ExtensionWalker::TraverseStmt(const Stmt *S) {
  const auto *Cast = dyn_cast_or_null<ExplicitCastExpr>(S);
  if (!Cast || vlaRank(Context, Cast->getType()) == 0 ||
      isReplaced(Cast->getSourceRange()))
    return DeviceWalker::TraverseStmt(S);
  if (Mode != Editing::All)
    return TraverseStmt(Cast->getSubExpr());
  replace(Cast->getSourceRange(), Device.declare(Cast->getType()) + "(" +
                                      capture(Cast->getSubExpr()) +
                                      extentsOf(Cast->getType()) + ")");
  return true;
}

/// Whether \p Extent has one value wherever its function evaluates it.
static bool neverChanges(const Unit &U, const FunctionDecl *Function,
                         const Expr *Extent) {
  auto IsSteady = [&](const VarDecl *V) {
    return V && V->hasLocalStorage() && V->getType()->isIntegerType() &&
           !V->getType().isVolatileQualified() &&
           !effectsOf(U, Function->getBody()).of(V).mayChange() &&
           llvm::none_of(Function->decls(), [&](const Decl *Other) {
             return Other != V && isa<NamedDecl>(Other) &&
                    cast<NamedDecl>(Other)->getDeclName() == V->getDeclName();
           });
  };
  bool Steady = Function && Extent;
  walk(Extent, [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      return Steady = Steady && (isa<EnumConstantDecl>(Name->getDecl()) ||
                                 IsSteady(dyn_cast<VarDecl>(Name->getDecl())));
    return Steady &=
           isa<IntegerLiteral, ParenExpr, BinaryOperator, CastExpr>(S);
  });
  return Steady;
}

/// Each use of `typedef double row[n];` spells the extent itself.
bool ExtensionWalker::TraverseTypedefDecl(const TypedefDecl *Typedef) {
  QualType Type = Typedef->getUnderlyingType();
  const TokenRange Tokens = declarationTokens(Log, Typedef);
  bool Drops = isVariable(Type) && Log[Tokens.First].is(tok::kw_typedef) &&
               Log.find(Typedef->getEndLoc()) == Tokens.Last - 1;
  for (unsigned Index = Tokens.First; Drops && Index < Tokens.Last; ++Index)
    Drops = !Log[Index].isOneOf(tok::comma, tok::l_brace);
  for (; Drops && Type->isVariablyModifiedType();
       Type = QualType(Type->isArrayType()
                           ? Context.getAsArrayType(Type)->getElementType()
                           : Type->getPointeeType())) {
    const VariableArrayType *Array = Context.getAsVariableArrayType(Type);
    Drops = Array ? neverChanges(Device.U, Device.Here->Function,
                                 Array->getSizeExpr())
                  : !Type->isFunctionType();
  }
  if (!Drops)
    return DeviceWalker::TraverseTypedefDecl(Typedef);
  if (Mode == Editing::All)
    Changes.replace(Tokens, "");
  return true;
}

/// After `const int n = 4;` an array of n is variable only in name.
bool ExtensionWalker::TraverseVariableArrayTypeLoc(VariableArrayTypeLoc Array,
                                                   bool) {
  Expr::EvalResult Value;
  const Expr *Size = Array.getSizeExpr();
  if (Size && Size->EvaluateAsInt(Value, Context))
    replace(Size->getSourceRange(), llvm::toString(Value.Val.getInt(), 10));
  else
    Device.error(Array.getLBracketLoc(),
                 "device code cannot name a variable-length array type here");
  return TraverseTypeLoc(Array.getElementLoc(), true);
}

/// A row of a view is a value, which has no address.
void ExtensionWalker::takeAddressOfRow(const UnaryOperator *Address) {
  const auto *Row =
      dyn_cast<ArraySubscriptExpr>(Address->getSubExpr()->IgnoreParens());
  if (!Row) {
    Device.error(Address->getOperatorLoc(),
                 "device code cannot take the address of a whole "
                 "variable-length array");
    return;
  }
  if (Mode == Editing::All)
    replace(Address->getSourceRange(), "(" + capture(Row->getBase()) + " + (" +
                                           capture(Row->getIdx()) + "))");
}

/// Whether the array or the typedef that \p Size names is device code's own, so
/// that the device has what its extents name.
bool ExtensionWalker::isDeclaredInPlace(
    const UnaryExprOrTypeTraitExpr *Size) const {
  const auto *Typedef = Size->getTypeOfArgument()->getAs<TypedefType>();
  const Decl *D = Typedef ? static_cast<const Decl *>(Typedef->getDecl())
                  : Size->isArgumentType()
                      ? nullptr
                      : variableOf(Size->getArgumentExpr());
  return D && Device.staysInPlace(D);
}

bool ExtensionWalker::TraverseUnaryExprOrTypeTraitExpr(
    const UnaryExprOrTypeTraitExpr *Size) {
  QualType Type = Size->getTypeOfArgument();
  if (Size->getKind() != UETT_SizeOf || !Type->isVariablyModifiedType())
    return DeviceWalker::TraverseUnaryExprOrTypeTraitExpr(Size);
  if (Mode != Editing::All)
    return true;
  if (!Type->isArrayType()) {
    replace(Size->getSourceRange(), "sizeof(void *)");
    return true;
  }

  unsigned Depth = 0;
  const Expr *View = Size->isArgumentType() ? nullptr : Size->getArgumentExpr();
  for (; View; ++Depth) {
    const Expr *Bare = View->IgnoreParenImpCasts();
    const auto *Star = dyn_cast<UnaryOperator>(Bare);
    if (!Bare->getType()->isArrayType())
      break;
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Bare))
      View = Subscript->getBase();
    else if (Star && Star->getOpcode() == UO_Deref)
      View = Star->getSubExpr();
    else
      break;
  }
  if (Depth > 0 && isVariable(Type)) {
    replace(Size->getSourceRange(),
            capture(View) + ".size_of(" + std::to_string(Depth) + ")");
    return true;
  }

  if (const VarDecl *V = View ? variableOf(View) : nullptr;
      V && Device.Here->FreshNames.contains(Device.name(V) + "_storage") &&
      isVariable(Type)) {
    replace(Size->getSourceRange(),
            Device.freshName(Device.name(V) + "_storage") + ".bytes");
    return true;
  }

  // With no view to ask, the extents must be in the text, or never change.
  std::string Product =
      "(sizeof(" + Device.declare(Context.getBaseElementType(Type)) + ")";
  for (; const ArrayType *Array = Context.getAsArrayType(Type);
       Type = Array->getElementType()) {
    const auto *Variable = dyn_cast<VariableArrayType>(Array);
    Expr::EvalResult Value;
    if (!Variable)
      Product +=
          " * " + std::to_string(cast<ConstantArrayType>(Array)->getZExtSize());
    else if (Variable->getSizeExpr()->EvaluateAsInt(Value, Context))
      Product += " * " + llvm::toString(Value.Val.getInt(), 10);
    else if (Size->isArgumentType() &&
             Context.getSourceManager().isBeforeInTranslationUnit(
                 Size->getBeginLoc(), Variable->getSizeExpr()->getBeginLoc()))
      Product += " * (" + capture(Variable->getSizeExpr()) + ")";
    else if (neverChanges(Device.U, Device.Here->Function,
                          Variable->getSizeExpr()) &&
             (!isLifted() || isDeclaredInPlace(Size)))
      Product += " * (" + Device.text(Variable->getSizeExpr(), {}) + ")";
    else
      Device.error(Size->getBeginLoc(),
                   "device code does not know the size of this variable-length "
                   "array; compute it before the region");
  }
  replace(Size->getSourceRange(), Product + ")");
  return true;
}

} // namespace acc2cuda
