// The functions that a range-based `for` calls without naming them. A loop that
// is counted, to run in parallel, calls others than the source did.

#include "CxxWalker.h"
#include "acc2cuda/Analysis/LoopForm.h"
#include "acc2cuda/Analysis/Syntax.h"

using namespace clang;

namespace acc2cuda {

/// What `end() - begin()` and `begin()[i]` may call, for a user's iterator.
static SmallVector<const FunctionDecl *, 4>
randomAccessOf(const CXXForRangeStmt *Loop) {
  SmallVector<const FunctionDecl *, 4> Found;
  const QualType Iterator =
      cast<VarDecl>(Loop->getBeginStmt()->getSingleDecl())->getType();
  const CXXRecordDecl *Class = Iterator->getAsCXXRecordDecl();
  if (!Class)
    return Found;
  ASTContext &Context = Class->getASTContext();
  auto TakesIterator = [&](const FunctionDecl *F) {
    return F->getNumParams() > 0 &&
           Context.hasSameUnqualifiedType(
               F->parameters().back()->getType().getNonReferenceType(),
               Iterator);
  };
  auto Add = [&](const NamedDecl *D) {
    const auto *F = dyn_cast_or_null<FunctionDecl>(D);
    if (F && F->hasBody() &&
        (F->getOverloadedOperator() == OO_Subscript ||
         (F->getOverloadedOperator() == OO_Minus && TakesIterator(F))))
      Found.push_back(F);
  };
  llvm::for_each(Class->methods(), Add);
  for (const FriendDecl *Friend : Class->friends())
    Add(Friend->getFriendDecl());
  llvm::for_each(Class->getEnclosingNamespaceContext()->lookup(
                     Context.DeclarationNames.getCXXOperatorName(OO_Minus)),
                 Add);
  return Found;
}

bool CxxWalker::VisitCXXForRangeStmt(const CXXForRangeStmt *Loop) {
  const bool IsCounted = isReplaced(Loop->getForLoc());
  if (IsCounted && !hasIndexableIterators(Loop)) {
    // No iterator is left, but the element must still become the variable.
    const VarDecl *Element = Loop->getLoopVariable();
    Device.needDestructor(Element->getType());
    walk(Element->getInit(), [&](const Stmt *S) {
      const auto *Construction = dyn_cast<CXXConstructExpr>(S);
      const auto *Conversion = dyn_cast<CXXMemberCallExpr>(S);
      if (Construction && !Construction->getConstructor()->isTrivial())
        Device.needFunction(Construction->getConstructor());
      else if (Conversion && Conversion->getMethodDecl())
        Device.needFunction(Conversion->getMethodDecl());
      return !isa<CXXOperatorCallExpr>(S);
    });
    return true;
  }
  if (IsCounted)
    for (const FunctionDecl *Operator : randomAccessOf(Loop))
      Device.needFunction(Operator);
  for (const DeclStmt *Iterator : {Loop->getBeginStmt(), Loop->getEndStmt()})
    if (Iterator)
      walkUnwritten(cast<VarDecl>(Iterator->getSingleDecl())->getInit());
  walkUnwritten(Loop->getCond());
  walkUnwritten(Loop->getInc());
  walkUnwritten(Loop->getLoopVariable()->getInit());
  return true;
}

} // namespace acc2cuda
