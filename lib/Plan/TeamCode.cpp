// Code between nested parallel loops runs once for its gang or worker, though a
// team of threads reaches it (OpenACC 3.3, 1.2).
//
//   base = first[g];       base = first[g];          // all threads: no harm
//   count[g] += 1;    =>   if (threadIdx.x == 0) count[g] += 1;
//   loop vector ...        __syncthreads();          // the loop may read it
//
// Control flow is the same for the whole team, so every barrier is met by all.

#include "Planner.h"

#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace acc2cuda {
namespace {

struct Traffic {
  bool Reads = false;
  bool Writes = false;

  bool conflictsWith(Traffic Next) const {
    return (Writes && (Next.Reads || Next.Writes)) || (Reads && Next.Writes);
  }
  void add(Traffic Next) {
    Reads |= Next.Reads;
    Writes |= Next.Writes;
  }
};

/// Plans the code of one team: a kernel's outermost code, or a worker loop's
/// body.
class TeamPlanner {
public:
  TeamPlanner(Planner &P, const Loop *Inside)
      : P(P), U(P.U), Inside(Inside), By(P.teamInside(Inside)) {}

  void sequence(ArrayRef<const Stmt *> Code);
  void iterate(const Stmt *Body, bool Reuses);

private:
  TeamStep &stepAt(const Stmt *S) {
    TeamStep &Step = P.K.Steps[S];
    Step.By = By;
    return Step;
  }
  bool isStable(const VarDecl *V) const;
  Traffic effectsOf(ArrayRef<const Stmt *> Code) const;
  bool needsLeader(ArrayRef<const Stmt *> Code) const;
  bool holdsParallelWork(const Stmt *S) const;
  bool isPlain(const Stmt *S) const;
  bool reusesTeamStorage(const Loop &L) const;

  void reach(const Stmt *S, Traffic Own, bool LeaderOnly);
  void settle(bool &Barrier);
  void lead(ArrayRef<const Stmt *> Code);
  void evaluate(const Stmt *At, const Stmt *Value);
  void declare(const Stmt *At, const DeclStmt *Declaration);
  void callRoutines(const Stmt *At, const Stmt *S);
  void parallelLoop(const Loop &L);
  void repeat(const Stmt *At, ArrayRef<const Stmt *> Header, const Stmt *Body);
  void control(const Stmt *At, const Stmt *S);

  Planner &P;
  const Unit &U;
  const Loop *Inside;
  Team By;
  /// Accesses since the last barrier, by the first thread alone and by any.
  Traffic ByLeader, ByAll;
  /// A `continue` goes to an iteration that cannot conflict with this one.
  bool FreeToContinue = false;
};

/// Whether nothing in the kernel can change what is read in or through \p V.
bool TeamPlanner::isStable(const VarDecl *V) const {
  VariableUse Use = P.K.Used.of(V);
  if (changesData(Use) || !P.isOutside(V))
    return false;
  if (objectType(V).isRestrictQualified())
    return true;
  if (objectType(V)->isPointerType() || V->getType()->isReferenceType())
    return false;
  return !P.K.Used.WritesMemory ||
         U.Context.getBaseElementType(objectType(V)).isConstQualified();
}

Traffic TeamPlanner::effectsOf(ArrayRef<const Stmt *> Code) const {
  const Uses &Here = usesOf(U, Code);
  Traffic Result{Here.ReadsMemory && (Here.Calls || Here.Indirect),
                 Here.WritesMemory};
  for (const auto &[V, Use] : Here.Variables) {
    Result.Reads |= Use.Dereferenced && !isStable(V);
    if (P.bindingInside(Inside, V).What != Binding::Kind::Memory ||
        (Here.declares(V) && !P.K.Homes.contains(V) && !P.isOutside(V) &&
         !V->getType()->isReferenceType()))
      continue;
    // Inner loops may have their own.
    if (std::optional<VariableUse> Free = P.freeUse(Code, V)) {
      Result.Reads |= Free->Read && !isStable(V);
      Result.Writes |= Free->Written || (Free->Escapes && Here.WritesMemory);
    }
  }
  Result.Writes |= llvm::any_of(Here.Declared, [&](const VarDecl *V) {
    return V->hasInit() && (P.K.Homes.contains(V) || P.K.Exported.contains(V));
  });
  return Result;
}

bool TeamPlanner::needsLeader(ArrayRef<const Stmt *> Code) const {
  return effectsOf(Code).Writes ||
         llvm::any_of(usesOf(U, Code).Variables, [&](const auto &Entry) {
           return Entry.second.mayChange() &&
                  P.bindingInside(Inside, Entry.first).What ==
                      Binding::Kind::Partial;
         });
}

bool TeamPlanner::holdsParallelWork(const Stmt *Root) const {
  bool Found = false;
  walk(Root, [&](const Stmt *S) {
    const Loop *L = P.K.loopAt(S);
    Found |= (L && L->isPartitioned()) || parallelRoutineOf(U, S);
    return !Found;
  });
  return Found;
}

/// Whether \p S can run as a whole, on one thread or on each.
bool TeamPlanner::isPlain(const Stmt *S) const {
  return !isa<DeclStmt, SwitchCase, LabelStmt>(S) && !holdsParallelWork(S) &&
         !jumpOutOf(S);
}

/// The iterations of a parallel loop meet only in what the team keeps for them.
bool TeamPlanner::reusesTeamStorage(const Loop &L) const {
  return llvm::any_of(usesOf(U, L.Body).Variables, [&](const auto &Entry) {
    Binding Seen = P.bindingInside(&L, Entry.first);
    bool InnerCopy = llvm::any_of(P.K.Loops, [&](const Loop &Any) {
      return llvm::any_of(Any.Privates, [&](const Private &Copy) {
        return Copy.Var == Entry.first && Copy.At.Owner != Team::Thread;
      });
    });
    return InnerCopy || (Seen.What == Binding::Kind::Memory && !Seen.Outside &&
                         !Entry.first->getType()->isReferenceType());
  });
}

void TeamPlanner::reach(const Stmt *S, Traffic Own, bool LeaderOnly) {
  if (ByAll.conflictsWith(Own) ||
      (!LeaderOnly && ByLeader.conflictsWith(Own))) {
    stepAt(S).BarrierBefore = true;
    ByAll = ByLeader = {};
  }
  (LeaderOnly ? ByLeader : ByAll).add(Own);
}

/// Before control goes somewhere that knows of no writes.
void TeamPlanner::settle(bool &Barrier) {
  Barrier = true;
  ByAll = ByLeader = {};
}

void TeamPlanner::lead(ArrayRef<const Stmt *> Code) {
  reach(Code.front(), effectsOf(Code), /*LeaderOnly=*/true);
  TeamStep &Step = stepAt(Code.front());
  Step.LeaderUntil = Code.back();
  const Uses &Here = usesOf(U, Code);
  const Stmt *Within = P.Region ? P.Region->Body : P.Function->getBody();
  for (const auto &[V, Use] : Here.Variables)
    if (Use.mayChange() && !Here.declares(V) &&
        P.bindingInside(Inside, V).What == Binding::Kind::Local &&
        P.freeUse(Code, V) &&
        (P.Live.isLiveAfter(Code.back(), V, Within) ||
         llvm::any_of(P.K.Reductions,
                      [V](const Reduction &R) { return R.Var == V; })))
      Step.Broadcast.push_back(V);
}

/// A condition, an initialiser or a header's part, of the statement \p At.
void TeamPlanner::evaluate(const Stmt *At, const Stmt *Value) {
  if (!Value)
    return;
  if (const auto *Declaration = dyn_cast<DeclStmt>(Value))
    return declare(At, Declaration);
  if (holdsParallelWork(Value)) {
    SmallVector<const Stmt *, 2> Calls;
    walk(Value, [&](const Stmt *S) {
      if (parallelRoutineOf(U, S))
        Calls.push_back(S);
      return true;
    });
    if (usesOf(U, Value, Calls).WritesMemory || Calls.empty())
      U.error(Value->getBeginLoc(),
              "parallel work inside an expression with other side effects is "
              "not supported; give it a statement of its own");
    reach(At, {true, true}, /*LeaderOnly=*/false);
  } else if (needsLeader(Value)) {
    // The helper has a barrier on either side.
    stepAt(Value).Once = true;
  } else {
    reach(At, effectsOf(Value), /*LeaderOnly=*/false);
  }
}

void TeamPlanner::declare(const Stmt *At, const DeclStmt *Declaration) {
  for (const Decl *D : Declaration->decls()) {
    const auto *V = dyn_cast<VarDecl>(D);
    if (!V || !V->hasInit() || V->isStaticLocal())
      continue;
    if (!P.K.Homes.contains(V) && !P.K.Exported.contains(V)) {
      evaluate(At, V->getInit());
      continue;
    }
    // The first thread initialises it, and a barrier follows at once.
    reach(At, {true, true}, /*LeaderOnly=*/false);
    if (!holdsParallelWork(V->getInit()))
      ByAll = ByLeader = {};
  }
}

/// `total[g] += row_sum(g)`: all threads make the call, one does the rest.
void TeamPlanner::callRoutines(const Stmt *At, const Stmt *S) {
  std::vector<const CallExpr *> Calls;
  bool Conditional = false;
  walk(S, [&](const Stmt *Part) {
    const auto *Binary = dyn_cast<BinaryOperator>(Part);
    Conditional |=
        (isa<AbstractConditionalOperator, StmtExpr, LambdaExpr>(Part) ||
         (Binary && (Binary->isLogicalOp() || Binary->isCommaOp()))) &&
        holdsParallelWork(Part);
    if (!parallelRoutineOf(U, Part))
      return true;
    Calls.push_back(cast<CallExpr>(Part));
    return false;
  });
  reach(At, {true, true}, /*LeaderOnly=*/false);
  SmallVector<const Stmt *, 4> Skip(Calls.begin(), Calls.end());
  const Uses &Rest = usesOf(U, S, Skip);
  bool RestWrites =
      Rest.WritesMemory || llvm::any_of(Rest.Variables, [&](const auto &Entry) {
        return Entry.second.Written &&
               P.bindingInside(Inside, Entry.first).What !=
                   Binding::Kind::Local;
      });
  bool ArgumentsWrite = llvm::any_of(Calls, [&](const CallExpr *Call) {
    return llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
      return !holdsParallelWork(Argument) && usesOf(U, Argument).WritesMemory;
    });
  });
  if (ArgumentsWrite || Calls.empty() || (RestWrites && Conditional))
    return U.error(S->getBeginLoc(),
                   "parallel work inside an expression with other side effects "
                   "is not supported; give it a statement of its own");
  if (!RestWrites)
    return;
  ByAll = {};
  lead(At);
  stepAt(At).HoistedCalls = std::move(Calls);
}

void TeamPlanner::iterate(const Stmt *Body, bool Reuses) {
  bool WasFree = std::exchange(FreeToContinue, !Reuses);
  sequence(Body);
  FreeToContinue = WasFree;
  if (Reuses &&
      (ByAll.Reads || ByAll.Writes || ByLeader.Reads || ByLeader.Writes))
    settle(stepAt(Body).BarrierAfter);
}

void TeamPlanner::parallelLoop(const Loop &L) {
  const Loop *Innermost = &L;
  while (Innermost->tightChild() && Innermost->tightChild()->Joined)
    Innermost = Innermost->tightChild();
  Traffic Whole = effectsOf(L.Node);
  bool Combines =
      !L.Reductions.empty() && llvm::any_of(L.Reductions, [](const auto &R) {
        return R.How == Reduction::Method::Into;
      });
  Whole.Writes |= Combines;
  reach(L.Node, Whole, /*LeaderOnly=*/false);
  TeamPlanner Body(P, Innermost);
  if (Body.By != Team::Thread)
    Body.iterate(Innermost->Body, Innermost->Each == Share::Any &&
                                      Body.reusesTeamStorage(*Innermost));
  // No thread gets the result of a reduction before all have done their reads.
  if (!L.Reductions.empty() && !ByAll.Writes && !ByLeader.Writes)
    ByAll = ByLeader = {};
}

/// A loop that runs in order.
void TeamPlanner::repeat(const Stmt *At, ArrayRef<const Stmt *> Header,
                         const Stmt *Body) {
  Traffic Whole = effectsOf(At);
  Traffic Before = ByAll;
  // An iteration starts from no pending access but the header's reads.
  reach(At, Whole, /*LeaderOnly=*/false);
  ByAll = stepAt(At).BarrierBefore ? Traffic() : Before;
  Before = ByAll;
  for (const Stmt *Part : Header) {
    if (Part && holdsParallelWork(Part))
      U.error(Part->getBeginLoc(), "a parallel routine cannot be called in the "
                                   "header of a loop; call it in the body");
    if (Part && needsLeader(Part) && isa<Expr>(Part))
      stepAt(Part).Once = true;
    else if (Part)
      ByAll.Reads |= effectsOf(Part).Reads;
  }
  Traffic Entry = ByAll, Leader = ByLeader;
  iterate(Body, Whole.Writes);
  ByAll.add(Entry);
  ByAll.Reads |= Whole.Reads && !Whole.Writes;
  ByLeader.add(Leader);
}

void TeamPlanner::control(const Stmt *At, const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return sequence(ArrayRef<const Stmt *>(Block->body_begin(), Block->size()));
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    return declare(At, Declaration);
  if (isa<Expr>(S))
    return callRoutines(At, S);
  if (const auto *If = dyn_cast<IfStmt>(S)) {
    evaluate(At, If->getInit());
    evaluate(At, If->getConditionVariableDeclStmt());
    evaluate(At, If->getCond());
    Traffic All = ByAll, Leader = ByLeader;
    sequence(If->getThen());
    std::swap(All, ByAll);
    std::swap(Leader, ByLeader);
    if (If->getElse())
      sequence(If->getElse());
    ByAll.add(All);
    return ByLeader.add(Leader);
  }
  if (const auto *For = dyn_cast<ForStmt>(S)) {
    evaluate(At, For->getInit());
    return repeat(At, {For->getCond(), For->getInc()}, For->getBody());
  }
  if (const auto *For = dyn_cast<CXXForRangeStmt>(S))
    return repeat(At, For->getLoopVarStmt(), For->getBody());
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return repeat(At, While->getCond(), While->getBody());
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return repeat(At, Do->getCond(), Do->getBody());
  if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    evaluate(At, Switch->getInit());
    evaluate(At, Switch->getCond());
    Traffic All = ByAll, Leader = ByLeader;
    sequence(Switch->getBody());
    ByAll.add(All);
    return ByLeader.add(Leader);
  }
  if (isa<SwitchCase, LabelStmt>(S)) {
    ByAll = {true, true};
    return sequence(childrenOf(S).back());
  }
  if (isa<BreakStmt, ContinueStmt, GotoStmt, ReturnStmt>(S)) {
    if (const auto *Return = dyn_cast<ReturnStmt>(S))
      return evaluate(At, Return->getRetValue());
    bool Pending =
        ByAll.Reads || ByAll.Writes || ByLeader.Reads || ByLeader.Writes;
    if (Pending && !isa<GotoStmt>(S) &&
        !(isa<ContinueStmt>(S) && FreeToContinue))
      settle(stepAt(At).BarrierBefore);
    return;
  }
  if (isa<AttributedStmt>(S))
    return control(At, childrenOf(S).back());
  U.error(S->getBeginLoc(),
          "parallel work inside this statement is not supported");
}

void TeamPlanner::sequence(ArrayRef<const Stmt *> Code) {
  while (!Code.empty()) {
    size_t Led = 0;
    while (Led < Code.size() && isPlain(Code[Led]) && needsLeader(Code[Led]))
      ++Led;
    if (Led) {
      lead(Code.take_front(Led));
      Code = Code.drop_front(Led);
      continue;
    }
    const Stmt *S = Code.consume_front();
    const Loop *L = P.K.loopAt(S);
    if (isPlain(S)) {
      reach(S, effectsOf(S), /*LeaderOnly=*/false);
    } else if (L && (L->isPartitioned() ||
                     (L->tightChild() && L->tightChild()->Joined))) {
      parallelLoop(*L);
    } else {
      const Loop *Outer = std::exchange(Inside, L ? L : Inside);
      control(S, L ? L->For : S);
      Inside = Outer;
    }
  }
}

} // namespace

void planTeamCode(Planner &P) {
  Kernel &K = P.K;
  if (K.Top == Team::Thread)
    return;
  TeamPlanner(P, nullptr).sequence(K.Code);
  K.Synchronizes = !K.Steps.empty() || !K.Homes.empty() ||
                   !K.Privates.empty() || callsParallelRoutine(P.U, K.Code) ||
                   llvm::any_of(K.Loops, [](const Loop &L) {
                     return !L.Reductions.empty();
                   });
}

} // namespace acc2cuda
