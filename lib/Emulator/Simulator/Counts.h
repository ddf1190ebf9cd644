// What the simulator counts, for each line of a kernel.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_COUNTS_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_COUNTS_H

#include <compare>
#include <cstdint>
#include <string>

namespace acc2cuda::simulator {

/// X(member, its name in a profile). docs/simulator.md defines them.
#define ACC2CUDA_COUNTS(X)                                                     \
  X(WarpInstructions, "warp_instructions")                                     \
  X(ActiveLanes, "active_lanes")                                               \
  X(Loads.Requests, "global_load_requests")                                    \
  X(Loads.Sectors, "global_load_sectors")                                      \
  X(Loads.LeastSectors, "global_load_least_sectors")                           \
  X(Stores.Requests, "global_store_requests")                                  \
  X(Stores.Sectors, "global_store_sectors")                                    \
  X(Stores.LeastSectors, "global_store_least_sectors")                         \
  X(GlobalAtomics, "global_atomics")                                           \
  X(SharedRequests, "shared_requests")                                         \
  X(SharedWavefronts, "shared_wavefronts")                                     \
  X(BankConflicts, "shared_bank_conflicts")                                    \
  X(SharedAtomics, "shared_atomics")                                           \
  X(LocalLoadBytes, "local_load_bytes")                                        \
  X(LocalStoreBytes, "local_store_bytes")                                      \
  X(Barriers, "barriers")                                                      \
  X(DoubleOperations, "double_operations")

struct GlobalTraffic {
  std::uint64_t Requests = 0, Sectors = 0, LeastSectors = 0;
};

struct Counts {
  std::uint64_t WarpInstructions = 0, ActiveLanes = 0;
  GlobalTraffic Loads, Stores;
  std::uint64_t GlobalAtomics = 0;
  std::uint64_t SharedRequests = 0, SharedWavefronts = 0, BankConflicts = 0,
                SharedAtomics = 0;
  std::uint64_t LocalLoadBytes = 0, LocalStoreBytes = 0;
  std::uint64_t Barriers = 0, DoubleOperations = 0;

  Counts &operator+=(const Counts &More) {
#define ACC2CUDA_ADD(Member, Name) Member += More.Member;
    ACC2CUDA_COUNTS(ACC2CUDA_ADD)
#undef ACC2CUDA_ADD
    return *this;
  }
};

/// Empty for code whose PTX gives no line.
struct SourceLine {
  std::string File;
  unsigned Line = 0;

  auto operator<=>(const SourceLine &) const = default;
  [[nodiscard]] std::string str() const {
    return File + ":" + std::to_string(Line);
  }
};

} // namespace acc2cuda::simulator

#endif
