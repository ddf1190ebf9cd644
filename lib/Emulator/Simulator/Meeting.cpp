#include "Meeting.h"
#include "Shuffle.h"

#include <algorithm>

namespace acc2cuda::simulator {

using enum Purpose;

static std::uint32_t combine(Purpose For, std::uint32_t A, std::uint32_t B) {
  switch (For) {
  case Sum:
    return A + B;
  case And:
    return A & B;
  case Or:
    return A | B;
  case Xor:
    return A ^ B;
  case SignedMin:
    return std::min<std::int32_t>(A, B);
  case SignedMax:
    return std::max<std::int32_t>(A, B);
  case UnsignedMin:
    return std::min(A, B);
  default:
    return std::max(A, B);
  }
}

static void shuffle(PerLane<Arrival> &All, Mask Members, Purpose For) {
  const auto Mode =
      emulator::WarpOperation(int(emulator::WarpOperation::ShuffleIndex) +
                              int(For) - int(ShuffleIndex));
  forLanes(Members, [&](unsigned Lane) {
    Arrival &Own = All[Lane];
    const std::optional<unsigned> Source =
        emulator::sourceLane(Mode, int(Lane), Own.Other, Own.Segment);
    const unsigned From = Source.value_or(Lane);
    Own.Flag = Source.has_value();
    Own.Result = Members & laneBit(From) ? All[From].Value
                                         : emulator::Poison * 0x01010101U;
  });
}

static void match(PerLane<Arrival> &All, Mask Members, Purpose For) {
  forLanes(Members, [&](unsigned Lane) {
    Mask Equal = 0;
    forLanes(Members, [&](unsigned Other) {
      Equal |= Mask(All[Other].Value == All[Lane].Value) << Other;
    });
    All[Lane].Flag = Equal == Members;
    All[Lane].Result = For == MatchAny || Equal == Members ? Equal : 0;
  });
}

static Word vote(const PerLane<Arrival> &All, Mask Members, Purpose For) {
  Mask Yes = 0;
  forLanes(Members,
           [&](unsigned Lane) { Yes |= Mask(All[Lane].Value & 1) << Lane; });
  return For == VoteAll       ? Yes == Members
         : For == VoteAny     ? Yes != 0
         : For == VoteUniform ? Yes == 0 || Yes == Members
                              : Yes;
}

static Word reduce(const PerLane<Arrival> &All, Mask Members, Purpose For) {
  std::uint32_t Total = All[firstLane(Members)].Value;
  forLanes(Members & (Members - 1), [&](unsigned Lane) {
    Total = combine(For, Total, All[Lane].Value);
  });
  return Total;
}

static void exchange(PerLane<Arrival> &All, Mask Members, Purpose For) {
  if (For == Sync)
    return;
  if (For <= ShuffleXor)
    return shuffle(All, Members, For);
  if (For == MatchAny || For == MatchAll)
    return match(All, Members, For);
  const Word Common = (For <= Ballot ? vote : reduce)(All, Members, For);
  forLanes(Members, [&](unsigned Lane) { All[Lane].Result = Common; });
}

Mask completeMeetings(PerLane<Arrival> &Arrivals, Mask Waiting, Mask Alive) {
  Mask Done = 0;
  while (Waiting) {
    const Arrival &First = Arrivals[firstLane(Waiting)];
    Mask Come = 0;
    forLanes(Waiting & First.Members, [&](unsigned Lane) {
      Come |= Mask(Arrivals[Lane].For == First.For &&
                   Arrivals[Lane].Members == First.Members)
              << Lane;
    });
    if (Come == (First.Members & Alive)) {
      exchange(Arrivals, Come, First.For);
      Done |= Come;
    }
    Waiting &= ~Come;
  }
  return Done;
}

} // namespace acc2cuda::simulator
