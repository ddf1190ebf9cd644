// A warp's calls and returns. Arguments and results are copied between the
// frames of caller and callee, in each thread's local memory.

#include "Warp.h"
#include "acc2cuda/Runtime/RoundUp.h"

#include <algorithm>
#include <cstring>

namespace acc2cuda::simulator {

using emulator::hex;

/// What a recursive call takes of the stack, besides its arrays.
constexpr std::int64_t ReturnAddressBytes = 16;

Word Warp::push(unsigned Lane, Word Bytes, Word Alignment) {
  Stack &S = Stacks[Lane];
  const Word Start = roundUp(S.Top, Alignment);
  S.Top = Start + Bytes;
  if (S.Bytes.size() < S.Top)
    S.Bytes.resize(S.Top, char(emulator::Poison));
  return Start;
}

void Warp::checkStackLimit(unsigned Lane, const char *Cause) {
  if (std::int64_t(Stacks[Lane].Top) - Current->UnlimitedBytes >
      std::int64_t(Of.What.StackLimit))
    fail(Lane, emulator::stackOverflow(Cause, Of.What.StackLimit));
}

Frame &Warp::enter(const Function &Callee, const Step *At, Mask Lanes) {
  if (IdleFrames.empty())
    IdleFrames.push_back(&Frames.emplace_back());
  Frame &F = *IdleFrames.back();
  IdleFrames.pop_back();
  F.Code = &Callee;
  F.Caller = Current;
  F.CalledAt = At;
  F.Depth = Current ? Current->Depth + 1 : 0;
  F.Place = Current ? placeOf(*At) : 0;
  F.Inside = Lanes;
  if (F.Registers.size() < Callee.SlotCount) {
    Row Poisoned;
    Poisoned.fill(emulator::Poison * (~Word() / 0xff));
    F.Registers.resize(Callee.SlotCount, Poisoned);
  }

  // ptxas sets aside enough for all calls but recursive ones.
  const Frame *Same = Current;
  while (Same && Same->Code != &Callee)
    Same = Same->Caller;
  F.UnlimitedBytes = (Current ? Current->UnlimitedBytes : FirstLocalAddress) +
                     Callee.FrameBytes -
                     (Same ? Callee.LocalBytes + ReturnAddressBytes : 0);
  if (Current || Callee.FrameBytes)
    forLanes(Lanes, [&](unsigned Lane) {
      F.TopBefore[Lane] = Stacks[Lane].Top;
      F.Registers[FrameBase.Index][Lane] =
          push(Lane, Callee.FrameBytes, Callee.FrameAlignment);
    });
  select(F);
  if (Same)
    forLanes(Lanes, [&](unsigned Lane) { checkStackLimit(Lane, "recursion"); });
  return F;
}

void Warp::leave(Frame &F, Mask Lanes) {
  F.Inside &= ~Lanes;
  if (!F.Inside)
    IdleFrames.push_back(&F);
}

static bool haveSameSizes(const std::vector<FramePart> &A,
                          const std::vector<FramePart> &B) {
  return std::ranges::equal(A, B, {}, &FramePart::Bytes, &FramePart::Bytes);
}

static void copyParts(Stack &Memory, unsigned Lane, const Frame &To,
                      const std::vector<FramePart> &ToParts, const Frame &From,
                      const std::vector<FramePart> &FromParts) {
  char *ToBase = Memory.at(To.Registers[FrameBase.Index][Lane]);
  const char *FromBase = Memory.at(From.Registers[FrameBase.Index][Lane]);
  for (std::size_t I = 0; I < ToParts.size(); ++I)
    std::memcpy(ToBase + ToParts[I].Offset, FromBase + FromParts[I].Offset,
                ToParts[I].Bytes);
}

void Warp::call(const Step &S, Mask Lanes) {
  Frame &Caller = *Current;
  const Call &Site = Caller.Code->Calls[S.Target];
  while (Lanes) {
    select(Caller);
    const unsigned First = firstLane(Lanes);
    const Function *Callee = Site.Callee;
    Mask Together = Lanes;
    if (!Callee) {
      const Word *Pointers = row(S.Slots[0]);
      Callee = Of.Code.functionAt(Pointers[First]);
      if (!Callee || !Callee->IsDecoded || Callee->Syntax->IsKernel)
        fail(First, "call of " + hex(Pointers[First]) +
                        ", which is no device function");
      forLanes(Lanes, [&](unsigned Lane) {
        if (Pointers[Lane] != Pointers[First])
          Together &= ~laneBit(Lane);
      });
    }
    if (!haveSameSizes(Site.Arguments, Callee->Parameters) ||
        !(Site.Results.empty() || haveSameSizes(Site.Results, Callee->Results)))
      fail(First,
           "the call does not fit the type of '" +
               plainName(Callee->Syntax->Name) + "'",
           Result::LaunchFailed);
    if (Callee->System)
      callSystem(S, *Callee, Together);
    else
      callFunction(S, *Callee, Together);
    Lanes &= ~Together;
  }
}

void Warp::callFunction(const Step &S, const Function &Callee, Mask Lanes) {
  const Frame &Caller = *Current;
  Frame &F = enter(Callee, &S, Lanes);
  if (!Callee.Parameters.empty())
    forLanes(Lanes, [&](unsigned Lane) {
      copyParts(Stacks[Lane], Lane, F, Callee.Parameters, Caller,
                Caller.Code->Calls[S.Target].Arguments);
    });
  Paths.push_back({&F, Callee.Steps.data(), Lanes});
}

void Warp::callSystem(const Step &S, const Function &Callee, Mask Lanes) {
  const Call &Site = Current->Code->Calls[S.Target];
  forLanes(Lanes, [&](unsigned Lane) {
    char *Base = Stacks[Lane].at(row(FrameBase)[Lane]);
    std::array<Word, 5> Arguments{};
    for (std::size_t I = 0; I < Site.Arguments.size(); ++I)
      std::memcpy(&Arguments[I], Base + Site.Arguments[I].Offset,
                  Site.Arguments[I].Bytes);
    const Word Value = Callee.System(*this, Lane, Arguments);
    for (const FramePart &Part : Site.Results)
      std::memcpy(Base + Part.Offset, &Value, Part.Bytes);
  });
  Paths.push_back({Current, &S + 1, Lanes});
}

void Warp::returnFromCall(Mask Lanes) {
  Frame &F = *Current;
  if (!F.Caller)
    return end(Lanes);
  const Call &Site = F.Caller->Code->Calls[F.CalledAt->Target];
  forLanes(Lanes, [&](unsigned Lane) {
    if (!Site.Results.empty())
      copyParts(Stacks[Lane], Lane, *F.Caller, Site.Results, F,
                F.Code->Results);
    Stacks[Lane].Top = F.TopBefore[Lane];
  });
  Paths.push_back({F.Caller, F.CalledAt + 1, Lanes});
  leave(F, Lanes);
}

} // namespace acc2cuda::simulator
