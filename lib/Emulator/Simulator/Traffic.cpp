#include "Traffic.h"

#include <algorithm>
#include <span>
#include <utility>

namespace acc2cuda::simulator {
namespace {

constexpr Word SectorBytes = 32;
constexpr unsigned Banks = 32, BankBytes = 4;

/// The distinct addresses of \p Lanes, in order.
std::span<Word> distinct(const Row &Addresses, Mask Lanes, Row &Storage) {
  auto *End = Storage.begin();
  forLanes(Lanes, [&](unsigned Lane) { *End++ = Addresses[Lane]; });
  if (!std::is_sorted(Storage.begin(), End))
    std::sort(Storage.begin(), End);
  return {Storage.begin(), std::unique(Storage.begin(), End)};
}

/// An access is aligned to its size, so it lies in one sector.
void countGlobal(GlobalTraffic &Into, Word Bytes, Mask Lanes,
                 const Row &Addresses) {
  Row Storage;
  const std::span<Word> Sorted = distinct(Addresses, Lanes, Storage);
  ++Into.Requests;
  Into.LeastSectors += (Sorted.size() * Bytes + SectorBytes - 1) / SectorBytes;
  ++Into.Sectors;
  for (std::size_t I = 1; I < Sorted.size(); ++I)
    Into.Sectors += Sorted[I] / SectorBytes != Sorted[I - 1] / SectorBytes;
}

/// A wavefront brings one word from each bank, to any number of lanes.
unsigned wavefronts(Mask Lanes, const Row &Addresses) {
  Row Storage;
  std::array<unsigned, Banks> Words{};
  unsigned Most = 0;
  Word Last = ~Word();
  // Wide accesses are aligned, so they conflict if their first words do.
  for (const Word Address : distinct(Addresses, Lanes, Storage))
    if (const Word Index = Address / BankBytes;
        std::exchange(Last, Index) != Index)
      Most = std::max(Most, ++Words[Index % Banks]);
  return Most;
}

/// Accesses of 8 bytes are served by halves of the warp, and of 16 by quarters.
void countShared(Counts &Into, Word Bytes, Mask Lanes, const Row &Addresses) {
  const unsigned Together = WarpSize / std::max<Word>(Bytes / BankBytes, 1);
  ++Into.SharedRequests;
  for (unsigned First = 0; First < WarpSize; First += Together)
    if (const Mask Part = Lanes & AllLanes >> (WarpSize - Together) << First) {
      const unsigned Needed = wavefronts(Part, Addresses);
      Into.SharedWavefronts += Needed;
      Into.BankConflicts += Needed - 1;
    }
}

void countIn(Space In, Counts &Into, Word Bytes, Use How, Mask Lanes,
             const Row &Addresses) {
  const unsigned Threads = std::popcount(Lanes);
  if (In == Space::Global && How == Use::Update)
    Into.GlobalAtomics += Threads;
  else if (In == Space::Global)
    countGlobal(How == Use::Read ? Into.Loads : Into.Stores, Bytes, Lanes,
                Addresses);
  else if (In == Space::Shared && How == Use::Update)
    Into.SharedAtomics += Threads;
  else if (In == Space::Shared)
    countShared(Into, Bytes, Lanes, Addresses);
  else if (In == Space::Local)
    (How == Use::Read ? Into.LocalLoadBytes : Into.LocalStoreBytes) +=
        Threads * Bytes;
}

} // namespace

void countTraffic(Counts &Into, const Access &A, Use How, Mask Lanes,
                  const Row &Addresses) {
  if (A.In != Space::Generic)
    return countIn(A.In, Into, A.Bytes, How, Lanes, Addresses);
  while (Lanes) {
    const Space In = spaceOf(Addresses[firstLane(Lanes)]);
    Mask There = 0;
    forLanes(Lanes, [&](unsigned Lane) {
      There |= Mask(spaceOf(Addresses[Lane]) == In) << Lane;
    });
    countIn(In, Into, A.Bytes, How, There, Addresses);
    Lanes &= ~There;
  }
}

} // namespace acc2cuda::simulator
