#include "History.h"

#include <algorithm>
#include <bit>

namespace acc2cuda::emulator {

std::span<Cell> History::cells(std::uint64_t Offset, std::uint64_t Bytes,
                               std::uint64_t RegionBytes) {
  const unsigned Bits =
      std::min<unsigned>(CellBits, std::countr_zero(Offset | Bytes));
  if (Cells.empty() || Bits < CellBits) {
    std::vector<Cell> Finer((RegionBytes >> Bits) + 1);
    if (!Cells.empty())
      for (std::size_t I = 0; I < Finer.size(); ++I)
        Finer[I] = Cells[I >> (CellBits - Bits)];
    Cells = std::move(Finer);
    CellBits = Bits;
  }
  return std::span(Cells).subspan(Offset >> Bits, Bytes >> Bits);
}

void History::noteCopy(std::uint64_t Offset, std::uint64_t Bytes) {
  std::uint64_t End = Offset + Bytes;
  auto Next = Copied.upper_bound(End);
  while (Next != Copied.begin() && std::prev(Next)->second >= Offset) {
    --Next;
    Offset = std::min(Offset, Next->first);
    End = std::max(End, Next->second);
    Next = Copied.erase(Next);
  }
  Copied.emplace_hint(Next, Offset, End);
}

bool History::wasCopied(std::uint64_t Offset) const {
  const auto After = Copied.upper_bound(Offset);
  return After != Copied.begin() && Offset < std::prev(After)->second;
}

} // namespace acc2cuda::emulator
