// The size of a kernel's block and grid. Programs ask for sizes that no GPU
// has, and the standard lets us change them (OpenACC 3.3, 2.5.10 to 2.5.12).

#include "Reshape.h"

#include "acc2cuda/Runtime/GpuLimits.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace acc2cuda {
namespace {

constexpr int64_t DefaultThreads = 128;
constexpr int64_t MostThreadsZ = gpu::MostThreadsInZ;

bool hasRows(const Loop &L) { return L.Over.Threads == ThreadsY; }

bool isUnderRows(const Loop &L) {
  return L.Parent && (hasRows(*L.Parent) || isUnderRows(*L.Parent));
}

/// The block's sizes that clauses ask for, on the region or on its loops.
std::array<const Expr *, 3> readRequests(Planner &P, bool AxisPerLoop) {
  Kernel &K = P.K;
  std::array<const Expr *, 3> Asked{P.Region->VectorLength,
                                    P.Region->NumWorkers};
  llvm::copy(llvm::ArrayRef(P.Region->NumGangs).take_front(3), K.Gangs.begin());
  auto Take = [&](const Expr *&Slot, const Expr *Count) {
    if (Count && !Slot && P.hostKnows(Count))
      Slot = Count;
  };
  for (const Loop &L : K.Loops) {
    const Directive *D = L.Annotation;
    if (!D || !L.Over.any())
      continue;
    if (D->Gang && L.Over.Grid)
      Take(K.Gangs[*L.Over.Grid], D->Gang->Count);
    if (D->Worker)
      Take(Asked[1], D->Worker->Count);
    if (D->Vector && L.Over.Threads)
      Take(Asked[llvm::countr_zero(L.Over.Threads)], D->Vector->Count);
    // A tile is a block. Its first size belongs to the innermost loop.
    if (AxisPerLoop && D->Tile.size() <= 3)
      for (auto [Axis, Edge] : llvm::enumerate(D->Tile))
        Take(Asked[Axis], Edge);
  }
  return Asked;
}

void clampBlock(Kernel &K) {
  auto &[X, Y, Z] = K.Block;
  X.Constant =
      llvm::alignTo(std::clamp<int64_t>(X.Constant, 1, MostThreads), WarpSize);
  Y.Constant = std::clamp<int64_t>(Y.Constant, 1, MostThreads / X.Constant);
  Z.Constant = std::clamp<int64_t>(
      Z.Constant, 1,
      std::min(MostThreadsZ, MostThreads / X.Constant / Y.Constant));
}

std::string describeSpread(const Kernel &K, Spread Over) {
  auto Sized = [&](StringRef Level, const Size &Count) {
    if (!K.Region || K.FittedThreads || Count.Value)
      return Level.str();
    return (Level + "(" + Twine(Count.Constant) + ")").str();
  };
  SmallVector<std::string, 3> Levels;
  if (Over.Grid)
    Levels.push_back("gang");
  if (Over.Threads & ThreadsZ)
    Levels.push_back(Sized("worker", K.Block[2]));
  if (Over.Threads & ThreadsY)
    Levels.push_back(Sized("worker", K.Block[1]));
  if (Over.Threads & ThreadsX)
    Levels.push_back(Sized("vector", K.Block[0]));
  return Levels.empty() ? "seq" : llvm::join(Levels, ", ");
}

} // namespace

void chooseShape(Planner &P) {
  Kernel &K = P.K;
  if (!P.Region) {
    const Directive *Routine = routineLevelOf(P.U, P.Function);
    K.MostWorkers =
        Routine && Routine->Vector && !Routine->Gang ? MostFlexibleWorkers : 1;
    K.ManyGangs = true;
    return;
  }
  bool AxisPerLoop = llvm::any_of(K.Loops, [](const Loop &L) {
    return L.Over.Grid > 0U && L.Over.Threads == 1U << *L.Over.Grid &&
           (L.Joined || (L.tightChild() && L.tightChild()->Joined));
  });
  std::array<const Expr *, 3> Asked = readRequests(P, AxisPerLoop);
  bool OverGangs =
      K.CallsGangRoutine ||
      llvm::any_of(K.Loops, [](const Loop &L) { return L.Over.Grid; });
  // In `kernels`, only a parallel loop runs on more than one gang.
  for (unsigned Axis = 0; Axis < 3 && P.inKernels(); ++Axis)
    if (llvm::none_of(K.Loops,
                      [&](const Loop &L) { return L.Over.Grid == Axis; }))
      K.Gangs[Axis] = nullptr;
  K.ManyGangs = OverGangs || llvm::any_of(K.Gangs, [&](const Expr *Count) {
                  return Count && constantOf(P.U, Count) != 1;
                });
  if (K.Top == Team::Thread)
    return;
  if (AxisPerLoop && llvm::count(Asked, nullptr) == 3) {
    K.FittedThreads = DefaultThreads;
    return;
  }

  bool Routines = callsParallelRoutine(P.U, K.Code);
  bool Rows = llvm::any_of(K.Loops, hasRows) || (Asked[1] && !Routines);
  if (!Rows)
    Asked[1] = nullptr;
  K.Block[0].Constant = Rows ? WarpSize : DefaultThreads;
  for (auto [Count, Request] : llvm::zip(K.Block, Asked))
    if (std::optional<int64_t> Constant = constantOf(P.U, Request))
      Count.Constant = *Constant;
    else
      Count.Value = Request;
  clampBlock(K);
  if (Rows && !Asked[1])
    K.Block[1].Constant =
        std::max<int64_t>(1, DefaultThreads / K.Block[0].Constant);
  if (Routines)
    K.Block[1].Constant =
        std::min<int64_t>(K.Block[1].Constant, MostFlexibleWorkers);
  K.MostWorkers =
      K.Block[1].Value ? MostFlexibleWorkers : int(K.Block[1].Constant);
  // A loop outside every worker loop has all rows to itself.
  if (!AxisPerLoop && (K.Block[1].Value || K.Block[1].Constant > 1))
    for (Loop &L : K.Loops)
      if (L.Over.Threads == ThreadsX && !isUnderRows(L))
        L.Over.Threads |= ThreadsY;
}

std::string describeMapping(const Kernel &K, const Loop &L) {
  return describeSpread(K, spreadOf(K, L));
}

std::string describeMapping(const Kernel &K) {
  Spread All;
  unsigned Axes = 0;
  for (const Loop &L : K.Loops) {
    const Spread Over = spreadOf(K, L);
    All.Threads |= Over.Threads;
    Axes = std::max(Axes, Over.Grid ? *Over.Grid + 1 : 0);
  }
  if (K.FittedThreads)
    return ("a " + Twine(Axes) + "-D grid of gangs, vector(" +
            Twine(K.FittedThreads) + ")")
        .str();
  if (K.ManyGangs)
    All.Grid = 0;
  if (K.Top != Team::Thread)
    All.Threads |= ThreadsX;
  return describeSpread(K, All);
}

std::string describeLaunch(const Kernel &K) {
  SmallVector<std::string, 3> Grid, Block;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    auto IsOnAxis = [&](const Loop &L) { return spreadOf(K, L).Grid == Axis; };
    const auto Spread = llvm::find_if(K.Loops, IsOnAxis);
    std::string Text = "1";
    if (K.Gangs[Axis]) {
      Text = "num_gangs";
    } else if (Axis == 0 && hasStrips(K) && K.Reshaped->Strips[0].TakesTurns) {
      Text = Spread->Form->Index.Var->getNameAsString() + "/" +
             std::to_string(K.Reshaped->Strips[0].Size);
    } else if (Spread != K.Loops.end() && !K.Covered.empty()) {
      Text = Spread->Form->Index.Var->getNameAsString();
      for (unsigned Threads = 0; Threads < 3; ++Threads)
        if (Spread->Over.Threads >> Threads & 1)
          Text += {'/', "xyz"[Threads]};
    } else if (Spread != K.Loops.end() || (K.CallsGangRoutine && Axis == 0)) {
      Text = "any";
    }
    Grid.push_back(Text);
    Block.push_back(
        K.Block[Axis].Value ? "any" : std::to_string(K.Block[Axis].Constant));
  }
  if (K.FittedThreads)
    Block = {"fit " + std::to_string(K.FittedThreads)};
  for (auto *Axes : {&Grid, &Block})
    while (Axes->size() > 1 && Axes->back() == "1")
      Axes->pop_back();
  std::string Text = "grid(" + llvm::join(Grid, ", ") + ") block(" +
                     llvm::join(Block, ", ") + ")";
  if (isReshaped(K))
    Text += " reshaped";
  if (isReshaped(K) && K.Reshaped->Edition > 1)
    Text += " v" + std::to_string(K.Reshaped->Edition);
  return Text;
}

} // namespace acc2cuda
