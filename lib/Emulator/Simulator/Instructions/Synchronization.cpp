// Barriers, fences, and what the lanes of a warp do together. One step waits,
// and the next fetches each lane's result.

#include "Instructions.h"

namespace acc2cuda::simulator {
namespace {

using enum Type;

template <auto Member> void fetch(Decoder &D, Slot To) {
  D.add(
      [](Warp &W, const Step &S, Mask Lanes) {
        Word *Into = W.row(S.Slots[0]);
        forLanes(Lanes,
                 [&](unsigned Lane) { Into[Lane] = W.Arrivals[Lane].*Member; });
      },
      {To});
}

/// The members are the last operand.
void meet(Decoder &D, Purpose For, Slot Value, Slot Lane = {},
          Slot Segment = {}) {
  const Slot Members = D.source(D.operandCount() - 1, B32);
  D.add(Flow::Meet, {Members, Value, Lane, Segment}).Option = unsigned(For);
}

void fetchResults(Decoder &D, Type T) {
  const auto [Value, Flag] = D.targetPair(0, T);
  fetch<&Arrival::Result>(D, Value);
  if (Flag)
    fetch<&Arrival::Flag>(D, *Flag);
}

Purpose after(Purpose First, unsigned Offset) {
  return Purpose(unsigned(First) + Offset);
}

void shuffle(Decoder &D) {
  D.oneOf({"sync"});
  D.oneOf({"b32"});
  D.expectOperands(5);
  meet(D, after(Purpose::ShuffleIndex, D.oneOf({"idx", "up", "down", "bfly"})),
       D.source(1, B32), D.source(2, B32), D.source(3, B32));
  fetchResults(D, B32);
}

void vote(Decoder &D) {
  D.oneOf({"sync"});
  D.expectOperands(3);
  const Purpose For =
      after(Purpose::VoteAll, D.oneOf({"all", "any", "uni", "ballot"}));
  D.oneOf({For == Purpose::Ballot ? "b32" : "pred"});
  meet(D, For, D.source(1, Pred));
  fetchResults(D, For == Purpose::Ballot ? B32 : Pred);
}

void match(Decoder &D) {
  D.oneOf({"sync"});
  D.expectOperands(3);
  const Purpose For = after(Purpose::MatchAny, D.oneOf({"any", "all"}));
  const Type Given = D.type();
  D.withType<B32, B64>(Given, [&]<class T>() {
    meet(D, For, D.evaluate([](T X) { return X; }, D.source(1, Given)));
  });
  fetchResults(D, B32);
}

void reduce(Decoder &D) {
  D.oneOf({"sync"});
  D.expectOperands(3);
  Purpose For =
      after(Purpose::Sum, D.oneOf({"add", "and", "or", "xor", "min", "max"}));
  if (D.oneOf({"s32", "u32", "b32"}) != 0 && For >= Purpose::SignedMin)
    For =
        For == Purpose::SignedMin ? Purpose::UnsignedMin : Purpose::UnsignedMax;
  meet(D, For, D.source(1, B32));
  fetchResults(D, B32);
}

void barrier(Decoder &D) {
  if (D.has("warp")) {
    D.oneOf({"sync"});
    D.expectOperands(1);
    return meet(D, Purpose::Sync, Slot());
  }
  D.has("cta");
  const bool IsAligned = D.opcode() == "bar" || D.has("aligned");
  const bool Reduces = D.has("red");
  const auto Use = Reduces ? BarrierUse(unsigned(BarrierUse::Count) +
                                        D.oneOf({"popc", "and", "or"}))
                           : BarrierUse(D.oneOf({"sync", "arrive"}));
  const std::size_t Fewest = Reduces ? 3 : 1;
  const bool HasCount = D.operandCount() > Fewest || Use == BarrierUse::Arrive;
  D.expectOperands(Fewest + HasCount);
  Step &S = D.add(Flow::Barrier,
                  {D.source(Reduces, U32),
                   HasCount ? D.source(Reduces + 1, U32) : D.constant(0),
                   Reduces ? D.source(D.operandCount() - 1, Pred) : Slot()});
  S.Option = unsigned(Use);
  S.IsAligned = IsAligned;
  if (Reduces) {
    D.oneOf({Use == BarrierUse::Count ? "u32" : "pred"});
    fetchResults(D, Use == BarrierUse::Count ? U32 : Pred);
  }
}

void fence(Decoder &D) {
  D.has("gl");
  takeOrdering(D);
  D.expectOperands(0);
  addNothing(D);
}

void sleep(Decoder &D) {
  D.oneOf({"u32"});
  D.expectOperands(1);
  D.add([](Warp &W, const Step &, Mask) { ++W.Polls; }, {D.source(0, U32)});
}

/// A kernel starts here only when the one before it has ended.
void controlDependents(Decoder &D) {
  D.oneOf({"wait", "launch_dependents"});
  D.expectOperands(0);
  addNothing(D);
}

} // namespace

Opcodes synchronizationOpcodes() {
  static constexpr Opcodes::value_type All[] = {
      {"shfl", shuffle},    {"vote", vote},
      {"match", match},     {"redux", reduce},
      {"bar", barrier},     {"barrier", barrier},
      {"membar", fence},    {"fence", fence},
      {"nanosleep", sleep}, {"griddepcontrol", controlDependents}};
  return All;
}

} // namespace acc2cuda::simulator
