// Turns a kernel's code and the decisions about it into the first kernel tree.
// A statement is taken apart if it has a loop or storage inside, or if a team
// reaches it and cannot run it as a whole:
//
//   if (n[g] == 0) { empty[g] = 1; continue; }     branch
//                                                    value n[g] == 0
//                                                    sequence
//                                                      statement empty[g] = 1
//                                                      jump
//
// The tree has no guards or barriers yet; Lower adds them.

#include "Objects.h"
#include "Routines.h"
#include "Values.h"

#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = Node::Kind;

/// Whether \p Part of the statement \p S is evaluated for its effects alone.
bool isDiscarded(const Stmt *S, const Stmt *Part) {
  const auto *For = dyn_cast<ForStmt>(S);
  const auto *Range = dyn_cast<CXXForRangeStmt>(S);
  const auto *If = dyn_cast<IfStmt>(S);
  const auto *Switch = dyn_cast<SwitchStmt>(S);
  return (For && (Part == For->getInit() || Part == For->getInc())) ||
         (Range && (Part == Range->getInit() || Part == Range->getInc())) ||
         (If && Part == If->getInit()) || (Switch && Part == Switch->getInit());
}

/// Whether \p Part of \p S is a statement that it controls, not its header's.
bool isBody(const Stmt *S, const Stmt *Part) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return Part == If->getThen() || Part == If->getElse();
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return Part == Do->getBody();
  return !isa<ReturnStmt, IndirectGotoStmt>(S) && Part == childrenOf(S).back();
}

bool isRepeated(const Stmt *S, const Stmt *Part) {
  if (const auto *For = dyn_cast<ForStmt>(S))
    return Part != For->getInit();
  if (const auto *For = dyn_cast<CXXForRangeStmt>(S))
    return Part == For->getCond() || Part == For->getInc() ||
           Part == For->getLoopVarStmt();
  return isa<WhileStmt, DoStmt>(S);
}

Kind kindOf(const Stmt *S) {
  if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S))
    return Kind::Repeat;
  if (isa<BreakStmt, ContinueStmt, GotoStmt, IndirectGotoStmt, ReturnStmt>(S))
    return Kind::Jump;
  return isa<SwitchStmt>(S)              ? Kind::Switch
         : isa<SwitchCase, LabelStmt>(S) ? Kind::Label
                                         : Kind::Branch;
}

/// Whether a declaration directly in \p Body has the name of one of \p Others.
bool redeclaresAny(const Stmt *Body, ArrayRef<const VarDecl *> Others) {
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

class TreeBuilder : TeamCode {
public:
  using TeamCode::TeamCode;
  std::optional<TeamChoices> build();

private:
  bool findStructure(const Stmt *S);
  bool hidesOuterName() const;
  void planLambdas(const Stmt *Root);
  void checkCallees();
  void buildKernel();
  void buildRoutine();

  void statement(const Stmt *S, Nodes &Out);
  void takeApart(const Stmt *S, Nodes &Out);
  Node block(const CompoundStmt *Block);
  Node body(const Stmt *S);
  void addBlocksIn(const Stmt *Root, Nodes &Out);
  void header(const Stmt *S, const Stmt *Part, Node &N, Nodes &Before);
  void control(const Stmt *At, const Stmt *S, Nodes Before, Nodes &Out);

  Node loopNode(Kind Is, const Loop &L, const Reduction *R = nullptr) const;
  void loop(const Loop &L, const Stmt *At, Nodes &Out);
  void addLastValues(const Loop &L, Node &Body) const;
  Node nest(const Loop &L, const Stmt *At);
  Nodes reduce(const Loop &L, Node Spread);
  Node nestBody(const Loop &L);

  /// The statements that have a loop or storage inside.
  llvm::DenseSet<const Stmt *> Structured;
  /// A jump may pass over what is declared in the current block.
  bool Labelled = false;
  /// Loops that leave it to an inner body to declare their indices.
  std::vector<const Loop *> AwaitingIndices;
};

bool TreeBuilder::findStructure(const Stmt *S) {
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  bool Found = K.loopAt(S) || (Declaration && isRedeclared(K, Declaration));
  if (!isa<LambdaExpr>(S))
    for (const Stmt *Child : childrenOf(S))
      Found |= findStructure(Child);
  if (Found)
    Structured.insert(S);
  return Found;
}

/// Whether the code declares a name that it also uses from outside.
bool TreeBuilder::hidesOuterName() const {
  llvm::DenseSet<DeclarationName> Own;
  for (const VarDecl *V : K.Used.Declared)
    Own.insert(V->getDeclName());
  return llvm::any_of(K.Used.Variables.keys(), [&](const VarDecl *V) {
    return !K.Used.declares(V) && Own.contains(V->getDeclName());
  });
}

// Statements

void TreeBuilder::statement(const Stmt *S, Nodes &Out) {
  if (By != Team::Thread ? !isWhole(P, S) : Structured.contains(S))
    return takeApart(S, Out);
  addLiterals(*this, S, Out);
  Node N = make(Kind::Statement, S);
  if (Structured.contains(S)) {
    llvm::SaveAndRestore Alone(By, Team::Thread);
    N.Is = Kind::Serial;
    takeApart(S, N.Children);
  }
  describe(N, S);
  addStep(S, N);
  Out.push_back(std::move(N));
}

void TreeBuilder::takeApart(const Stmt *S, Nodes &Out) {
  if (const Loop *L = K.loopAt(S))
    return loop(*L, S, Out);
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return Out.push_back(block(Block));
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  if (Declaration && isRedeclared(K, Declaration))
    return Out.push_back(redeclare(*this, Declaration));
  if (!Declaration && !isa<Expr>(S))
    return control(S, S, {}, Out);

  for (const Stmt *Value :
       Declaration ? childrenOf(S) : SmallVector<const Stmt *, 4>{S})
    addLiterals(*this, Value, Out);
  Node N = make(Kind::Statement, S);
  if (Declaration) {
    addInitializers(*this, Declaration, N.Children);
  } else if (By != Team::Thread) {
    N = callingStatement(*this, cast<Expr>(S));
    addStep(S, N);
  }
  addBlocksIn(S, N.Children);
  Out.push_back(std::move(N));
}

Node TreeBuilder::block(const CompoundStmt *Block) {
  llvm::SaveAndRestore Jumps(
      Labelled,
      llvm::any_of(Block->body(), llvm::IsaPred<SwitchCase, LabelStmt>));
  Node N = make(Kind::Sequence, Block);
  N.Open = true;
  for (const Stmt *S : Block->body())
    statement(S, N.Children);
  return N;
}

Node TreeBuilder::body(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S);
      Block && (By == Team::Thread || !isWhole(P, S)))
    return block(Block);
  // It gets braces with whatever is added to it.
  llvm::SaveAndRestore Jumps(Labelled, false);
  Node N = make(Kind::Sequence, S);
  statement(S, N.Children);
  return N;
}

/// GNU's `({ ... })`, which one thread runs as part of its expression.
void TreeBuilder::addBlocksIn(const Stmt *Root, Nodes &Out) {
  llvm::SaveAndRestore Alone(By, Team::Thread);
  walk(Root, [&](const Stmt *S) {
    const auto *Inner = dyn_cast<StmtExpr>(S);
    if (Inner && Structured.contains(S))
      Out.push_back(block(Inner->getSubStmt()));
    return !Inner && Structured.contains(S);
  });
}

void TreeBuilder::header(const Stmt *S, const Stmt *Part, Node &N,
                         Nodes &Before) {
  const auto *Declaration = dyn_cast<DeclStmt>(Part);
  if (Declaration && isRedeclared(K, Declaration)) {
    // It goes before the statement, so it must not pass the header's first
    // part.
    if (!N.Children.empty())
      refuse(Part->getBeginLoc(), "the threads cannot share what a condition "
                                  "declares after an init-statement");
    Before.push_back(redeclare(*this, Declaration));
    Before.back().Moved = true;
    if (!isDiscarded(S, Part))
      Before.back().Object.Var = cast<VarDecl>(Declaration->getSingleDecl());
    return;
  }
  const size_t First = N.Children.size();
  for (const Stmt *Value :
       Declaration ? childrenOf(Part) : SmallVector<const Stmt *, 4>{Part})
    addLiterals(*this, Value, Before);
  if (Declaration) {
    addInitializers(*this, Declaration, N.Children);
  } else if (By != Team::Thread) {
    addValue(*this, cast<Expr>(Part), isDiscarded(S, Part), N.Children);
    addStep(Part, ArrayRef(N.Children).drop_front(First));
  }
  const auto *Range = dyn_cast<CXXForRangeStmt>(S);
  for (Node &Value : llvm::drop_begin(N.Children, First)) {
    Value.Repeats = isRepeated(S, Part);
    if (Range && Part != Range->getInit() && Part != Range->getRangeStmt() &&
        (Value.needsLeader() || Value.Is == Kind::Call ||
         !Value.Children.empty()))
      refuse(S->getBeginLoc(), "this loop's iterator has side effects");
  }
  Nodes Blocks;
  addBlocksIn(Part, Blocks);
  if (!Blocks.empty())
    N.Children.push_back({Kind::Value, Part, Team::Thread, std::move(Blocks)});
}

/// \p S, under the directive or the attributes that \p At adds to it.
void TreeBuilder::control(const Stmt *At, const Stmt *S, Nodes Before,
                          Nodes &Out) {
  while (isa<AttributedStmt>(S) &&
         kindOf(cast<AttributedStmt>(S)->getSubStmt()) != Kind::Branch)
    S = cast<AttributedStmt>(S)->getSubStmt();
  Node N = make(kindOf(S), At);
  N.L = K.loopAt(At)                 ? K.loopAt(At)
        : Inside && Inside->For == S ? Inside
                                     : nullptr;
  if (N.Is == Kind::Jump)
    N.Code = S;
  if (By != Team::Thread && N.Is == Kind::Branch &&
      !isa<IfStmt, AttributedStmt>(S))
    refuse(S->getBeginLoc(), "parallel work stands inside this statement");
  const SmallVector<const Stmt *, 4> Parts = childrenOf(S);
  for (const Stmt *Part : Parts)
    if (!isBody(S, Part) && N.Is != Kind::Label && isa<Expr, DeclStmt>(Part))
      header(S, Part, N, Before);
  for (const Stmt *Part : Parts)
    if (isBody(S, Part))
      N.Children.push_back(body(Part));
  if (N.L)
    addLastValues(*N.L, N.Children.back());
  if (Before.empty())
    return Out.push_back(std::move(N));
  Before.push_back(std::move(N));
  Out.push_back({Kind::Scope, nullptr, By, std::move(Before)});
}

// Loops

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

// The whole

void TreeBuilder::buildKernel() {
  Node Start = make(Kind::Prologue);
  for (const Private &Copy : K.Privates)
    addPrivate(*this, Copy, Start.Children);
  Nodes End;
  for (const Reduction &R : K.Reductions) {
    const bool IsShared = R.OncePerGang && !isReplicated(R.Var);
    Start.Children.push_back(make(R.OncePerGang ? Kind::Reset : Kind::Partial));
    End.push_back(make(Kind::Combine));
    Start.Children.back().R = End.back().R = &R;
    Start.Children.back().Shared.Writes = End.back().Shared.Reads = IsShared;
  }
  Nodes &Out = K.Tree.Children;
  Out.push_back(std::move(Start));
  const Loop *Top = K.onlyLoop();
  const auto *Block =
      K.Code.size() == 1 ? dyn_cast<CompoundStmt>(K.Code[0]) : nullptr;
  if (Top && Top->Annotation &&
      (Top->Annotation == P.Region || P.inKernels()) &&
      (By == Team::Thread || !isWhole(P, Top->Node))) {
    // Its directive stands above the kernel.
    loop(*Top, Top->For, Out);
  } else if (Block) {
    Out.push_back(block(Block));
    Out.back().DropsBraces = !hidesOuterName();
  } else {
    for (const Stmt *S : K.Code)
      statement(S, Out);
  }
  llvm::append_range(Out, End);
}

void TreeBuilder::buildRoutine() {
  const auto *Block = dyn_cast<CompoundStmt>(K.Code.front());
  if (!Block)
    return;
  K.Tree = block(Block);
  if (!K.Privates.empty()) {
    // The parameters' names are taken, but can be hidden in an inner block.
    Node Initials = make(Kind::Prologue), Start = make(Kind::Prologue);
    for (const Private &Copy : K.Privates) {
      Initials.Children.push_back({.Is = Kind::Initial, .Object = Copy});
      addPrivate(*this, Copy, Start.Children);
    }
    Node Inner{Kind::Scope, nullptr, By, std::move(K.Tree.Children)};
    Inner.Children.insert(Inner.Children.begin(), std::move(Start));
    K.Tree.Children = {std::move(Initials), std::move(Inner)};
  }
  // The last call may not have finished with the routine's shared memory.
  K.Tree.Reused = anyNode(K.Tree, [](const Node &N) {
    return N.Is == Kind::Storage && N.Object.At.Where == Storage::Shared;
  });
}

void TreeBuilder::planLambdas(const Stmt *Root) {
  walk(Root, [&](const Stmt *S) {
    const auto *Lambda = dyn_cast<LambdaExpr>(S);
    if (!Lambda)
      return true;
    const FunctionDecl *Call = Lambda->getCallOperator();
    if (const auto *Generic = Call->getDescribedFunctionTemplate())
      for (const FunctionDecl *Instance : Generic->specializations())
        if (routineLevelOf(U, Instance))
          Call = Instance;
    const Kernel *Inner = !Call->isTemplated() && routineLevelOf(U, Call)
                              ? Kernels.routine(Call)
                              : nullptr;
    if (Inner)
      K.Lambdas.push_back(Inner);
    return !Inner;
  });
}

void TreeBuilder::checkCallees() {
  for (const Stmt *Root : K.Code)
    walkEvaluated(Root, [&](const Stmt *S) {
      if (!parallelRoutineOf(U, S))
        return true;
      const FunctionDecl *F = calleeOf(U, S);
      const Kernel *Callee = Kernels.routine(F);
      if (!isa<CallExpr>(S))
        refuse(S->getBeginLoc(),
               "a constructor or destructor is a parallel routine");
      else if (!isLambda(F) && P.Function->Encloses(F) && F != P.Function)
        refuse(S->getBeginLoc(), "the routine is a member of a local class");
      else if (Callee && Callee->NeedsOneThread)
        refuse(S->getBeginLoc(), "'" + F->getNameAsString() +
                                     "' needs that, since " +
                                     Callee->Obstacle->Text);
      else if (!Callee && F->hasBody() && K.Tree.Reused)
        refuse(S->getBeginLoc(), "a recursive routine cannot have data that "
                                 "its threads share");
      return true;
    });
}

std::optional<TeamChoices> TreeBuilder::build() {
  for (const Stmt *S : K.Code)
    findStructure(S);
  K.Tree.By = By;
  P.Region ? buildKernel() : buildRoutine();
  if (U.Options.Gpu)
    for (const Stmt *S : K.Code)
      planLambdas(S);
  if (K.Top != Team::Thread && U.Options.Gpu) {
    checkCallees();
    followAddresses(*this);
  }
  return verdict();
}

/// A routine cannot choose its launch. Its first thread runs it alone, unless
/// it calls others that the whole team must enter.
void confineRoutine(Planner &P) {
  Kernel &K = P.K;
  const FunctionDecl *F = P.Function;
  const QualType Result = F->getReturnType();
  K.PassesAddresses = holdsPointers(Result) || K.Used.StoresPointer;
  K.NeedsOneThread =
      llvm::any_of(instancesLike(F), [&](const FunctionDecl *Each) {
        const QualType T = Each->getReturnType();
        return callsParallelRoutine(P.U, Each->getBody()) ||
               isa<CXXConstructorDecl, CXXDestructorDecl>(Each) ||
               !(T->isVoidType() || T->isLValueReferenceType() ||
                 T.isTriviallyCopyableType(P.U.Context));
      });
  if (K.NeedsOneThread && F->isExternallyVisible() && !F->isInlined() &&
      !F->isTemplateInstantiation())
    P.U.warning(K.Obstacle->Location,
                "'" + F->getNameAsString() +
                    "' needs a gang of one thread, since " + K.Obstacle->Text +
                    "; a kernel of another file that calls it will stop");
  // An instantiation that is no parallel routine may be called by any thread.
  if (K.NeedsOneThread &&
      llvm::all_of(instancesLike(F), [&](const FunctionDecl *Each) {
        return routineLevelOf(P.U, Each);
      }))
    K.Tree.Children.insert(K.Tree.Children.begin(), {Kind::RequireOneThread});
  if (K.NeedsOneThread)
    return;
  Node Alone{Kind::Once, K.Tree.Code, Team::Vector};
  Alone.Type = Result;
  Alone.Children.push_back(std::move(K.Tree));
  K.Tree = std::move(Alone);
}

/// Notes what the counters' text needs to know of a loop's inputs and indices.
void describeHeader(const Unit &U, Loop &L) {
  const LoopForm &Form = *L.Form;
  const Effects &Body = effectsOf(U, L.Body);
  auto Describe = [&](const Induction &Variable) {
    const VarDecl *V = Variable.Var;
    if (!Body.mentions(V))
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

} // namespace

std::optional<TeamChoices> buildTree(Planner &P, KernelPlanner &Kernels) {
  for (Loop &L : P.K.Loops)
    if (L.isPartitioned())
      describeHeader(P.U, L);
  std::optional<TeamChoices> Next = TreeBuilder(P, Kernels).build();
  if (!P.Region && P.K.Obstacle)
    confineRoutine(P);
  return Next;
}

} // namespace acc2cuda
