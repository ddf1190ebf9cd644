#include "acc2cuda/Analysis/Syntax.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace acc2cuda {

template <class Action> static void forEachChild(const Stmt *S, Action Act) {
  for (const Stmt *Child : S->children())
    if (Child)
      Act(Child);
  // Clang hides the body of an OpenMP construct behind its captures.
  if (const auto *Outlined = dyn_cast<CapturedStmt>(S))
    Act(Outlined->getCapturedStmt());
}

SmallVector<const Stmt *, 4> childrenOf(const Stmt *S) {
  SmallVector<const Stmt *, 4> Children;
  forEachChild(S, [&](const Stmt *Child) { Children.push_back(Child); });
  return Children;
}

void walk(const Stmt *S, llvm::function_ref<bool(const Stmt *)> Visit) {
  if (S && Visit(S))
    forEachChild(S, [&](const Stmt *Child) { walk(Child, Visit); });
}

const VarDecl *variableOf(const Expr *E) {
  const auto *Name =
      E ? dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts()) : nullptr;
  const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return V ? V->getCanonicalDecl() : nullptr;
}

SmallVector<const VarDecl *, 2> holdersOf(const VarDecl *V) {
  SmallVector<const VarDecl *, 2> Found;
  if (const auto *Whole = dyn_cast<DecompositionDecl>(V))
    for (const BindingDecl *Binding : Whole->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        Found.push_back(Holder);
  return Found;
}

std::string printed(const Unit &U, const Expr *E) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  PrintingPolicy Policy = U.Context.getPrintingPolicy();
  Policy.SuppressImplicitBase = true;
  E->printPretty(Out, nullptr, Policy);
  return Text;
}

bool sameExpression(const Unit &U, const Expr *A, const Expr *B) {
  llvm::FoldingSetNodeID Left, Right;
  A->IgnoreParenImpCasts()->Profile(Left, U.Context, /*Canonical=*/true);
  B->IgnoreParenImpCasts()->Profile(Right, U.Context, /*Canonical=*/true);
  return Left == Right;
}

unsigned ExpressionNumbers::of(const Expr *E) {
  auto [Known, IsNew] = ByNode.try_emplace(E);
  if (IsNew) {
    llvm::FoldingSetNodeID Form;
    E->IgnoreParenImpCasts()->Profile(Form, U.Context, /*Canonical=*/true);
    Known->second = ByForm.try_emplace(Form, ByForm.size()).first->second;
  }
  return Known->second;
}

std::optional<int64_t> constantOf(const Unit &U, const Expr *E) {
  Expr::EvalResult Value;
  if (!E || E->isValueDependent() ||
      !E->getType()->isIntegralOrEnumerationType() ||
      !E->EvaluateAsInt(Value, U.Context))
    return std::nullopt;
  return Value.Val.getInt().tryExtValue();
}

static bool holds(const Stmt *Whole, const Stmt *Part) {
  bool Found = false;
  walk(Whole, [&](const Stmt *S) { return !(Found |= S == Part); });
  return Found;
}

static const Stmt *findJump(const Stmt *Whole, const Stmt *S, bool Break,
                            bool Continue) {
  if (isa<ReturnStmt, IndirectGotoStmt>(S) || (Break && isa<BreakStmt>(S)) ||
      (Continue && isa<ContinueStmt>(S)))
    return S;
  if (const auto *Goto = dyn_cast<GotoStmt>(S))
    return holds(Whole, Goto->getLabel()->getStmt()) ? nullptr : S;
  if (isa<LambdaExpr>(S))
    return nullptr;
  bool Loop = isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S);
  const Stmt *Jump = nullptr;
  forEachChild(S, [&](const Stmt *Child) {
    if (!Jump)
      Jump = findJump(Whole, Child, Break && !Loop && !isa<SwitchStmt>(S),
                      Continue && !Loop);
  });
  return Jump;
}

const Stmt *jumpOutOf(const Stmt *S, bool CountContinue) {
  return findJump(S, S, true, CountContinue);
}

FirstNames firstNamesIn(const Stmt *S) {
  FirstNames Names;
  // A capture that `[&]` implies has a node, but no text.
  llvm::SmallPtrSet<const Stmt *, 4> Unwritten;
  walk(S, [&](const Stmt *Part) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Part))
      for (auto [Held, Value] :
           llvm::zip(Lambda->captures(), Lambda->capture_inits()))
        if (Held.isImplicit())
          Unwritten.insert(Value);
    if (const auto *Name = dyn_cast<DeclRefExpr>(Part);
        variableOf(Name) && !Unwritten.contains(Name))
      Names.try_emplace(variableOf(Name), Name);
    return !Unwritten.contains(Part);
  });
  return Names;
}

QualType objectType(const VarDecl *V) {
  QualType Type = V->getMostRecentDecl()->getType().getNonReferenceType();
  // A reference to a function is passed and called as a pointer is.
  if (Type->isFunctionType())
    return V->getASTContext().getPointerType(Type);
  // The parameter `double x[n][3]` is a plain pointer, though its spelling
  // counts as variably modified.
  return isa<DecayedType>(Type)
             ? Type.getSingleStepDesugaredType(V->getASTContext())
             : Type;
}

bool holdsPointers(QualType T) {
  const Type *Element = T->getBaseElementTypeUnsafe();
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record)
    return Element->isPointerType() || Element->isReferenceType();
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  auto Holds = [](const auto *Part) { return holdsPointers(Part->getType()); };
  return llvm::any_of(Record->fields(), Holds) ||
         (Class && Class->hasDefinition() &&
          llvm::any_of(llvm::make_pointer_range(Class->bases()), Holds));
}

} // namespace acc2cuda
