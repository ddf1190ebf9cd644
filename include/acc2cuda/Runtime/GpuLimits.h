// What every GPU that we compile for allows. The compiler plans within these,
// and the emulator and the simulator refuse what is beyond them.

#ifndef ACC2CUDA_RUNTIME_GPULIMITS_H
#define ACC2CUDA_RUNTIME_GPULIMITS_H

#include <algorithm>
#include <cstdint>

namespace acc2cuda::gpu {

constexpr int WarpSize = 32;
constexpr long long MostThreads = 1024;
constexpr long long MostThreadsInZ = 64;
constexpr long long MostBlocksInX = (1LL << 31) - 1;
constexpr long long MostBlocksInYZ = 65535;

constexpr std::uint64_t MostParameterBytes = 32764;
constexpr std::uint64_t MostSharedBytes = 48 << 10;
constexpr std::uint64_t MostLocalBytes = 512 << 10;

// A multiprocessor has four partitions. Each warp lives in one, and takes its
// registers in units of eight for each thread.
constexpr unsigned Partitions = 4, RegistersPerPartition = 16384;
constexpr unsigned RegisterUnit = 8, MostRegisters = 255;

/// How many threads with this many registers a multiprocessor holds.
constexpr unsigned threadsThatFit(unsigned Registers) {
  const unsigned Taken =
      (Registers + RegisterUnit - 1) / RegisterUnit * RegisterUnit;
  return RegistersPerPartition / (Taken * WarpSize) * Partitions * WarpSize;
}

/// How many registers each thread of such a block can have.
constexpr unsigned registersThatFit(unsigned Threads) {
  const unsigned Warps =
      (Threads + Partitions * WarpSize - 1) / (Partitions * WarpSize);
  return std::min(RegistersPerPartition / (Warps * WarpSize) / RegisterUnit *
                      RegisterUnit,
                  MostRegisters);
}

} // namespace acc2cuda::gpu

#endif
