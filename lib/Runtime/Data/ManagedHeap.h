// The heap of -gpu=managed, which host and devices share.

#ifndef ACC2CUDA_RUNTIME_DATA_MANAGEDHEAP_H
#define ACC2CUDA_RUNTIME_DATA_MANAGEDHEAP_H

#include "Device/Driver.h"

#include <atomic>

namespace acc2cuda::runtime {

extern std::atomic<bool> ManagedHeapInUse;
bool isInManagedSlab(HostPtr Address);

/// The start of the block that holds a managed address, or 0.
HostPtr managedBlockHolding(HostPtr Address);

inline bool isManaged(HostPtr Address) {
  return ManagedHeapInUse.load(std::memory_order_acquire) &&
         isInManagedSlab(Address);
}

} // namespace acc2cuda::runtime

#endif
