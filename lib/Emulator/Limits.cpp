#include "Limits.h"

#include <algorithm>
#include <span>

namespace acc2cuda::emulator {

unsigned maxThreadsPerBlock(const Kernel &K) {
  constexpr std::uint64_t Most = 1024;
  return K.MaxThreads ? std::min(K.MaxThreads, Most) : Most;
}

std::uint64_t parameterBytes(const Kernel &K) {
  if (K.ParameterCount == 0)
    return 0;
  const Parameter &Last = K.Parameters[K.ParameterCount - 1];
  return Last.Offset + Last.Bytes;
}

Result checkLimits(const Program &Code, const Kernel &K, Dim3 Blocks,
                   Dim3 Threads, std::uint64_t DynamicSharedBytes) {
  std::uint64_t SharedBytes = DynamicSharedBytes;
  for (const std::uint64_t Index : std::span(K.Shared, K.SharedCount))
    SharedBytes += Code.Variables[Index].Bytes;

  const struct {
    const char *What;
    std::uint64_t Value, Least, Most;
  } Limits[] = {
      {"blocks in x", Blocks.X, 1, 0x7fffffff},
      {"blocks in y", Blocks.Y, 1, 65535},
      {"blocks in z", Blocks.Z, 1, 65535},
      {"threads in x", Threads.X, 1, 1024},
      {"threads in y", Threads.Y, 1, 1024},
      {"threads in z", Threads.Z, 1, 64},
      {"threads in a block", std::uint64_t(Threads.X) * Threads.Y * Threads.Z,
       1, maxThreadsPerBlock(K)},
      {"bytes of parameters", parameterBytes(K), 0, 32764},
      {"bytes of shared memory", SharedBytes, 0, 48 << 10},
      {"bytes of local memory", K.LocalBytes, 0, MaxLocalBytes},
  };
  for (const auto &[What, Value, Least, Most] : Limits)
    if (Value < Least || Value > Most)
      return refuse(Result::InvalidValue,
                    std::string("cannot launch ") + K.Name + " with " +
                        std::to_string(Value) + " " + What + "; a GPU allows " +
                        std::to_string(Least) + " to " + std::to_string(Most));
  return Result::Success;
}

} // namespace acc2cuda::emulator
