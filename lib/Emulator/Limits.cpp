#include "Limits.h"
#include "Machine.h"

#include <algorithm>

namespace acc2cuda::emulator {

static std::uint64_t declaredThreads(const KernelNeeds &K) {
  return K.MaxThreads ? std::min<std::uint64_t>(K.MaxThreads, gpu::MostThreads)
                      : gpu::MostThreads;
}

static unsigned threadsThatFit(const KernelNeeds &K) {
  return std::min<unsigned>(gpu::threadsThatFit(std::max(K.Registers, 1U)),
                            Machine::ThreadsPerMultiprocessor);
}

unsigned maxThreadsPerBlock(const KernelNeeds &K) {
  return std::min<unsigned>(declaredThreads(K), threadsThatFit(K));
}

unsigned residentBlocks(const KernelNeeds &K, unsigned Threads,
                        std::uint64_t DynamicSharedBytes) {
  constexpr unsigned MostBlocks = 4;
  if (K.SharedBytes + DynamicSharedBytes > gpu::MostSharedBytes)
    return 0;
  return std::min(threadsThatFit(K) / Threads, MostBlocks);
}

Result checkLimits(const KernelNeeds &K, const Launch &What,
                   std::uint64_t FreeBytes) {
  const std::string Start = "cannot launch " + K.Name + " with ";
  const std::uint64_t Threads = volume(What.Threads);
  const struct {
    const char *What;
    std::uint64_t Value, Least, Most;
  } Limits[] = {
      {"blocks in x", What.Blocks.X, 1, gpu::MostBlocksInX},
      {"blocks in y", What.Blocks.Y, 1, gpu::MostBlocksInYZ},
      {"blocks in z", What.Blocks.Z, 1, gpu::MostBlocksInYZ},
      {"threads in x", What.Threads.X, 1, gpu::MostThreads},
      {"threads in y", What.Threads.Y, 1, gpu::MostThreads},
      {"threads in z", What.Threads.Z, 1, gpu::MostThreadsInZ},
      {"threads in a block", Threads, 1, declaredThreads(K)},
      {"bytes of parameters", K.parameterBytes(), 0, gpu::MostParameterBytes},
      {"bytes of shared memory", K.SharedBytes + What.DynamicSharedBytes, 0,
       gpu::MostSharedBytes},
      {"bytes of local memory", K.LocalBytes, 0, gpu::MostLocalBytes},
  };
  for (const auto &[Unit, Value, Least, Most] : Limits)
    if (Value < Least || Value > Most)
      return refuse(Result::InvalidValue, Start + std::to_string(Value) + " " +
                                              Unit + "; a GPU allows " +
                                              std::to_string(Least) + " to " +
                                              std::to_string(Most));

  if (K.RequiredThreads &&
      coordinates(*K.RequiredThreads) != coordinates(What.Threads))
    return refuse(Result::InvalidValue,
                  Start + "a block of " + coordinates(What.Threads) +
                      "; it requires " + coordinates(*K.RequiredThreads));
  if (Threads > threadsThatFit(K))
    return refuse(Result::LaunchOutOfResources,
                  Start + std::to_string(Threads) + " threads of " +
                      std::to_string(K.Registers) +
                      " registers; a multiprocessor holds " +
                      std::to_string(threadsThatFit(K)) + " of them");
  // The context has already set aside a stack of the limit's size.
  if (K.ReservedLocalBytes > What.StackLimit &&
      (K.ReservedLocalBytes - What.StackLimit) * ResidentThreads > FreeBytes)
    return refuse(Result::OutOfMemory,
                  Start + bytes(K.ReservedLocalBytes) +
                      " of local memory: a GPU sets that aside for each of " +
                      std::to_string(ResidentThreads) +
                      " threads or more, and " + bytes(FreeBytes) +
                      " are free");
  return Result::Success;
}

} // namespace acc2cuda::emulator
