// Finds conflicting accesses that nothing orders, and reads of unwritten
// memory, within one launch.
//
// A barrier orders the threads that take part in it. A block that has executed
// `__threadfence` is trusted to have synchronised with the blocks before it.

#ifndef ACC2CUDA_LIB_EMULATOR_COMPILED_RACECHECK_H
#define ACC2CUDA_LIB_EMULATOR_COMPILED_RACECHECK_H

#include "Memory.h"

namespace acc2cuda::emulator {

class RaceCheck {
public:
  RaceCheck() : LaunchStart(++Now) {}

  void startBlock();
  void blockBarrier() { BlockBarrier = ++Now; }
  void warpBarrier(unsigned Warp) { WarpBarrier[Warp] = ++Now; }
  void fence() { Fenced = true; }

  /// Whether nothing has written any of these bytes.
  bool isUnwritten(Region &In, std::uintptr_t Address,
                   std::uint64_t Bytes) const;
  /// Records an access. Returns an earlier one that it races with, or null.
  const PastAccess *access(Region &In, std::uintptr_t Address,
                           std::uint64_t Bytes, const Site &At,
                           unsigned Thread) const;
  [[nodiscard]] bool isOfThisBlock(const PastAccess &Past) const {
    return Past.Time >= BlockStart;
  }

private:
  [[nodiscard]] bool precedes(const PastAccess &Past, const Region &In,
                              unsigned Thread) const;

  /// Goes on from one launch to the next, as the regions' histories do.
  static inline std::uint64_t Now = 0;
  std::uint64_t LaunchStart, BlockStart = 0, BlockBarrier = 0;
  std::array<std::uint64_t, 32> WarpBarrier{};
  bool Fenced = false;
};

} // namespace acc2cuda::emulator

#endif
