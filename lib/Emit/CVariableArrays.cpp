// CUDA has no variable-length array types. A pointer to such arrays becomes a
// view that holds its extents, so that subscripts stay as written:
//
//   double (*a)[m] = p;      acc::vla<double, 2> a(p, m);
//   sizeof a[0]              a.size_of(1)

#include "CWalker.h"

using namespace clang;

namespace acc2cuda {

/// `, m, 3` for a pointer to `double[m][3]`.
std::string CWalker::extentsOf(QualType Pointer) {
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

void CWalker::declareView(const VarDecl *V) {
  auto Tokens = tokensOf(Log, V->getSourceRange());
  if (vlaRank(Context, V->getType()) == 0 || !Tokens ||
      Log[Tokens->Last + 1].isNot(tok::semi) ||
      Changes.replacementAround({Tokens->First, Tokens->First})) {
    Device.error(V->getLocation(),
                 "in device code, a pointer to variable-length arrays needs a "
                 "declaration of its own");
    return;
  }
  const Expr *Init = V->getInit();
  if (const auto *Cast = dyn_cast_or_null<CastExpr>(Init);
      Cast && Cast->getCastKind() == CK_BitCast)
    Init = Cast->getSubExpr();
  Changes.replace(*Tokens, Device.declare(V->getType(), Device.name(V)) + "(" +
                               (Init ? capture(Init) : "nullptr") +
                               extentsOf(V->getType()) + ")");
}

bool CWalker::TraverseCStyleCastExpr(const CStyleCastExpr *Cast) {
  if (vlaRank(Context, Cast->getType()) == 0)
    return DeviceWalker::TraverseCStyleCastExpr(Cast);
  replace(Cast->getSourceRange(), Device.declare(Cast->getType()) + "(" +
                                      capture(Cast->getSubExpr()) +
                                      extentsOf(Cast->getType()) + ")");
  return true;
}

/// After `const int n = 4;` an array of n is variable only in name.
void CWalker::foldSize(VariableArrayTypeLoc Array) {
  Expr::EvalResult Value;
  const Expr *Size = Array.getSizeExpr();
  if (Size && Size->EvaluateAsInt(Value, Context))
    replace(Size->getSourceRange(), llvm::toString(Value.Val.getInt(), 10));
  else
    Device.error(Array.getLBracketLoc(),
                 "device code cannot declare a variable-length array; give it "
                 "a constant size, or declare it before the region and name it "
                 "in a 'private' clause");
}

/// A row of a view is a value, which has no address.
void CWalker::takeAddressOfRow(const UnaryOperator *Address) {
  const auto *Row =
      dyn_cast<ArraySubscriptExpr>(Address->getSubExpr()->IgnoreParens());
  if (!Row) {
    Device.error(Address->getOperatorLoc(),
                 "device code cannot take the address of a whole "
                 "variable-length array");
    return;
  }
  replace(Address->getSourceRange(), "(" + capture(Row->getBase()) + " + (" +
                                         capture(Row->getIdx()) + "))");
}

bool CWalker::TraverseUnaryExprOrTypeTraitExpr(
    const UnaryExprOrTypeTraitExpr *Size) {
  QualType Type = Size->getTypeOfArgument();
  if (Size->getKind() != UETT_SizeOf || !Type->isVariablyModifiedType())
    return DeviceWalker::TraverseUnaryExprOrTypeTraitExpr(Size);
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
  if (Depth > 0) {
    replace(Size->getSourceRange(),
            capture(View) + ".size_of(" + std::to_string(Depth) + ")");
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
    else
      Device.error(Size->getBeginLoc(),
                   "device code does not know the size of this variable-length "
                   "array; compute it before the region");
  }
  replace(Size->getSourceRange(), Product + ")");
  return true;
}

} // namespace acc2cuda
