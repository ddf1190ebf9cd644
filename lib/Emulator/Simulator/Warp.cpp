#include "Warp.h"
#include "Block.h"

#include <algorithm>

namespace acc2cuda::simulator {

using emulator::hex;

/// After this many polls a loop is taken to be waiting for another thread.
constexpr unsigned PollsBeforeYield = 32;

Warp::Warp(Run &Of, Block &In, unsigned Index)
    : Of(Of), In(In), Index(Index),
      Present(
          AllLanes >>
          (WarpSize - std::min(Of.BlockThreads - Index * WarpSize, WarpSize))) {
  Banks[1] = Of.Code.Constants.data();
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    ThreadIndices[Lane] = emulator::unflatten(rankOf(Lane), Of.What.Threads);
}

void Warp::start() {
  Alive = Present;
  Polls = 0;
  Current = nullptr;
  for (Stack &S : Stacks)
    S.Top = FirstLocalAddress;
  Frame &First = enter(Of.Entry.Code, nullptr, Alive);
  Paths.push_back({&First, First.Code->Steps.data(), Alive});
}

void Warp::select(Frame &F) {
  Current = &F;
  Banks[0] = F.Registers.data();
}

bool Warp::canRun() const {
  return std::ranges::any_of(
      Paths, [](const Path &P) { return P.Is <= State::Yielded; });
}

bool Warp::run() {
  while (const std::optional<Path> Next = takeNext())
    if (!follow(*Next))
      return false;
  return true;
}

/// The lanes that are furthest behind: in the deepest call, at the first step.
std::optional<Warp::Path> Warp::takeNext() {
  const Path *Best = nullptr;
  for (const Path &P : Paths)
    if (P.Is == State::Ready && (!Best || P.In->Depth > Best->In->Depth ||
                                 (P.In == Best->In && P.Next < Best->Next)))
      Best = &P;
  if (!Best) {
    if (!canRun())
      return std::nullopt;
    for (Path &P : Paths)
      if (P.Is == State::Yielded)
        P.Is = State::Ready;
    return takeNext();
  }
  Path Merged = *Best;
  std::erase_if(Paths, [&](const Path &P) {
    const bool Joins =
        P.Is <= State::Yielded && P.In == Merged.In && P.Next == Merged.Next;
    if (Joins)
      Merged.Lanes |= P.Lanes;
    return Joins;
  });
  return Merged;
}

void Warp::count(const Step &S, Mask Lanes, Mask Enabled) {
  Counts &Line = countsOf(S);
  Line.WarpInstructions += S.IsCounted;
  if (S.IsCounted)
    Line.ActiveLanes += std::popcount(Lanes);
  if (S.IsDouble)
    Line.DoubleOperations += std::popcount(Enabled);
  Line.Barriers += S.Does == Flow::Barrier && Enabled;
}

/// Runs a path until it ends, waits, or catches up with another. Returns false
/// if it yields.
bool Warp::follow(Path P) {
  select(*P.In);
  const Step *const First = P.In->Code->Steps.data();
  const Step *Stop = First + P.In->Code->Steps.size();
  for (const Path &Other : Paths)
    if (Other.Is == State::Ready && Other.In == P.In)
      Stop = std::min(Stop, Other.Next);

  const bool IsCounting = Of.Lines != nullptr;
  while (P.Next < Stop) {
    const Step &S = *(Running = P.Next++);
    Mask Enabled = P.Lanes;
    if (S.IsGuarded) {
      const Word *Guard = row(S.Guard);
      Mask True = 0;
      forLanes(Enabled,
               [&](unsigned Lane) { True |= Mask(Guard[Lane] & 1) << Lane; });
      Enabled &= S.GuardIsNegated ? ~True : True;
    }
    if (IsCounting)
      count(S, P.Lanes, Enabled);
    if (!Enabled)
      continue;
    if (S.Does == Flow::Next) [[likely]] {
      S.Run(*this, S, Enabled);
      continue;
    }
    if (Enabled != P.Lanes) {
      Paths.push_back({P.In, P.Next, P.Lanes & ~Enabled});
      P.Lanes = Enabled;
      Stop = P.Next;
    }
    if (S.Does != Flow::Jump) {
      transfer(S, Enabled);
      return true;
    }
    P.Next = First + S.Target;
    if (Polls > PollsBeforeYield && P.Next <= &S) {
      Polls = 0;
      P.Is = State::Yielded;
      break;
    }
  }
  Paths.push_back(P);
  return P.Is == State::Ready;
}

void Warp::transfer(const Step &S, Mask Lanes) {
  switch (S.Does) {
  case Flow::JumpTable:
    return jumpThroughTable(S, Lanes);
  case Flow::Call:
    return call(S, Lanes);
  case Flow::Return:
    return returnFromCall(Lanes);
  case Flow::Meet:
    return meet(S, Lanes);
  case Flow::Barrier:
    return waitAtBarrier(S, Lanes);
  default:
    return end(Lanes);
  }
}

void Warp::jumpThroughTable(const Step &S, Mask Lanes) {
  const std::vector<std::uint32_t> &Table = Current->Code->Tables[S.Target];
  forLanes(Lanes, [&](unsigned Lane) {
    const std::uint32_t Choice = row(S.Slots[0])[Lane];
    if (Choice >= Table.size())
      fail(Lane, "a branch has no target " + std::to_string(Choice),
           Result::LaunchFailed);
    Paths.push_back(
        {Current, &Current->Code->Steps[Table[Choice]], laneBit(Lane)});
  });
}

// Waiting

void Warp::meet(const Step &S, Mask Lanes) {
  const Word *Members = row(S.Slots[0]), *Value = row(S.Slots[1]),
             *Other = row(S.Slots[2]), *Segment = row(S.Slots[3]);
  forLanes(Lanes, [&](unsigned Lane) {
    if (!(Members[Lane] & laneBit(Lane)))
      fail(Lane,
           "the mask " + hex(Mask(Members[Lane])) +
               " leaves out the thread's own lane",
           Result::LaunchFailed);
    Arrivals[Lane] = {Purpose(S.Option), Mask(Members[Lane]), Value[Lane],
                      std::uint32_t(Other[Lane]), std::uint32_t(Segment[Lane])};
  });
  Meeting |= Lanes;
  Paths.push_back({Current, &S + 1, Lanes, State::Meeting});
  releaseMeetings();
}

void Warp::releaseMeetings() {
  const Mask Done = completeMeetings(Arrivals, Meeting, Alive);
  Meeting &= ~Done;
  for (std::size_t I = 0, Count = Paths.size(); I < Count; ++I) {
    Path &P = Paths[I];
    if (P.Is != State::Meeting || !(P.Lanes & Done))
      continue;
    const Path Rest{P.In, P.Next, P.Lanes & ~Done, State::Meeting};
    P = {P.In, P.Next, P.Lanes & Done};
    if (Rest.Lanes)
      Paths.push_back(Rest);
  }
}

void Warp::failIfMeeting() {
  for (const Path &P : Paths)
    if (P.Is == State::Meeting) {
      select(*P.In);
      Running = P.Next - 1;
      fail(firstLane(P.Lanes),
           "not all threads reach this barrier: other lanes of the warp wait "
           "for something else",
           Result::LaunchFailed);
    }
}

void Warp::waitAtBarrier(const Step &S, Mask Lanes) {
  const unsigned Number = row(S.Slots[0])[firstLane(Lanes)];
  const bool Waits = BarrierUse(S.Option) != BarrierUse::Arrive;
  Paths.push_back({Current, &S + 1, Lanes,
                   Waits ? State::AtBarrier : State::Ready, Number});
  In.arrive(*this, S, Number, Lanes);
}

void Warp::release(unsigned Barrier, Word Value) {
  for (Path &P : Paths)
    if (P.Is == State::AtBarrier && P.Barrier == Barrier) {
      P.Is = State::Ready;
      forLanes(P.Lanes, [&](unsigned Lane) { Arrivals[Lane].Result = Value; });
    }
}

void Warp::end(Mask Lanes) {
  Alive &= ~Lanes;
  for (Frame *F = Current; F; F = F->Caller)
    leave(*F, Lanes);
  if (Meeting)
    releaseMeetings();
}

// Faults

Position Warp::position(unsigned Lane) const {
  return {placeOf(*Running), Running->PtxLine, In.Index, rankOf(Lane)};
}

void Warp::fail(unsigned Lane, const std::string &Message, Result Error) const {
  throw Fault{position(Lane), Message, Error};
}

} // namespace acc2cuda::simulator
