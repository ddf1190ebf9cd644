// The tree of a loop that is spread over the grid or the block:
//
//   #pragma acc loop vector reduction(+:s)     nest
//   for (int i = 0; i < n; i++)                  count i
//     s += a[i];                                 partial s
//                                                parallel i
//                                                  indices i
//                                                  statement s += a[i]
//                                                combine s

#include "Objects.h"
#include "TreeBuilder.h"

#include "acc2cuda/Analysis/NamesInTypes.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {

using Kind = Node::Kind;

/// Whether a declaration directly in \p Body has the name of one of \p Others.
static bool redeclaresAny(const Stmt *Body, ArrayRef<const VarDecl *> Others) {
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  auto Clashes = [&](const Decl *D) {
    return isa<NamedDecl>(D) && llvm::any_of(Others, [D](const VarDecl *Other) {
             return Other->getDeclName() == cast<NamedDecl>(D)->getDeclName();
           });
  };
  return Block && llvm::any_of(Block->body(), [&](const Stmt *S) {
           return isa<DeclStmt>(S) &&
                  llvm::any_of(cast<DeclStmt>(S)->decls(), Clashes);
         });
}

Node TreeBuilder::loopNode(Kind Is, const Loop &L, const Reduction *R) const {
  Node N = make(Is);
  N.L = &L;
  N.R = R;
  return N;
}

void TreeBuilder::loop(const Loop &L, const Stmt *At, Nodes &Out) {
  if (isInNest(L))
    return Out.push_back(nest(L, At));
  llvm::SaveAndRestore Within(Inside, &L);
  Nodes Copies;
  for (const Private &Copy : L.Privates)
    addPrivate(*this, Copy, Copies);
  control(At, L.For, std::move(Copies), Out);
}

void TreeBuilder::addLastValues(const Loop &L, Node &Body) const {
  const Loop &Top = L.outermost();
  if (Top.isPartitioned() && !Top.LastValues.empty() &&
      &L == Top.LastValueNest.back())
    Body.Children.push_back({.Is = Kind::StoreLastValues, .L = &Top});
}

/// Puts \p Spread between the start and the end of the reductions of \p L.
Nodes TreeBuilder::reduce(const Loop &L, Node Spread) {
  auto WithAliases = [&](Nodes Aliases, Nodes Inner) {
    if (Aliases.empty())
      return Inner;
    llvm::append_range(Aliases,
                       llvm::make_range(std::move_iterator(Inner.begin()),
                                        std::move_iterator(Inner.end())));
    Nodes Scoped;
    Scoped.push_back({Kind::Scope, nullptr, By, std::move(Aliases)});
    return Scoped;
  };
  Nodes OverGrid, OverTeam, Inner, Result;
  for (size_t Position : L.GridReductions)
    if (const Reduction &R = K.Reductions[Position]; R.OriginalUsed)
      OverGrid.push_back(loopNode(Kind::Alias, L, &R));
  for (const Reduction &R : L.Reductions) {
    Result.push_back(loopNode(Kind::Partial, L, &R));
    if (R.How == Reduction::Method::Into)
      OverTeam.push_back(loopNode(Kind::Alias, L, &R));
  }
  Inner.push_back(std::move(Spread));
  for (Node &N : WithAliases(std::move(OverTeam), std::move(Inner)))
    Result.push_back(std::move(N));
  for (const Reduction &R : L.Reductions)
    Result.push_back(loopNode(Kind::Combine, L, &R));
  return WithAliases(std::move(OverGrid), std::move(Result));
}

Node TreeBuilder::nest(const Loop &L, const Stmt *At) {
  Node N = loopNode(Kind::Nest, L);
  N.Code = At;
  describe(N, L.Node);
  const bool Combines = llvm::any_of(L.Reductions, [](const Reduction &R) {
    return R.How == Reduction::Method::Into;
  });
  N.Shared.Writes |= Combines;
  if (By != Team::Thread) {
    const Loop *Innermost = &L;
    for (const Loop *Each = &L; Each && (Each == &L || Each->Joined);
         Each = Each->tightChild()) {
      Node Inputs = make(Kind::Value);
      describe(Inputs, Each->Form->inputs());
      if (Inputs.needsLeader() || callsParallelRoutine(U, Each->Form->inputs()))
        refuse(Each->For->getBeginLoc(),
               "this loop's bounds have side effects");
      Innermost = Each;
    }
    if (P.teamInside(Innermost) == Team::Thread)
      addStep(L.Node, {});
  }

  const bool IsTop = L.isPartitioned() && !L.Parent;
  if (L.isPartitioned() && K.hasOwnHeader(L)) {
    N.Children.push_back(loopNode(Kind::Count, L));
    for (const Loop *Inner : !K.Covered.empty() && &L == K.Covered.front()
                                 ? ArrayRef(K.Covered).drop_front()
                                 : ArrayRef(L.Folded))
      N.Children.push_back(loopNode(Kind::Count, *Inner));
  }
  if (IsTop && !L.LastValues.empty())
    N.Children.push_back(loopNode(Kind::KeepLastValues, L));
  Node Spread = loopNode(L.isPartitioned() ? Kind::Parallel : Kind::Repeat, L);
  Spread.Code = At;
  if (!L.isPartitioned()) {
    llvm::SaveAndRestore Alone(By, Team::Thread);
    Spread.By = By;
    for (const Private &Copy : L.Privates)
      addPrivate(*this, Copy, N.Children);
  }
  N.Braced = Combines || (!L.isPartitioned() && !L.Privates.empty()) ||
             (Labelled && By == K.Top);
  Spread.Children.push_back(nestBody(L));
  for (Node &Part : reduce(L, std::move(Spread)))
    N.Children.push_back(std::move(Part));
  if (IsTop && !L.LastIndices.empty())
    N.Children.push_back(loopNode(Kind::StoreLastIndices, L));
  return N;
}

Node TreeBuilder::nestBody(const Loop &L) {
  const Loop *Inner = L.tightChild();
  // No code stands between the loops of one nest, so no team runs any.
  llvm::SaveAndRestore Within(Inside, &L);
  llvm::SaveAndRestore Team(By, Inner && Inner->Joined ? Team::Thread
                                                       : P.teamInside(&L));
  llvm::SaveAndRestore Jumps(Labelled, false);
  const auto *Block = dyn_cast<CompoundStmt>(L.Body);
  Node Start = make(Kind::Prologue);
  SmallVector<const VarDecl *, 4> Declared;
  if (L.isPartitioned()) {
    AwaitingIndices.push_back(&L);
    // Loops under one header get one body.
    if (Inner && !K.hasOwnHeader(*Inner) && L.Privates.empty() &&
        L.WriteBacks.empty() &&
        (!Block || (Block->size() == 1 && Block->body_front() == Inner->Node &&
                    isa<CompoundStmt>(Inner->Body)))) {
      Node N = body(L.Body);
      N.DropsBraces = Block;
      return N;
    }
    for (const Loop *Each : std::exchange(AwaitingIndices, {})) {
      Start.Children.push_back(loopNode(Kind::Indices, *Each));
      Declared.push_back(Each->Form->Index.Var);
      for (const Induction &Other : Each->Form->Companions)
        Declared.push_back(Other.Var);
    }
    for (const Private &Copy : L.Privates) {
      addPrivate(*this, Copy, Start.Children);
      Declared.push_back(Copy.Var);
    }
    for (const VarDecl *V : L.WriteBacks) {
      Start.Children.push_back({.Is = Kind::WriteBack, .Object = {V}});
      Declared.push_back(V);
    }
  }

  Node N = make(Kind::Sequence, L.Body);
  const bool Clashes = redeclaresAny(L.Body, Declared);
  if (Clashes)
    statement(L.Body, N.Children);
  else
    N = body(L.Body);
  N.Braced = Clashes;
  Start.L = &L;
  if (!Start.Children.empty())
    N.Children.insert(N.Children.begin(), std::move(Start));
  addLastValues(L, N);
  N.Reused = By != Team::Thread && L.Each == Share::Any && reusesStorage(L);
  // With no test to pass, the body is the kernel's own.
  N.DropsBraces = !K.Covered.empty() && &L == K.Covered.back() && !Clashes &&
                  llvm::all_of(K.Covered,
                               [](const Loop *Each) {
                                 return Each->Each == Share::One &&
                                        Each->WriteBacks.empty();
                               }) &&
                  !hidesOuterName();
  return N;
}

void describeHeader(const Unit &U, Loop &L) {
  const LoopForm &Form = *L.Form;
  const Effects &Body = effectsOf(U, L.Body);
  auto Describe = [&](const Induction &Variable) {
    const VarDecl *V = Variable.Var;
    if (!Body.mentions(V) && !namesInTypes(L.Body).contains(V))
      L.Unused.insert(V);
    if (Body.of(V).Escapes ||
        (Body.of(V).Itself & (touch::Expose | touch::Lose)))
      L.Lent.insert(V);
    for (const Expr *E : {Variable.Start, Variable.Step, Form.Limit})
      if (E && !constantOf(U, E) &&
          (L.HoistsInputs || llvm::any_of(effectsOf(U, E).Variables.keys(),
                                          [V](const VarDecl *Used) {
                                            return Used->getDeclName() ==
                                                   V->getDeclName();
                                          })))
        L.Hoisted.insert(E);
  };
  Describe(Form.Index);
  // A temporary must outlive its elements, and the loop's variable may hide a
  // name.
  if (Form.Range && (Form.Range->IgnoreImplicit()->isPRValue() ||
                     llvm::any_of(effectsOf(U, Form.Range).Variables.keys(),
                                  [&](const VarDecl *V) {
                                    return V->getDeclName() ==
                                           Form.Index.Var->getDeclName();
                                  })))
    L.Hoisted.insert(Form.Range);
  llvm::for_each(Form.Companions, Describe);
}

} // namespace acc2cuda
