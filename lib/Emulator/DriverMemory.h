// The driver's functions for memory and copies. Driver.cpp holds the lock and
// finds the context for them.

#ifndef ACC2CUDA_LIB_EMULATOR_DRIVERMEMORY_H
#define ACC2CUDA_LIB_EMULATOR_DRIVERMEMORY_H

#include "Driver.h"

namespace acc2cuda::emulator {

Result memGetInfo(Context &C, std::size_t *Free, std::size_t *Total);
Result memAlloc(Context &C, DevicePtr *Out, std::size_t Bytes);
Result memAllocManaged(Context &C, DevicePtr *Out, std::size_t Bytes,
                       unsigned Flags);
Result memHostAlloc(Context &C, void **Out, std::size_t Bytes, unsigned Flags);
Result memFree(Context &C, DevicePtr Address);
Result memFreeHost(Context &C, void *Block);
Result pointerGetAttribute(Machine &M, void *Value,
                           cuda::PointerAttribute Attribute, DevicePtr Address);

Result deviceCanAccessPeer(Machine &M, int *Can, cuda::Device Which,
                           cuda::Device Peer);
Result ctxEnablePeerAccess(Context &C, cuda::Context Peer, unsigned Flags);

Result memcpyHtoDAsync(Context &C, DevicePtr To, const void *From,
                       std::size_t Bytes, cuda::Stream On);
Result memcpyDtoHAsync(Context &C, void *To, DevicePtr From, std::size_t Bytes,
                       cuda::Stream On);
Result memcpyDtoDAsync(Context &C, DevicePtr To, DevicePtr From,
                       std::size_t Bytes, cuda::Stream On);
Result memcpyPeerAsync(Context &C, DevicePtr To, cuda::Context ToContext,
                       DevicePtr From, cuda::Context FromContext,
                       std::size_t Bytes, cuda::Stream On);
Result memcpy2DAsync(Context &C, const cuda::Copy2D *What, cuda::Stream On);
Result memsetD8Async(Context &C, DevicePtr To, unsigned char Value,
                     std::size_t Bytes, cuda::Stream On);

} // namespace acc2cuda::emulator

#endif
