// The part of the CUDA driver API that the runtime uses, as one table. It is
// filled from libcuda.so.1 or by the emulator. Types, values and rules are
// those of cuda.h, which is not included so that we build with no toolkit.

#ifndef ACC2CUDA_RUNTIME_DRIVERTABLE_H
#define ACC2CUDA_RUNTIME_DRIVERTABLE_H

#include <cstddef>

namespace acc2cuda::cuda {

using Device = int;
using DevicePtr = unsigned long long;
using Context = struct OpaqueContext *;
using Module = struct OpaqueModule *;
using Function = struct OpaqueFunction *;
/// Null is the legacy default stream. It waits for all streams of its context
/// that were made without StreamNonBlocking, and they wait for it.
using Stream = struct OpaqueStream *;
using Event = struct OpaqueEvent *;

enum class Result : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NotInitialized = 3,
  Deinitialized = 4,
  InvalidDevice = 101,
  InvalidImage = 200,
  InvalidContext = 201,
  NoBinaryForGpu = 209,
  PeerAccessUnsupported = 217,
  InvalidPtx = 218,
  UnsupportedPtxVersion = 222,
  InvalidHandle = 400,
  NotFound = 500,
  NotReady = 600,
  IllegalAddress = 700,
  LaunchOutOfResources = 701,
  LaunchTimeout = 702,
  PeerAccessAlreadyEnabled = 704,
  Assert = 710,
  HardwareStackError = 714,
  LaunchFailed = 719,
  NotPermitted = 800,
};

enum class DeviceAttribute : int {
  MaxThreadsPerBlock = 1,
  MaxBlockDimX = 2,
  MaxBlockDimY = 3,
  MaxBlockDimZ = 4,
  MaxGridDimX = 5,
  MaxGridDimY = 6,
  MaxGridDimZ = 7,
  MaxSharedMemoryPerBlock = 8,
  WarpSize = 10,
  MaxPitch = 11,
  MultiprocessorCount = 16,
  MaxThreadsPerMultiprocessor = 39,
  ComputeCapabilityMajor = 75,
  ComputeCapabilityMinor = 76,
  MaxSharedMemoryPerBlockOptin = 97,
};

enum class Limit : int { StackSize = 0, MallocHeapSize = 2 };

enum class FunctionAttribute : int {
  MaxThreadsPerBlock = 0,
  SharedBytes = 1,
  LocalBytes = 3,
  Registers = 4,
  PtxVersion = 5,
};

/// Host is pinned memory, or in a Copy2D any of the host's; Device is also
/// managed memory.
enum class MemoryType : unsigned { Host = 1, Device = 2 };

/// An address of pageable memory has no MemoryType, and gives InvalidValue.
enum class PointerAttribute : int { MemoryType = 2 };

constexpr unsigned StreamDefault = 0;
constexpr unsigned StreamNonBlocking = 1;
constexpr unsigned EventDefault = 0;
constexpr unsigned EventDisableTiming = 2;
constexpr unsigned MemAttachGlobal = 1;
constexpr unsigned MemHostAllocPortable = 1;

/// Runs on a thread of the driver's, and must not call the driver.
using HostFunction = void (*)(void *Data);

/// `Height` rows of `Width` bytes.
struct Copy2D {
  struct End {
    std::size_t X = 0, Y = 0;
    MemoryType Type{};
    void *Host = nullptr;
    DevicePtr Device = 0;
    void *Array = nullptr;
    std::size_t Pitch = 0;
  };
  End From, To;
  std::size_t Width, Height;
};

/// X(member, the symbol that has this prototype, parameters)
// clang-format off
#define ACC2CUDA_DRIVER_FUNCTIONS(X)                                           \
  X(init, cuInit, (unsigned Flags))                                            \
  X(driverGetVersion, cuDriverGetVersion, (int *Version))                      \
  X(getErrorString, cuGetErrorString, (Result Error, const char **Text))       \
  X(deviceGetCount, cuDeviceGetCount, (int *Count))                            \
  X(deviceGet, cuDeviceGet, (Device *Out, int Ordinal))                        \
  X(deviceGetName, cuDeviceGetName, (char *Name, int Length, Device Dev))      \
  X(deviceGetAttribute, cuDeviceGetAttribute,                                  \
    (int *Value, DeviceAttribute Attribute, Device Dev))                       \
  X(primaryCtxRetain, cuDevicePrimaryCtxRetain, (Context *Out, Device Dev))    \
  X(primaryCtxRelease, cuDevicePrimaryCtxRelease_v2, (Device Dev))             \
  X(ctxSetCurrent, cuCtxSetCurrent, (Context Ctx))                             \
  X(ctxGetCurrent, cuCtxGetCurrent, (Context *Out))                            \
  X(ctxSynchronize, cuCtxSynchronize, ())                                      \
  X(ctxSetLimit, cuCtxSetLimit, (Limit Which, std::size_t Value))              \
  X(moduleLoadData, cuModuleLoadData, (Module *Out, const void *Image))        \
  X(moduleUnload, cuModuleUnload, (Module Mod))                                \
  X(moduleGetFunction, cuModuleGetFunction,                                    \
    (Function *Out, Module Mod, const char *Name))                             \
  X(moduleGetGlobal, cuModuleGetGlobal_v2,                                     \
    (DevicePtr *Out, std::size_t *Bytes, Module Mod, const char *Name))        \
  X(funcGetAttribute, cuFuncGetAttribute,                                      \
    (int *Value, FunctionAttribute Attribute, Function Func))                  \
  X(occupancyMaxActiveBlocks, cuOccupancyMaxActiveBlocksPerMultiprocessor,     \
    (int *Blocks, Function Func, int BlockSize, std::size_t SharedBytes))      \
  X(launchKernel, cuLaunchKernel,                                              \
    (Function Func, unsigned GridX, unsigned GridY, unsigned GridZ,            \
     unsigned BlockX, unsigned BlockY, unsigned BlockZ, unsigned SharedBytes,  \
     Stream On, void **Parameters, void **Extra))                              \
  X(memGetInfo, cuMemGetInfo_v2, (std::size_t *Free, std::size_t *Total))      \
  X(memAlloc, cuMemAlloc_v2, (DevicePtr *Out, std::size_t Bytes))              \
  X(memAllocManaged, cuMemAllocManaged,                                        \
    (DevicePtr *Out, std::size_t Bytes, unsigned Flags))                       \
  X(memFree, cuMemFree_v2, (DevicePtr Address))                                \
  X(pointerGetAttribute, cuPointerGetAttribute,                                \
    (void *Value, PointerAttribute Attribute, DevicePtr Address))              \
  X(memcpyHtoDAsync, cuMemcpyHtoDAsync_v2,                                     \
    (DevicePtr To, const void *From, std::size_t Bytes, Stream On))            \
  X(memcpyDtoHAsync, cuMemcpyDtoHAsync_v2,                                     \
    (void *To, DevicePtr From, std::size_t Bytes, Stream On))                  \
  X(memcpyDtoDAsync, cuMemcpyDtoDAsync_v2,                                     \
    (DevicePtr To, DevicePtr From, std::size_t Bytes, Stream On))              \
  X(memcpyPeerAsync, cuMemcpyPeerAsync,                                        \
    (DevicePtr To, Context ToCtx, DevicePtr From, Context FromCtx,             \
     std::size_t Bytes, Stream On))                                            \
  X(memsetD8Async, cuMemsetD8Async,                                            \
    (DevicePtr To, unsigned char Value, std::size_t Bytes, Stream On))         \
  X(streamCreate, cuStreamCreate, (Stream *Out, unsigned Flags))               \
  X(streamDestroy, cuStreamDestroy_v2, (Stream Which))                         \
  X(streamQuery, cuStreamQuery, (Stream Which))                                \
  X(streamSynchronize, cuStreamSynchronize, (Stream Which))                    \
  X(streamWaitEvent, cuStreamWaitEvent,                                        \
    (Stream Waiter, Event For, unsigned Flags))                                \
  X(eventCreate, cuEventCreate, (Event *Out, unsigned Flags))                  \
  X(eventDestroy, cuEventDestroy_v2, (Event Which))                            \
  X(eventRecord, cuEventRecord, (Event Which, Stream On))                      \
  X(eventSynchronize, cuEventSynchronize, (Event Which))                       \
  X(memHostAlloc, cuMemHostAlloc,                                              \
    (void **Out, std::size_t Bytes, unsigned Flags))                           \
  X(memFreeHost, cuMemFreeHost, (void *Block))                                 \
  X(memcpy2DAsync, cuMemcpy2DAsync_v2, (const Copy2D *What, Stream On))        \
  X(launchHostFunc, cuLaunchHostFunc,                                          \
    (Stream On, HostFunction Run, void *Data))                                 \
  X(deviceCanAccessPeer, cuDeviceCanAccessPeer,                                \
    (int *Can, Device Dev, Device Peer))                                       \
  X(ctxEnablePeerAccess, cuCtxEnablePeerAccess, (Context Peer, unsigned Flags))
// clang-format on

struct DriverTable {
#define ACC2CUDA_MEMBER(Member, Symbol, Parameters) Result(*Member) Parameters;
  ACC2CUDA_DRIVER_FUNCTIONS(ACC2CUDA_MEMBER)
#undef ACC2CUDA_MEMBER
};

/// Defined in lib/Emulator. Its moduleLoadData is given the bytes of an
/// image::PartKind::Emulated part, whose length is image::sizeOfPart.
const DriverTable &emulatorTable();
/// The same device, whose moduleLoadData is given a whole image and runs its
/// PTX. A process uses one table or the other.
const DriverTable &simulatorTable();

} // namespace acc2cuda::cuda

#endif
