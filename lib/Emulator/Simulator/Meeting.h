// The instructions at which lanes of a warp wait for each other and exchange
// values. The lanes need not all be at the same one.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_MEETING_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_MEETING_H

#include "Lanes.h"

namespace acc2cuda::simulator {

// clang-format off
enum class Purpose : std::uint32_t {
  Sync,
  ShuffleIndex, ShuffleUp, ShuffleDown, ShuffleXor,
  VoteAll, VoteAny, VoteUniform, Ballot,
  MatchAny, MatchAll,
  Sum, And, Or, Xor, SignedMin, SignedMax, UnsignedMin, UnsignedMax,
};
// clang-format on

/// What a lane brings to a meeting or a barrier, and what it takes away.
struct Arrival {
  Purpose For;
  Mask Members;
  Word Value;
  std::uint32_t Other, Segment;
  Word Result;
  /// The predicate that a shuffle or a match also gives.
  bool Flag;
};

/// Gives their results to the lanes of \p Waiting whose meeting is complete,
/// and returns those lanes.
Mask completeMeetings(PerLane<Arrival> &Arrivals, Mask Waiting, Mask Alive);

} // namespace acc2cuda::simulator

#endif
