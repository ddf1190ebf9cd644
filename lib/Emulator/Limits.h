// The launches that a GPU refuses.

#ifndef ACC2CUDA_LIB_EMULATOR_LIMITS_H
#define ACC2CUDA_LIB_EMULATOR_LIMITS_H

#include "Report.h"

namespace acc2cuda::emulator {

constexpr std::uint64_t MaxLocalBytes = 512 << 10;

unsigned maxThreadsPerBlock(const Kernel &K);
std::uint64_t parameterBytes(const Kernel &K);
/// Prints the limit that a launch breaks, if it does.
Result checkLimits(const Program &Code, const Kernel &K, Dim3 Blocks,
                   Dim3 Threads, std::uint64_t DynamicSharedBytes);

} // namespace acc2cuda::emulator

#endif
