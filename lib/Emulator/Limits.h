// The launches that a GPU refuses.

#ifndef ACC2CUDA_LIB_EMULATOR_LIMITS_H
#define ACC2CUDA_LIB_EMULATOR_LIMITS_H

#include "Module.h"
#include "acc2cuda/Runtime/GpuLimits.h"

namespace acc2cuda::emulator {

/// The threads that share the heap, and that each have a stack set aside. A
/// Tesla T4 has this many, and an H100 over six times as many.
constexpr std::uint64_t ResidentThreads = 40 * 1024;

unsigned maxThreadsPerBlock(const KernelNeeds &K);
/// How many such blocks a multiprocessor holds.
unsigned residentBlocks(const KernelNeeds &K, unsigned Threads,
                        std::uint64_t DynamicSharedBytes);
/// Prints the limit that a launch breaks, if it does. \p FreeBytes is the
/// memory that the device has left.
Result checkLimits(const KernelNeeds &K, const Launch &What,
                   std::uint64_t FreeBytes);

} // namespace acc2cuda::emulator

#endif
