#include "Block.h"

#include <algorithm>

namespace acc2cuda::simulator {

using emulator::coordinates;
using emulator::unflatten;

static Fault divergence(const Position &Waiter, const std::string &Others) {
  return {Waiter, "not all threads reach this barrier: " + Others,
          Result::LaunchFailed};
}

// Shared memory has room for a word that overhangs its end.
Block::Block(Run &Of)
    : Shared(Of.Entry.DynamicSharedOffset + Of.What.DynamicSharedBytes +
             sizeof(Word)),
      Of(Of) {
  for (unsigned Index = 0; Index * WarpSize < Of.BlockThreads; ++Index)
    Warps.emplace_back(Of, *this, Index);
}

void Block::start(std::uint64_t Rank) {
  Number = Rank;
  Index = unflatten(Rank, Of.What.Blocks);
  std::ranges::fill(Shared, char(emulator::Poison));
  for (Barrier &B : Barriers)
    B.Arrived = B.Votes = 0;
  for (Warp &W : Warps)
    W.start();
}

bool Block::run() {
  Of.forgetObjects();
  while (!std::ranges::all_of(Warps, &Warp::hasEnded)) {
    if (std::ranges::none_of(Warps, &Warp::canRun))
      failStuck();
    // The first warp, which often works for all, comes in the middle: without a
    // barrier some see its work too early, and some too late.
    const std::size_t Count = Warps.size();
    bool Polls = false;
    for (std::size_t Turn = 0; Turn < Count; ++Turn)
      Polls |=
          !Warps[((Backwards ? Count - 1 - Turn : Turn) + Count / 2) % Count]
               .run();
    Backwards = !Backwards;
    if (Polls)
      return false;
  }
  return true;
}

void Block::arrive(Warp &W, const Step &S, unsigned Which, Mask Lanes) {
  const unsigned Lane = firstLane(Lanes);
  const unsigned Named = W.row(S.Slots[1])[Lane];
  if (Which >= Barriers.size() || Named % WarpSize)
    W.fail(Lane,
           "there is no barrier " + std::to_string(Which) + " for " +
               std::to_string(Named) + " threads",
           Result::LaunchFailed);
  Barrier &B = Barriers[Which];
  if (B.Arrived == 0) {
    B.At = &S;
    B.First = W.position(Lane);
  } else if (B.At != &S && S.IsAligned && !Named) {
    throw divergence(B.First, "thread " + coordinates(W.ThreadIndices[Lane]) +
                                  " waits at another, " +
                                  Of.describe(W.position(Lane)));
  }
  B.Arrived += std::popcount(Lanes);
  // A count of threads is one of whole warps.
  if (Named && Lanes & 1)
    B.Arrived += std::popcount(~W.Present);
  const auto Use = BarrierUse(S.Option);
  if (Use > BarrierUse::Arrive)
    forLanes(Lanes,
             [&](unsigned Each) { B.Votes += W.row(S.Slots[2])[Each] & 1; });
  if (B.Arrived < (Named ? Named : Of.BlockThreads))
    return;
  const Word Value = Use == BarrierUse::All   ? B.Votes == B.Arrived
                     : Use == BarrierUse::Any ? B.Votes != 0
                                              : B.Votes;
  B.Arrived = B.Votes = 0;
  for (Warp &Each : Warps)
    Each.release(Which, Value);
}

void Block::failStuck() {
  for (Warp &W : Warps)
    W.failIfMeeting();
  const auto IsAwaited = [](const Barrier &B) { return B.Arrived != 0; };
  throw divergence(std::ranges::find_if(Barriers, IsAwaited)->First,
                   std::ranges::count_if(Barriers, IsAwaited) > 1
                       ? "another thread waits at another"
                       : "another thread has ended");
}

} // namespace acc2cuda::simulator
