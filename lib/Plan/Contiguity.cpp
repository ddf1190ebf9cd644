#include "Contiguity.h"

#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Analysis/Strides.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace acc2cuda {

bool followsIndex(const Expr *Subscript, const VarDecl *Index) {
  Subscript = Subscript->IgnoreParenCasts();
  if (const VarDecl *V = variableOf(Subscript))
    return V == Index ||
           (V->isLocalVarDecl() && V->hasInit() &&
            !isa<InitListExpr>(V->getInit()) &&
            V->getInit()->getEndLoc() < Subscript->getBeginLoc() &&
            followsIndex(V->getInit(), Index));
  const auto *Sum = dyn_cast<BinaryOperator>(Subscript);
  return Sum && Sum->isAdditiveOp() &&
         (followsIndex(Sum->getLHS(), Index) ||
          followsIndex(Sum->getRHS(), Index));
}

int contiguity(const Unit &U, const Loop &L, const Stmt *Code) {
  if (!U.Options.FirstReleaseLaunches)
    return contiguityOf(U, *L.Form, Code);
  // An edited file from then has the launches that its bare subscripts gave.
  int Score = 0;
  walk(Code, [&](const Stmt *S) {
    const Expr *Last = nullptr;
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
        Element && !Element->getType()->isArrayType() &&
        !Element->getType()->isPointerType())
      Last = Element->getIdx();
    if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
        Call && Call->isGLValue() && Call->getNumArgs() > 1 &&
        (Call->getOperator() == OO_Subscript || Call->getOperator() == OO_Call))
      Last = Call->getArg(Call->getNumArgs() - 1);
    if (Last && followsIndex(Last, L.Form->Index.Var))
      ++Score;
    else if (Last && effectsOf(U, S).mentions(L.Form->Index.Var))
      --Score;
    return true;
  });
  return Score;
}

} // namespace acc2cuda
