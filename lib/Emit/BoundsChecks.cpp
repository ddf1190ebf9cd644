// -gpu=boundscheck: `a[i]` becomes
// `a[acc::checked(&a[0], &a[0], i, "a", "file.c", 12)]`. Only the subscript
// changes, so these edits fit inside all others.

#include "KernelWriter.h"

#include "acc2cuda/Emit/HostSource.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace acc2cuda {

/// Without the members taken from it: `a[i]` for `a[i].x`.
static const Expr *wholeObject(const Expr *E) {
  const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParens());
  return Member && !Member->isArrow() ? wholeObject(Member->getBase())
                                      : E->IgnoreParens();
}

void KernelWriter::checkSubscript(const ArraySubscriptExpr *Element) {
  const Expr *Row = Element->getBase()->IgnoreParenImpCasts(), *Array = Row;
  std::string First = "[0]";
  for (; isa<ArraySubscriptExpr>(Array) && Array->getType()->isArrayType();
       First += "[0]")
    Array = cast<ArraySubscriptExpr>(Array)->getBase()->IgnoreParenImpCasts();
  const VarDecl *V = variableOf(wholeObject(Array));
  bool NeverMapped =
      isa<StringLiteral>(Array) ||
      (V && Array->getType()->isArrayType() &&
       !V->getType()->isReferenceType() &&
       (K.Used.declares(V) || V->isUsableInConstantExpressions(U.Context)));
  auto StandsIn = [&](const Reduction &R) {
    return R.Part && sameExpression(U, R.Part, Array);
  };
  bool Reduced = llvm::any_of(K.Reductions, StandsIn) ||
                 llvm::any_of(K.Loops, [&](const Loop &L) {
                   return llvm::any_of(L.Reductions, StandsIn);
                 });
  // The row is evaluated twice.
  if (NeverMapped || Reduced ||
      !Element->getBase()->getType()->isPointerType() ||
      Row->HasSideEffects(U.Context))
    return;
  auto Address = [&](const Expr *Of, StringRef Subscripts) {
    bool Primary = isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(Of);
    return concat(Primary ? "&" : "&(", Source.text(Of), Primary ? "" : ")",
                  Subscripts);
  };
  PresumedLoc Where =
      U.Context.getSourceManager().getPresumedLoc(Element->getExprLoc());
  const auto *Binary =
      dyn_cast<BinaryOperator>(Element->getIdx()->IgnoreImplicit());
  bool Comma = Binary && Binary->isCommaOp();
  Changes.before(Element->getIdx(),
                 concat("acc::checked(", Address(Array, First), ", ",
                        Address(Row, "[0]"), ", ", Comma ? "(" : ""));
  Changes.after(Element->getIdx(),
                concat(Comma ? ")" : "", ", ", quoted(spelledText(U, Array)),
                       ", ", quoted(Where.getFilename()), ", ", Where.getLine(),
                       ")"));
}

void KernelWriter::checkBounds() {
  if (!U.Options.BoundsCheck || (!K.Region && K.Function->isConstexpr()))
    return;
  llvm::SmallPtrSet<const Expr *, 8> OnlyAddressed;
  for (const Stmt *Root : K.Code)
    walk(Root, [&](const Stmt *S) {
      if (const auto *Unary = dyn_cast<UnaryOperator>(S);
          Unary && Unary->getOpcode() == UO_AddrOf)
        OnlyAddressed.insert(wholeObject(Unary->getSubExpr()));
      if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
          Element && !Element->getType()->isArrayType() &&
          !OnlyAddressed.contains(Element))
        checkSubscript(Element);
      return !isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(S);
    });
}

} // namespace acc2cuda
