// Allocating and copying. Pinned memory is managed memory here.

#include "Registry.h"

#include <cstring>

using namespace acc2cuda;
using namespace acc2cuda::cudart;
using cuda::Stream;
using enum Result;

namespace {

enum class Direction : int { HostToHost, ToDevice, ToHost, OnDevice, Inferred };

DevicePtr address(const void *Pointer) {
  return reinterpret_cast<DevicePtr>(Pointer);
}

bool isKnown(Driver Cuda, const void *Pointer) {
  unsigned Type = 0;
  return Cuda.pointerGetAttribute(&Type, cuda::PointerAttribute::MemoryType,
                                  address(Pointer)) == Success;
}

template <class Allocate>
Result allocate(void **Out, std::size_t Bytes, Allocate Take) {
  return perform([&](Driver Cuda) {
    DevicePtr Block = 0;
    const Result Outcome = Bytes ? Take(Cuda, &Block) : Success;
    *Out = reinterpret_cast<void *>(Block);
    return Outcome;
  });
}

Result copy(Driver Cuda, void *To, const void *From, std::size_t Bytes,
            Direction Way, Stream On, bool Waits) {
  const bool ToIsKnown = isKnown(Cuda, To), FromIsKnown = isKnown(Cuda, From);
  // Bit 0 of a direction puts the target on the device, and bit 1 the source.
  if (Way == Direction::Inferred)
    Way = Direction(ToIsKnown + 2 * FromIsKnown);
  if (Way == Direction::HostToHost) {
    const Result Outcome = Cuda.streamSynchronize(On);
    std::memmove(To, From, Bytes);
    return Outcome;
  }
  const Result Outcome =
      Way == Direction::ToDevice
          ? Cuda.memcpyHtoDAsync(address(To), From, Bytes, On)
      : Way == Direction::ToHost
          ? Cuda.memcpyDtoHAsync(To, address(From), Bytes, On)
          : Cuda.memcpyDtoDAsync(address(To), address(From), Bytes, On);
  // Pageable memory is the program's again as soon as the call returns.
  return Outcome == Success && (Waits || !ToIsKnown || !FromIsKnown)
             ? Cuda.streamSynchronize(On)
             : Outcome;
}

/// Calls \p Use with the device's address of a variable.
template <class Action> Result withVariable(const void *Symbol, Action Use) {
  return perform([&](Driver Cuda) {
    DevicePtr Start = 0;
    const Result Outcome = findVariable(Symbol, Start);
    return Outcome == Success ? Use(Cuda, reinterpret_cast<char *>(Start))
                              : Outcome;
  });
}

} // namespace

ACC2CUDA_ENTRY Result cudaMalloc(void **Out, std::size_t Bytes) {
  ACC2CUDA_PASS_ON(cudaMalloc, Out, Bytes)
  return allocate(Out, Bytes, [&](Driver Cuda, DevicePtr *Block) {
    return Cuda.memAlloc(Block, Bytes);
  });
}

ACC2CUDA_ENTRY Result cudaMallocAsync(void **Out, std::size_t Bytes,
                                      Stream On) {
  ACC2CUDA_PASS_ON(cudaMallocAsync, Out, Bytes, On)
  return cudaMalloc(Out, Bytes);
}

ACC2CUDA_ENTRY Result cudaMallocManaged(void **Out, std::size_t Bytes,
                                        unsigned Flags) {
  ACC2CUDA_PASS_ON(cudaMallocManaged, Out, Bytes, Flags)
  return allocate(Out, Bytes, [&](Driver Cuda, DevicePtr *Block) {
    return Cuda.memAllocManaged(Block, Bytes, cuda::MemAttachGlobal);
  });
}

ACC2CUDA_ENTRY Result cudaMallocHost(void **Out, std::size_t Bytes) {
  ACC2CUDA_PASS_ON(cudaMallocHost, Out, Bytes)
  return cudaMallocManaged(Out, Bytes, 0);
}

ACC2CUDA_ENTRY Result cudaHostAlloc(void **Out, std::size_t Bytes,
                                    unsigned Flags) {
  ACC2CUDA_PASS_ON(cudaHostAlloc, Out, Bytes, Flags)
  return cudaMallocManaged(Out, Bytes, 0);
}

ACC2CUDA_ENTRY Result cudaFree(void *Block) {
  ACC2CUDA_PASS_ON(cudaFree, Block)
  return perform([&](Driver Cuda) { return Cuda.memFree(address(Block)); });
}

ACC2CUDA_ENTRY Result cudaFreeAsync(void *Block, Stream On) {
  ACC2CUDA_PASS_ON(cudaFreeAsync, Block, On)
  return cudaFree(Block);
}

ACC2CUDA_ENTRY Result cudaFreeHost(void *Block) {
  ACC2CUDA_PASS_ON(cudaFreeHost, Block)
  return cudaFree(Block);
}

ACC2CUDA_ENTRY Result cudaMemGetInfo(std::size_t *Free, std::size_t *Total) {
  ACC2CUDA_PASS_ON(cudaMemGetInfo, Free, Total)
  return perform([&](Driver Cuda) { return Cuda.memGetInfo(Free, Total); });
}

ACC2CUDA_ENTRY Result cudaMemcpy(void *To, const void *From, std::size_t Bytes,
                                 Direction Way) {
  ACC2CUDA_PASS_ON(cudaMemcpy, To, From, Bytes, Way)
  return perform([&](Driver Cuda) {
    return copy(Cuda, To, From, Bytes, Way, nullptr, /*Waits=*/true);
  });
}

ACC2CUDA_ENTRY Result cudaMemcpyAsync(void *To, const void *From,
                                      std::size_t Bytes, Direction Way,
                                      Stream On) {
  ACC2CUDA_PASS_ON(cudaMemcpyAsync, To, From, Bytes, Way, On)
  return perform([&](Driver Cuda) {
    return copy(Cuda, To, From, Bytes, Way, plain(On), /*Waits=*/false);
  });
}

ACC2CUDA_ENTRY Result cudaMemcpy2D(char *To, std::size_t ToPitch,
                                   const char *From, std::size_t FromPitch,
                                   std::size_t Width, std::size_t Height,
                                   Direction Way) {
  ACC2CUDA_PASS_ON(cudaMemcpy2D, To, ToPitch, From, FromPitch, Width, Height,
                   Way)
  return perform([&](Driver Cuda) {
    Result Outcome =
        Width > ToPitch || Width > FromPitch ? InvalidValue : Success;
    for (std::size_t Row = 0; Row < Height && Outcome == Success; ++Row)
      Outcome = copy(Cuda, To + Row * ToPitch, From + Row * FromPitch, Width,
                     Way, nullptr, /*Waits=*/true);
    return Outcome;
  });
}

ACC2CUDA_ENTRY Result cudaMemsetAsync(void *To, int Value, std::size_t Bytes,
                                      Stream On) {
  ACC2CUDA_PASS_ON(cudaMemsetAsync, To, Value, Bytes, On)
  return perform([&](Driver Cuda) {
    return Cuda.memsetD8Async(address(To), Value, Bytes, plain(On));
  });
}

ACC2CUDA_ENTRY Result cudaMemset(void *To, int Value, std::size_t Bytes) {
  ACC2CUDA_PASS_ON(cudaMemset, To, Value, Bytes)
  const Result Outcome = cudaMemsetAsync(To, Value, Bytes, nullptr);
  // It waits for pinned memory, which is not told apart here.
  return Outcome == Success ? simulator()->streamSynchronize(nullptr) : Outcome;
}

ACC2CUDA_ENTRY Result cudaGetSymbolAddress(void **Out, const void *Symbol) {
  ACC2CUDA_PASS_ON(cudaGetSymbolAddress, Out, Symbol)
  return withVariable(
      Symbol, [&](Driver, char *Start) { return *Out = Start, Success; });
}

ACC2CUDA_ENTRY Result cudaMemcpyToSymbol(const void *Symbol, const void *From,
                                         std::size_t Bytes, std::size_t Offset,
                                         Direction Way) {
  ACC2CUDA_PASS_ON(cudaMemcpyToSymbol, Symbol, From, Bytes, Offset, Way)
  return withVariable(Symbol, [&](Driver Cuda, char *Start) {
    return copy(Cuda, Start + Offset, From, Bytes, Way, nullptr,
                /*Waits=*/true);
  });
}

ACC2CUDA_ENTRY Result cudaMemcpyFromSymbol(void *To, const void *Symbol,
                                           std::size_t Bytes,
                                           std::size_t Offset, Direction Way) {
  ACC2CUDA_PASS_ON(cudaMemcpyFromSymbol, To, Symbol, Bytes, Offset, Way)
  return withVariable(Symbol, [&](Driver Cuda, char *Start) {
    return copy(Cuda, To, Start + Offset, Bytes, Way, nullptr, /*Waits=*/true);
  });
}
