#include "RaceCheck.h"

#include <algorithm>

namespace acc2cuda::emulator {

void RaceCheck::startBlock() {
  BlockStart = ++Now;
  Fenced = false;
}

bool RaceCheck::precedes(const PastAccess &Past, const Region &In,
                         unsigned Thread) const {
  if (!isOfThisBlock(Past))
    return Past.Time < LaunchStart || Fenced || In.Kind == RegionKind::Shared;
  const unsigned Warp = Thread / 32;
  return Past.Thread == Thread || Past.Time < BlockBarrier ||
         (Past.Thread / 32U == Warp && Past.Time < WarpBarrier[Warp]);
}

bool RaceCheck::isUnwritten(Region &In, std::uintptr_t Address,
                            std::uint64_t Bytes) const {
  // The host writes managed memory unseen, and variables have initial values.
  const bool IsShared = In.Kind == RegionKind::Shared;
  if (!IsShared && In.Kind != RegionKind::Allocation &&
      In.Kind != RegionKind::Heap)
    return false;
  // Kernels built without the check leave no history, but do change the bytes.
  const std::span Data(In.data(Address), Bytes);
  if (!std::ranges::all_of(Data, [](char Byte) { return Byte == Poison; }))
    return false;
  const std::uint64_t Offset = Address - In.Start;
  return !In.Accesses.wasCopied(Offset) &&
         std::ranges::none_of(
             In.Accesses.cells(Offset, Bytes, In.Bytes), [&](const Cell &C) {
               const PastAccess &Write = C.Writes[0];
               return IsShared ? isOfThisBlock(Write) : Write.At != nullptr;
             });
}

const PastAccess *RaceCheck::access(Region &In, std::uintptr_t Address,
                                    std::uint64_t Bytes, const Site &At,
                                    unsigned Thread) const {
  const auto FindRace =
      [&](const std::array<PastAccess, 2> &Pair) -> const PastAccess * {
    for (const PastAccess &Past : Pair)
      if (!precedes(Past, In, Thread) && !(Past.At->Flags & At.Flags & Atomic))
        return &Past;
    return nullptr;
  };
  for (Cell &C : In.Accesses.cells(Address - In.Start, Bytes, In.Bytes)) {
    if (const PastAccess *Write = FindRace(C.Writes))
      return Write;
    if (At.Flags & Writes)
      if (const PastAccess *Read = FindRace(C.Reads))
        return Read;
    std::array<PastAccess, 2> &Pair = At.Flags & Writes ? C.Writes : C.Reads;
    Pair[precedes(Pair[0], In, Thread) ? 0 : 1] = {&At, Now, Thread};
  }
  return nullptr;
}

} // namespace acc2cuda::emulator
