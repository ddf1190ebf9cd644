#include "Grid.h"
#include "Shuffle.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <numeric>

namespace acc2cuda::emulator {

namespace {

constexpr unsigned WarpSize = gpu::WarpSize;

/// Fibers are kept from one launch to the next, and past exit.
struct FiberPool {
  std::vector<std::unique_ptr<Fiber>> All;
  std::vector<Fiber *> Idle;
};
[[clang::no_destroy]] constinit FiberPool Fibers;

/// A step with which `(i + step) % Count` visits everything, far from in order.
std::uint64_t scatteringStep(std::uint64_t Count) {
  std::uint64_t Step = Count / 2 + Count / 8 + 1;
  while (std::gcd(Step, Count) != 1)
    ++Step;
  return Step;
}

/// The one to take at turn \p Turn. Number 0, which often works for all, comes
/// in the middle: without a barrier some see its work too early, some too late.
unsigned scattered(unsigned Turn, unsigned Count, std::uint64_t Step) {
  return (Turn + Count - Count / 2) * Step % Count;
}

constexpr auto LaneOrder = [] {
  std::array<std::uint8_t, WarpSize> Lanes{};
  for (unsigned Turn = 0; Turn < WarpSize; ++Turn)
    Lanes[Turn] = (Turn + WarpSize / 2) * 21 % WarpSize;
  return Lanes;
}();

} // namespace

Grid::Grid(const CompiledLaunch &What)
    : What(What), Heap(*What.Space, What.Device),
      BlockCount(volume(What.Blocks)), BlockStep(scatteringStep(BlockCount)),
      NextBlock(BlockCount / 2), BlocksLeft(BlockCount),
      Threads(volume(What.Threads)),
      Warps((Threads.size() + WarpSize - 1) / WarpSize) {
  for (unsigned Rank = 0; Rank < Threads.size(); ++Rank)
    Threads[Rank].Index = unflatten(Rank, What.Threads);
  const std::uint64_t WarpStep = scatteringStep(Warps.size());
  Order.reserve(Threads.size());
  for (unsigned Turn = 0; Turn < Warps.size(); ++Turn) {
    const unsigned First = scattered(Turn, Warps.size(), WarpStep) * WarpSize;
    for (const unsigned Lane : LaneOrder)
      if (First + Lane < Threads.size())
        Order.push_back(First + Lane);
  }
  *What.Code->GridDim = What.Blocks;
  *What.Code->BlockDim = What.Threads;
}

Result Grid::run(const CompiledLaunch &What) {
  Grid Self(What);
  Current = &Self;
  Self.startBlock();
  Self.select(Self.takeReady());
  Self.switchTo(idleFiber());
  Self.forgetRegions();
  if (Self.Outcome != Result::Success)
    Fibers = {};
  Current = nullptr;
  return Self.Outcome;
}

void Grid::forgetRegions() {
  for (Site *At : CachedSites)
    At->Span = 0;
  CachedSites.clear();
}

// Scheduling

Fiber &Grid::idleFiber() {
  if (Fibers.Idle.empty())
    return *Fibers.All.emplace_back(std::make_unique<Fiber>(fiberBody));
  Fiber *Last = Fibers.Idle.back();
  Fibers.Idle.pop_back();
  return *Last;
}

bool Grid::isOnSomeStack(std::uintptr_t Address) {
  return std::ranges::any_of(Fibers.All,
                             [&](const auto &F) { return F->holds(Address); });
}

void Grid::switchTo(Fiber &Next) {
  Fiber &Self = *Active;
  Active = &Next;
  if (&Next != &Self)
    Self.switchTo(Next);
}

void Grid::select(unsigned Rank) {
  Running = Rank;
  *What.Code->ThreadIdx = Threads[Rank].Index;
}

void Grid::makeAllReady() {
  Backwards = !Backwards;
  if (Backwards)
    Ready.assign(Order.rbegin(), Order.rend());
  else
    Ready = Order;
}

bool Grid::startBlock() {
  if (BlocksLeft == 0)
    return false;
  --BlocksLeft;
  *What.Code->BlockIdx = unflatten(NextBlock, What.Blocks);
  NextBlock = (NextBlock + BlockStep) % BlockCount;

  for (const std::uint64_t Index :
       std::span(What.Entry->Shared, What.Entry->SharedCount)) {
    const Variable &Shared = What.Code->Variables[Index];
    std::memset(Shared.Address, Poison, Shared.Bytes);
  }
  for (Warp &W : Warps)
    W.Alive = ~0U;
  Warps.back().Alive >>= Warps.size() * WarpSize - Threads.size();
  Ended = 0;
  Races.startBlock();
  makeAllReady();
  return true;
}

unsigned Grid::takeReady() {
  if (Ready.empty()) {
    // The block barrier finds its own faults, so some warp is stuck.
    const auto Stuck = std::ranges::find_if(Warps, &Warp::Waiting);
    failDivergence((Stuck - Warps.begin()) * WarpSize +
                       std::countr_zero(Stuck->Waiting),
                   "other lanes of the warp wait for something else");
  }
  const unsigned Next = Ready.back();
  Ready.pop_back();
  return Next;
}

void Grid::fiberBody() {
  while (true)
    Current->runThread();
}

/// Runs the selected thread to its end. Returns when this fiber is to run
/// another, which may be in a later launch.
void Grid::runThread() {
  Thread &Self = Threads[Running];
  Self.Stack = Active;
  What.Entry->Entry(What.Arguments);
  Self.Stack = nullptr;

  ++Ended;
  if (AtBarrier)
    failDivergence(FirstAtBarrier,
                   "thread " + coordinates(Self.Index) + " has ended");
  const unsigned Index = Running / WarpSize;
  Warp &W = Warps[Index];
  W.Alive &= ~(1U << Running % WarpSize);
  for (std::uint32_t Lanes = W.Waiting; Lanes; Lanes &= (Lanes - 1) & W.Waiting)
    releaseLanes(Index, Threads[Index * WarpSize + std::countr_zero(Lanes)]);

  Fiber *Next = &Caller;
  if (Ended < Threads.size() || startBlock()) {
    select(takeReady());
    Next = Threads[Running].Stack;
  }
  if (Next) {
    Fibers.Idle.push_back(Active);
    switchTo(*Next);
  }
}

/// Lets others run, until the running thread has been made ready and picked.
void Grid::wait() {
  select(takeReady());
  Fiber *Next = Threads[Running].Stack;
  switchTo(Next ? *Next : idleFiber());
}

// Synchronisation

std::uint32_t Grid::blockBarrier(const Site &At, bool Predicate) {
  Threads[Running].WaitsAt = &At;
  if (Ended)
    failDivergence(Running, "another thread has ended");
  if (AtBarrier++ == 0)
    FirstAtBarrier = Running;
  else if (Threads[FirstAtBarrier].WaitsAt != &At)
    failDivergence(FirstAtBarrier,
                   "thread " + coordinates(Threads[Running].Index) +
                       " waits at another, " + location(*What.Code, At));
  Votes += Predicate;
  if (AtBarrier == Threads.size()) {
    FinalVotes = Votes;
    AtBarrier = Votes = 0;
    Races.blockBarrier();
    makeAllReady();
  }
  wait();
  return FinalVotes;
}

std::uint32_t Grid::warpOperation(const Site &At, WarpOperation Operation,
                                  std::uint32_t Mask, std::uint32_t Value,
                                  std::uint32_t Lane, std::uint32_t Segment) {
  const unsigned OwnLane = Running % WarpSize;
  if (!(Mask >> OwnLane & 1))
    fail(At, "the mask " + hex(Mask) + " leaves out the thread's own lane",
         Result::LaunchFailed);
  Thread &Self = Threads[Running];
  Self.WaitsAt = &At;
  Self.Operation = Operation;
  Self.Mask = Mask;
  Self.Value = Value;
  Self.SourceLane =
      sourceLane(Operation, int(OwnLane), Lane, Segment).value_or(OwnLane);
  Warps[Running / WarpSize].Waiting |= 1U << OwnLane;
  releaseLanes(Running / WarpSize, Self);
  wait();
  return Self.Result;
}

/// Completes the operation that \p Waiter is in, if all its lanes have come.
/// They run next, so a warp gets ahead of the others wherever it may.
void Grid::releaseLanes(unsigned Index, const Thread &Waiter) {
  Warp &W = Warps[Index];
  const std::uint32_t Members = Waiter.Mask & W.Alive;
  if (Members & ~W.Waiting)
    return;
  Thread *Lanes = &Threads[std::size_t(Index) * WarpSize];
  std::uint32_t Ballot = 0;
  for (std::uint32_t Rest = Members; Rest; Rest &= Rest - 1) {
    const unsigned Lane = std::countr_zero(Rest);
    if (Lanes[Lane].Operation != Waiter.Operation ||
        Lanes[Lane].Mask != Waiter.Mask)
      return;
    Ballot |= std::uint32_t(Lanes[Lane].Value != 0) << Lane;
  }

  W.Waiting &= ~Members;
  W.Backwards = !W.Backwards;
  for (unsigned Turn = 0; Turn < WarpSize; ++Turn) {
    const unsigned Lane = LaneOrder[W.Backwards ? WarpSize - 1 - Turn : Turn];
    if (!(Members >> Lane & 1))
      continue;
    Thread &T = Lanes[Lane];
    T.Result = T.Operation == WarpOperation::Ballot ? Ballot
               : Members >> T.SourceLane & 1        ? Lanes[T.SourceLane].Value
                                                    : Poison * 0x01010101U;
    Ready.push_back(Index * WarpSize + Lane);
  }
  if (Waiter.Operation == WarpOperation::Sync)
    Races.warpBarrier(Index);
}

// Faults

void Grid::growStack(const Site &At, std::int64_t Bytes) {
  const std::uint64_t Total = Threads[Running].RecursionBytes += Bytes;
  if (Total > What.StackLimit)
    fail(At, stackOverflow("recursion", What.StackLimit));
  if (Active->room() < Fiber::StackBytes / 16)
    fail(At, "recursion overflows the emulator's stack");
}

void Grid::failDivergence(unsigned Waiter, const std::string &Others) {
  select(Waiter);
  fail(*Threads[Waiter].WaitsAt,
       "not all threads reach this barrier: " + Others, Result::LaunchFailed);
}

void Grid::fail(const Site &At, const std::string &Message, Result Error) {
  reportFault(location(*What.Code, At), Message, What.Entry->Name,
              *What.Code->BlockIdx, Threads[Running].Index);
  Outcome = Error;
  switchTo(Caller);
  __builtin_unreachable();
}

} // namespace acc2cuda::emulator
