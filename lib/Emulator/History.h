// What the race check remembers about one region of memory.

#ifndef ACC2CUDA_LIB_EMULATOR_HISTORY_H
#define ACC2CUDA_LIB_EMULATOR_HISTORY_H

#include "acc2cuda/Emulator/Program.h"

#include <array>
#include <map>
#include <span>
#include <vector>

namespace acc2cuda::emulator {

struct PastAccess {
  /// Null if there was none. Valid only during the launch that made it.
  const Site *At = nullptr;
  /// Advances with each block and barrier; 0 is before all launches.
  std::uint64_t Time : 54 = 0;
  std::uint64_t Thread : 10 = 0;
};

/// Bytes that have always been accessed together. The second of each pair is
/// for an access that is concurrent with the first.
struct Cell {
  std::array<PastAccess, 2> Writes, Reads;
};

class History {
public:
  /// The cells that make up exactly these bytes of a region.
  std::span<Cell> cells(std::uint64_t Offset, std::uint64_t Bytes,
                        std::uint64_t RegionBytes);

  /// Records that a copy or a memset of the driver's wrote these bytes.
  void noteCopy(std::uint64_t Offset, std::uint64_t Bytes);
  [[nodiscard]] bool wasCopied(std::uint64_t Offset) const;

private:
  /// Cells start large and are split when a smaller access comes.
  unsigned CellBits = 3;
  std::vector<Cell> Cells;
  /// Disjoint ranges, from start to end.
  std::map<std::uint64_t, std::uint64_t> Copied;
};

} // namespace acc2cuda::emulator

#endif
