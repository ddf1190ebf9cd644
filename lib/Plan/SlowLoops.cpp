// A loop that a directive offers to the GPU may still end on the host, on one
// thread or on one block. The result is right and comes a thousand times later,
// so each gets a warning with the reason. `seq`, `serial`, `num_gangs`, a bare
// `vector` or `worker`, and -acc=noautopar ask for just that, and get none.

#include "acc2cuda/Plan/Warnings.h"

#include "acc2cuda/Analysis/Reach.h"
#include "acc2cuda/Plan/Reshaping.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// A nest with fewer iterations gains nothing from threads, or from blocks.
constexpr int64_t FewestForThreads = 16, FewestForBlocks = MostThreads + 1;

bool anyWithin(const Loop &L, llvm::function_ref<bool(const Loop &)> Holds) {
  return Holds(L) || llvm::any_of(L.Children, [&](const Loop *Inner) {
           return anyWithin(*Inner, Holds);
         });
}

bool isShorter(const Loop &L, int64_t Trips) {
  const int64_t Own = L.Form ? L.Form->ConstantTrips.value_or(Trips) : Trips;
  return Own < Trips && llvm::all_of(
                            L.Children,
                            [&](const Loop *Inner) {
                              return Own == 0 ||
                                     isShorter(*Inner, (Trips + Own - 1) / Own);
                            });
}

bool asksForOrder(const Directive *D) {
  return D && D->Order == LoopOrder::Seq;
}

class SlowLoopFinder {
public:
  explicit SlowLoopFinder(const Unit &U) : U(U) {}
  void region(const Region &R);
  void orphans(const Plan &Decided);

private:
  void hostLoop(const Region &R, const HostStep &Step);
  void kernel(const Kernel &K);
  void outerLoop(const Kernel &K, const Loop &L);
  void inOrder(const Stmt *For, StringRef Where, const Dependence &Proof);

  const Unit &U;
};

void SlowLoopFinder::inOrder(const Stmt *For, StringRef Where,
                             const Dependence &Proof) {
  if (!U.Options.AutoParallel || Proof.Reason.empty())
    return;
  warnWithoutFailing(U, For->getBeginLoc(),
                     "this loop runs in order " + Where + ": " + Proof.Reason +
                         (Proof.Advice.empty()
                              ? ""
                              : "; to run it in parallel, " + Proof.Advice));
}

void SlowLoopFinder::hostLoop(const Region &R, const HostStep &Step) {
  const Stmt *For = Step.Code.front();
  const Directive *Own =
      R.Construct->isLoop() && underLoopDirective(U, R.Construct->Body) == For
          ? R.Construct
          : nullptr;
  walk(R.Construct->Body, [&](const Stmt *S) {
    if (const Directive *D = U.Directives.at(S);
        D && D->isLoop() && underLoopDirective(U, S) == For)
      Own = D;
    return !Own;
  });
  if (Own && !asksForOrder(Own))
    inOrder(For, "on the host, which launches kernels for each iteration",
            Step.Proof);
}

/// \p L is in no loop that is spread.
void SlowLoopFinder::outerLoop(const Kernel &K, const Loop &L) {
  const Directive *D = L.directive();
  const bool Blocks = K.CallsGangRoutine || anyWithin(L, [](const Loop &Each) {
                        return Each.Over.Grid.has_value();
                      });
  const bool Threads =
      callsParallelRoutine(U, L.For) ||
      anyWithin(L, [](const Loop &Each) { return Each.Over.Threads != 0; });
  const bool Short = isShorter(L, Threads ? FewestForBlocks : FewestForThreads);
  const StringRef Where = Threads ? "on one block" : "on one thread";
  const bool InKernels = K.Region->isKernels();

  if (L.Analyzed && !L.Independent && (D || !Short))
    return inOrder(L.For, Blocks ? "in each gang" : Where, L.Proof);
  if (Blocks || Short || !K.Region->NumGangs.empty())
    return;
  if (L.Independent && InKernels)
    return warnWithoutFailing(
        U, L.For->getBeginLoc(),
        "this loop runs " + Where +
            ": the host cannot run the code around it, so all of that is one "
            "launch; give the loop a compute construct of its own");
  if (!D && !InKernels &&
      !anyWithin(L, [](const Loop &Each) { return Each.Annotation; }) &&
      K.onlyLoop() == &L && !Threads)
    return warnWithoutFailing(U, L.For->getBeginLoc(),
                              "this loop runs on one thread: it has no 'loop' "
                              "directive; write 'parallel loop'");
  if (!L.isPartitioned() && !L.Independent)
    for (const Loop *Inner : L.Children)
      if (Inner->Independent || !InKernels || Inner->directive())
        outerLoop(K, *Inner);
}

void SlowLoopFinder::kernel(const Kernel &K) {
  if (hasStrips(K))
    return;
  if (K.Obstacle)
    warnWithoutFailing(U, K.Obstacle->Location,
                       "each gang of this region has only one thread, "
                       "because " +
                           K.Obstacle->Text);
  for (const Loop *L : K.Outermost)
    outerLoop(K, *L);
  for (const Loop &L : K.Loops) {
    bool InSpread = false;
    for (const Loop *Outer = L.Parent; Outer; Outer = Outer->Parent)
      InSpread |= Outer->isPartitioned();
    // Under `auto`, an inner loop is ours to judge.
    if (InSpread && L.directive() && L.Analyzed && !L.Independent &&
        L.directive()->Order != LoopOrder::Auto &&
        !isShorter(L, FewestForThreads))
      inOrder(L.For, "within each iteration of the loop around it", L.Proof);
  }
}

void SlowLoopFinder::region(const Region &R) {
  const Directive &D = *R.Construct;
  if (D.isSerial() ||
      (D.NumGangs.size() == 1 && constantOf(U, D.NumGangs.front()) == 1))
    return;
  forEachStep(R.Root, [&](const HostStep &Step) {
    if (Step.What == HostStep::Kind::Control)
      hostLoop(R, Step);
    if (Step.Main)
      kernel(*Step.Main);
  });
}

/// The `loop` directives that stand in no compute construct and no routine.
void SlowLoopFinder::orphans(const Plan &Decided) {
  std::optional<llvm::DenseSet<const FunctionDecl *>> OnDevice;
  for (const Directive &D : U.Directives.All) {
    if (D.Kind != OpenACCDirectiveKind::Loop || asksForOrder(&D) ||
        U.Directives.routineOf(D.Function) || routineLevelOf(U, D.Function))
      continue;
    const Directive *Outer = D.Parent;
    while (Outer && !Outer->isCompute() && !Outer->isLoop())
      Outer = Outer->Parent;
    if (Outer)
      continue;
    if (!OnDevice) {
      OnDevice.emplace();
      for (const Region &R : Decided.Regions)
        OnDevice->insert_range(reachOf(U, R.Construct->Body).Functions);
      for (const Decl *Routine : U.Directives.Routines.keys())
        OnDevice->insert_range(
            reachOfCall(U, cast<FunctionDecl>(Routine)).Functions);
    }
    if (OnDevice->contains(D.Function))
      warnWithoutFailing(U, D.Location,
                         "this loop runs on one thread for each call: its "
                         "function has no 'routine gang', 'worker' or "
                         "'vector'");
    else if (D.Function->isUsed() || !D.Function->isInlined())
      warnWithoutFailing(U, D.Location,
                         "this loop runs on the host: it is in no compute "
                         "construct; write 'parallel loop'");
  }
}

} // namespace

void warnOfSlowLoops(const Unit &U, const Plan &Decided) {
  SlowLoopFinder Finder(U);
  for (const Region &R : Decided.Regions)
    Finder.region(R);
  Finder.orphans(Decided);
}

} // namespace acc2cuda
