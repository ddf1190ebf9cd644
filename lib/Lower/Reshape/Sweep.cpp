#include "Sweep.h"

#include "acc2cuda/Analysis/Liveness.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// A shorter sweep would not repay its barriers.
constexpr int64_t FewestSteps = 16;

bool isLong(const Loop *L) {
  return L && L->Form && !isShorter(*L, FewestSteps);
}

/// Whether the iterations of \p L have nothing to do with each other.
bool isElementwise(const Loop *L) {
  return L && L->Independent &&
         (!L->Annotation || L->Annotation->Reductions.empty()) &&
         llvm::all_of(llvm::make_second_range(L->Scalars), [](ScalarRole Role) {
           return Role == ScalarRole::Private;
         });
}

bool countAlike(const Unit &U, const LoopForm &A, const LoopForm &B) {
  auto Same = [&](const Expr *One, const Expr *Other) {
    return One && Other && sameExpression(U, One, Other);
  };
  return A.Index.Var->getDeclName() == B.Index.Var->getDeclName() &&
         U.Context.hasSameType(A.Index.Var->getType(),
                               B.Index.Var->getType()) &&
         Same(A.Index.Start, B.Index.Start) && Same(A.Limit, B.Limit) &&
         A.Index.ConstantStep == B.Index.ConstantStep &&
         A.Compare == B.Compare && A.Offset == B.Offset;
}

/// The loops of the body that could be its sweep.
std::vector<const Loop *> findLongLoops(const Nest &Loops) {
  std::vector<const Loop *> Ordered, Unmapped;
  for (const Stmt *S : statementsOf(Loops.body())) {
    const Loop *L = Loops.K.loopAt(S);
    if (isLong(L) && !isElementwise(L))
      Ordered.push_back(L);
    if (isLong(L) && !L->isPartitioned())
      Unmapped.push_back(L);
  }
  // Programs also mark a loop that adds to one element as independent.
  return Ordered.empty() ? Unmapped : Ordered;
}

bool isCertainIn(const Nest &Loops, const Element &Sum,
                 ArrayRef<const Stmt *> Code) {
  bool Certain = false;
  forEachEvaluated(Loops, Code, [&](const Expr *E, Occurrence At) {
    Certain |= At.When == Certainty::Always && llvm::is_contained(Sum.Sites, E);
    return true;
  });
  return Certain;
}

} // namespace

Statements joined(ArrayRef<Statements> Runs) {
  Statements All;
  for (const Statements &Run : Runs)
    llvm::append_range(All, Run);
  return All;
}

/// Beside the sweep of an i, k, j nest there may be loops over the same j, such
/// as one that clears the row, and definitions.
bool Sweep::fuse(ArrayRef<const Stmt *> Code, std::vector<Statements> &Into) {
  for (const Stmt *S : Code) {
    const Loop *L = Loops.K.loopAt(S);
    if (isElementwise(L) && countAlike(Loops.U, *L->Form, *Across->Form) &&
        !jumpOutOf(L->Body)) {
      Loops.adopt(*L, Across);
      Into.push_back(statementsOf(L->Body));
      continue;
    }
    Loops.findDefinitions(S);
    if (!Loops.onlyDefines(S))
      return false;
  }
  return true;
}

std::optional<Sweep> Sweep::find(Nest &Loops, bool AcrossSteps) {
  const std::vector<const Loop *> Long = findLongLoops(Loops);
  return Long.empty() ? std::nullopt : at(Loops, Long.front(), {}, AcrossSteps);
}

std::optional<Sweep> Sweep::findSeveral(Nest &Loops) {
  const std::vector<const Loop *> Long = findLongLoops(Loops);
  if (Long.size() < 2 || !Loops.needsEdition(2))
    return std::nullopt;
  return at(Loops, Long.back(), ArrayRef(Long).drop_back(),
            /*AcrossSteps=*/false);
}

std::optional<Sweep> Sweep::at(Nest &Loops, const Loop *Step,
                               ArrayRef<const Loop *> Earlier,
                               bool AcrossSteps) {
  const Kernel &K = Loops.K;
  const Statements Body = statementsOf(Loops.body());
  const auto *At = llvm::find(Body, Step->Node);
  Sweep Found(Loops);
  for (Found.Steps = {Step};
       isLong(Step->tightChild()) && !isElementwise(Step->tightChild());)
    Found.Steps.push_back(Step = Step->tightChild());
  for (const Loop *Each : Found.Steps)
    Loops.adopt(*Each);
  Found.Earlier = Earlier;
  for (const Loop *Each : Earlier)
    Loops.adopt(*Each, Found.sharesSteps(*Each) ? Step : nullptr);
  const ArrayRef<const Stmt *> First(Body.begin(), At),
      Last(At + 1, Body.end());
  Statements Inner = statementsOf(Step->Body);
  const Loop *Final = Inner.empty() ? nullptr : K.loopAt(Inner.back());
  if (!AcrossSteps || !isLong(Final) || !isElementwise(Final)) {
    Found.Before = {Statements(First)};
    Found.Inside = {Inner};
    Found.After = {Statements(Last)};
    Loops.findDefinitions(First);
    for (const Loop *Each : Earlier)
      Loops.findDefinitions(statementsOf(Each->Body));
    Loops.findDefinitions(Inner);
    return Found;
  }
  Loops.adopt(*(Found.Across = Final));
  Inner.pop_back();
  Found.Inside = {Inner, statementsOf(Final->Body)};
  if (!Found.fuse(First, Found.Before) || !Found.fuse(Last, Found.After))
    return std::nullopt;
  for (const Statements &Run : Found.Inside)
    Loops.findDefinitions(Run);
  return Found;
}

bool Sweep::sharesSteps(const Loop &L) const {
  return Steps.size() == 1 && countAlike(Loops.U, *L.Form, *Steps[0]->Form);
}

std::vector<Sweep::Round> Sweep::rounds() const {
  std::vector<Round> All;
  std::vector<Statements> Rest = Before;
  for (const Loop *L : Earlier) {
    Statements &Run = Rest.front();
    auto *At = llvm::find(Run, L->Node);
    All.push_back({{Statements(Run.begin(), At)}, {statementsOf(L->Body)}, L});
    Run.erase(Run.begin(), At + 1);
  }
  All.push_back({std::move(Rest), Inside, Steps.back()});
  return All;
}

/// In the order i, k, j, each j will have its own copy of the scalars. That is
/// the same if none passes a value from one k or one loop to the next.
bool Sweep::keepsScalarsInside() {
  const Unit &U = Loops.U;
  const Stmt *Body = Steps.back()->Body;
  for (const Stmt *S : Inside.front()) {
    const Effects &Between = effectsOf(U, S);
    if (jumpOutOf(S) || Between.WritesMemory ||
        llvm::any_of(Between.Variables, [&](const auto &Entry) {
          return Entry.second.mayChange() && !Loops.isOwn(Entry.first);
        }))
      return Loops.refuse("code between its loops has effects");
  }
  for (const auto &[V, Use] : Loops.K.Used.Variables) {
    if (!Loops.isOwn(V) || Loops.isIndex(V) || !Use.mayChange() ||
        (Loops.isDefinition(V) && V->getType()->isReferenceType()))
      continue;
    const bool Outside = effectsOf(U, Loops.K.Code, Body).mentions(V);
    const Effects &Step = effectsOf(U, Body);
    if (Outside ? Step.mentions(V) || !Loops.K.Used.declares(V)
                : (!Step.declares(V) && flowOf(U, Body, V).Exposed) ||
                      (!isScalar(V) && !effectsOf(U, Across->Body).declares(V)))
      return Loops.refuse("'" + V->getNameAsString() +
                          "' passes from one loop to another");
  }
  // The bounds are now evaluated even if the sweep has no steps.
  const Effects &Bounds = effectsOf(U, Across->Form->inputs());
  return !Before.empty() || (!Bounds.MayTrap && !Bounds.ReadsMemory) ||
         Loops.refuse("the bounds of its inner loop read memory");
}

bool Sweep::findSums(LoopSet Owners) {
  LoopSet Stepping = 0;
  for (const Loop *L : llvm::concat<const Loop *>(Steps, Earlier))
    Stepping |= Loops.bitOf(*L);
  Statements Code = joined(Before);
  llvm::append_range(Code, joined(Inside));
  Sums = findElements(
      Loops, Code,
      [&](LoopSet Depends) {
        return (Depends & Owners) == Owners && !(Depends & Stepping);
      },
      /*Writes=*/true);
  llvm::erase_if(Sums, [](const Element &Each) { return !Each.Written; });
  llvm::DenseSet<const Stmt *> Middle;
  for (const Round &Each : rounds())
    Middle.insert_range(partsOf(joined(Each.Inside)));
  // A sum's address is worked out even if the sweep has no steps.
  auto NeedsAStep = [&](const Node &Definition) {
    const Effects &Here = effectsOf(Loops.U, Definition.Code);
    return Middle.contains(Definition.Code) &&
           (Here.MayTrap || Here.ReadsMemory ||
            !llvm::all_of(Here.Variables.keys(), isScalar));
  };
  for (const Element &Sum : Sums) {
    if (llvm::any_of(Loops.definitionsFor(Sum.Value), NeedsAStep))
      return Loops.refuse("only its inner loop can tell where '" +
                          spelling(Loops.U, Sum.Value) + "' is");
    if (Sum.IsReferredTo)
      return Loops.refuse("'" + spelling(Loops.U, Sum.Value) +
                          "' has another name");
    if (!isTouchedFirst(Sum) && !isTouchedByEachStep(Sum))
      return Loops.refuse("'" + spelling(Loops.U, Sum.Value) +
                          "' is used only on some paths");
  }
  return true;
}

bool Sweep::keepsIndicesInside() {
  const Stmt *Whole = Steps.front()->For;
  auto IsUsedOutside = [&](const VarDecl *V, ArrayRef<const Stmt *> Code) {
    return effectsOf(Loops.U, Loops.body(), Code).mentions(V);
  };
  Statements Alike{Whole};
  for (const Loop *L : Earlier)
    if (sharesSteps(*L) && L->Form->Index.Var == Steps[0]->Form->Index.Var)
      Alike.push_back(L->For);
  for (const Loop *L : llvm::concat<const Loop *>(Steps, Earlier)) {
    const VarDecl *Index = L->Form->Index.Var;
    const Stmt *Own = llvm::is_contained(Steps, L) ? Whole : L->For;
    if (IsUsedOutside(Index,
                      llvm::is_contained(Alike, Own) ? Alike : Statements{Own}))
      return Loops.refuse("'" + Index->getName() +
                          "' is used outside its loop");
    if (L->Annotation && !L->Annotation->Private.empty() && Steps.size() > 1)
      return Loops.refuse("its inner loops have private variables");
    for (const Private &Copy : L->Privates)
      if (Copy.Var != Index && IsUsedOutside(Copy.Var, Own))
        return Loops.refuse("'" + Copy.Var->getName() + "' has two copies");
  }
  return true;
}

bool Sweep::canStage(LoopSet Owners) {
  const Unit &U = Loops.U;
  const Stmt *Whole = Steps.front()->For;
  for (const Stmt *S : joined(Before))
    if (jumpOutOf(S))
      return Loops.refuse("an iteration may skip its inner loop");
  if (!keepsIndicesInside() || (Across && !keepsScalarsInside()) ||
      !findSums(Owners))
    return false;

  // In the order i, k, j the code after the sweep moves too.
  Statements Code = joined(Before);
  Code.push_back(Across ? Loops.body() : Whole);
  const llvm::DenseSet<const Stmt *> Moved = partsOf(Code),
                                     Late = partsOf(joined(After));
  const Footprint &Touched = Loops.footprint();
  // An accessor's call also reads the members that lead to the element.
  auto SumOf = [&](const Touch &T) -> const Element * {
    const Expr *Source = T.Source->IgnoreParenImpCasts();
    for (const Element &Sum : Sums)
      if (llvm::is_contained(Sum.Sites, Source) ||
          (Late.contains(Source) &&
           spelling(U, Source) == spelling(U, Sum.Value)))
        return &Sum;
    return nullptr;
  };
  if (!Touched.obstacle().empty())
    return Loops.refuse(Touched.obstacle());
  for (const Touch &T : Touched.all())
    if (T.Writes && !T.IsPrivatised && Moved.contains(T.Site) && !SumOf(T))
      return Loops.refuse("it writes '" + spelling(U, T.Site) + "'");
  return Loops.keepsApart([&](const Touch &Write, const Touch &Other) {
    return Moved.contains(Write.Site) && Moved.contains(Other.Site) &&
           (!SumOf(Write) || SumOf(Write) != SumOf(Other)) &&
           !Touched.areNeighbours(Write, Other);
  });
}

bool Sweep::isTouchedFirst(const Element &Sum) const {
  return isAssignedFirst(Sum, joined(Before)) ||
         isCertainIn(Loops, Sum, joined(Before));
}

bool Sweep::isTouchedByEachStep(const Element &Sum) const {
  llvm::DenseSet<const Stmt *> Stepped;
  bool Certain = false;
  for (const Round &Each : rounds())
    if (Each.Step == Steps.back() || sharesSteps(*Each.Step)) {
      Stepped.insert_range(partsOf(joined(Each.Inside)));
      Certain |= isCertainIn(Loops, Sum, joined(Each.Inside));
    }
  return Certain && llvm::all_of(Sum.Sites, [&](const Expr *Site) {
           return Stepped.contains(Site);
         });
}

std::vector<const Operand *> Sweep::holdSums(ArrayRef<const Strip *> Along) {
  std::vector<const Operand *> Held;
  for (const Element &Sum : Sums) {
    Operand &Own = Loops.hold({.Value = Sum.Value,
                               .Type = Sum.type(),
                               .Sites = Sum.Sites,
                               .Along = SmallVector<const Strip *, 2>(Along)});
    for (const Strip *Cut : Cuts)
      if (!Cut->L->Form->ConstantTrips && !isTouchedFirst(Sum))
        Own.Unless.push_back(Cut);
    Held.push_back(&Own);
  }
  return Held;
}

Nodes Sweep::loadSums(ArrayRef<const Operand *> Held) const {
  Nodes Loads;
  for (auto [Sum, Own] : llvm::zip(Sums, Held))
    if (!isAssignedFirst(Sum, joined(Before)))
      Loads.push_back(operandNode(Node::Kind::Load, *Own));
  return Loads;
}

Nodes Sweep::storeSums(ArrayRef<const Operand *> Held) {
  Nodes Stores;
  for (const Operand *Own : Held)
    Stores.push_back(operandNode(Node::Kind::Store, *Own));
  return Stores;
}

const Strip &Sweep::cutSteps(int Size) {
  for (const Loop *L : Steps)
    Cuts.push_back(L == Steps.back()
                       ? &Loops.cut(*L, Strip::Layout::InOrder, Size, Size)
                       : &Loops.cut(*L, Strip::Layout::Whole, 1));
  return *Cuts.back();
}

Node Sweep::overSteps(Nodes Body) const {
  for (const Strip *Cut : llvm::reverse(Cuts))
    Body = {stripsNode(*Cut, std::move(Body))};
  return std::move(Body.front());
}

} // namespace acc2cuda
