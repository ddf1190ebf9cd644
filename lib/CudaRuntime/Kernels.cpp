// Launching kernels, and asking about them. A kernel's handle is its stub.

#include "Registry.h"
#include "acc2cuda/Runtime/GpuLimits.h"

#include <vector>

using namespace acc2cuda;
using namespace acc2cuda::cudart;
using enum Result;

namespace {

struct Dim3 {
  unsigned X, Y, Z;
};

/// The start of cudaLaunchConfig_t.
struct Configuration {
  Dim3 Grid, Block;
  std::size_t SharedBytes;
  cuda::Stream On;
};

/// cudaFuncAttributes.
struct Attributes {
  std::size_t SharedBytes, ConstantBytes, LocalBytes;
  int MaxThreads, Registers, PtxVersion, BinaryVersion, CacheMode;
  int MostDynamicSharedBytes;
  int Rest[23];
};

/// An argument of `<<<...>>>` may launch a kernel itself.
thread_local std::vector<Configuration> Pending;

template <class Action> Result withKernel(const void *Stub, Action Use) {
  return perform([&](Driver Cuda) {
    cuda::Function Kernel = nullptr;
    const Result Outcome = findKernel(Stub, Kernel);
    return Outcome == Success ? Use(Cuda, Kernel) : Outcome;
  });
}

} // namespace

ACC2CUDA_ENTRY unsigned __cudaPushCallConfiguration(Dim3 Grid, Dim3 Block,
                                                    std::size_t SharedBytes,
                                                    cuda::Stream On) {
  ACC2CUDA_PASS_ON(__cudaPushCallConfiguration, Grid, Block, SharedBytes, On)
  Pending.push_back({Grid, Block, SharedBytes, On});
  return 0;
}

ACC2CUDA_ENTRY Result __cudaPopCallConfiguration(Dim3 *Grid, Dim3 *Block,
                                                 std::size_t *SharedBytes,
                                                 cuda::Stream *On) {
  ACC2CUDA_PASS_ON(__cudaPopCallConfiguration, Grid, Block, SharedBytes, On)
  if (Pending.empty())
    return InvalidValue;
  *Grid = Pending.back().Grid;
  *Block = Pending.back().Block;
  *SharedBytes = Pending.back().SharedBytes;
  *On = Pending.back().On;
  Pending.pop_back();
  return Success;
}

ACC2CUDA_ENTRY Result __cudaGetKernel(const void **Handle, const void *Stub) {
  ACC2CUDA_PASS_ON(__cudaGetKernel, Handle, Stub)
  *Handle = Stub;
  return Success;
}

ACC2CUDA_ENTRY Result cudaLaunchKernelExC(const Configuration *C,
                                          const void *Stub, void **Arguments) {
  ACC2CUDA_PASS_ON(cudaLaunchKernelExC, C, Stub, Arguments)
  return withKernel(Stub, [&](Driver Cuda, cuda::Function Kernel) {
    return Cuda.launchKernel(Kernel, C->Grid.X, C->Grid.Y, C->Grid.Z,
                             C->Block.X, C->Block.Y, C->Block.Z, C->SharedBytes,
                             plain(C->On), Arguments, nullptr);
  });
}

ACC2CUDA_ENTRY Result cudaLaunchKernel(const void *Stub, Dim3 Grid, Dim3 Block,
                                       void **Arguments,
                                       std::size_t SharedBytes,
                                       cuda::Stream On) {
  ACC2CUDA_PASS_ON(cudaLaunchKernel, Stub, Grid, Block, Arguments, SharedBytes,
                   On)
  const Configuration C{Grid, Block, SharedBytes, On};
  return cudaLaunchKernelExC(&C, Stub, Arguments);
}

ACC2CUDA_ENTRY Result __cudaLaunchKernel(const void *Handle, Dim3 Grid,
                                         Dim3 Block, void **Arguments,
                                         std::size_t SharedBytes,
                                         cuda::Stream On) {
  ACC2CUDA_PASS_ON(__cudaLaunchKernel, Handle, Grid, Block, Arguments,
                   SharedBytes, On)
  return cudaLaunchKernel(Handle, Grid, Block, Arguments, SharedBytes, On);
}

ACC2CUDA_ENTRY Result cudaFuncGetAttributes(Attributes *Out, const void *Stub) {
  ACC2CUDA_PASS_ON(cudaFuncGetAttributes, Out, Stub)
  return withKernel(Stub, [&](Driver Cuda, cuda::Function Kernel) {
    const auto Get = [&](cuda::FunctionAttribute Which) {
      int Value = 0;
      Cuda.funcGetAttribute(&Value, Which, Kernel);
      return Value;
    };
    using enum cuda::FunctionAttribute;
    *Out = {.SharedBytes = std::size_t(Get(SharedBytes)),
            .LocalBytes = std::size_t(Get(LocalBytes)),
            .MaxThreads = Get(MaxThreadsPerBlock),
            .Registers = Get(Registers),
            .PtxVersion = Get(PtxVersion),
            .BinaryVersion = Get(PtxVersion),
            .MostDynamicSharedBytes =
                int(gpu::MostSharedBytes) - Get(SharedBytes)};
    return Success;
  });
}

ACC2CUDA_ENTRY Result cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int *Blocks, const void *Stub, int Threads, std::size_t SharedBytes) {
  ACC2CUDA_PASS_ON(cudaOccupancyMaxActiveBlocksPerMultiprocessor, Blocks, Stub,
                   Threads, SharedBytes)
  return withKernel(Stub, [&](Driver Cuda, cuda::Function Kernel) {
    return Cuda.occupancyMaxActiveBlocks(Blocks, Kernel, Threads, SharedBytes);
  });
}

ACC2CUDA_ENTRY Result cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *Blocks, const void *Stub, int Threads, std::size_t SharedBytes,
    unsigned Flags) {
  ACC2CUDA_PASS_ON(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
                   Blocks, Stub, Threads, SharedBytes, Flags)
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(Blocks, Stub, Threads,
                                                       SharedBytes);
}

// These two are about caches and about more shared memory, of which the launch
// itself would complain.

ACC2CUDA_ENTRY Result cudaFuncSetAttribute(const void *Stub, int Which,
                                           int Value) {
  ACC2CUDA_PASS_ON(cudaFuncSetAttribute, Stub, Which, Value)
  return withKernel(Stub, [](Driver, cuda::Function) { return Success; });
}

ACC2CUDA_ENTRY Result cudaFuncSetCacheConfig(const void *Stub, int Preference) {
  ACC2CUDA_PASS_ON(cudaFuncSetCacheConfig, Stub, Preference)
  return withKernel(Stub, [](Driver, cuda::Function) { return Success; });
}
