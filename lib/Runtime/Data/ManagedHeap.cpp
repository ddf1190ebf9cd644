// Every `free` of the process, the driver's and our own too, asks whether its
// block is managed. So that question has a lock of its own, under which the
// driver is never called.

#include "ManagedHeap.h"
#include "Device/BlockPool.h"
#include "Device/Selection.h"

#include <cerrno>

namespace acc2cuda::runtime {

std::atomic<bool> ManagedHeapInUse;

namespace {

constexpr std::size_t MallocAlignment = alignof(std::max_align_t);
constexpr std::size_t ArrayAlignment = 256;
constexpr std::size_t ArrayBytes = 4096;
constexpr std::size_t MostIdleBytes = std::size_t(256) << 20;

class SlabIndex {
public:
  void add(HostPtr Slab, std::size_t Bytes) {
    const std::scoped_lock Lock(Mutex);
    Ends[Slab] = Slab + Bytes;
  }

  void remove(HostPtr Slab) {
    std::map<HostPtr, HostPtr>::node_type FreedAfterUnlocking;
    const std::scoped_lock Lock(Mutex);
    FreedAfterUnlocking = Ends.extract(Slab);
  }

  bool holds(HostPtr Address) {
    const std::scoped_lock Lock(Mutex);
    const auto Next = Ends.upper_bound(Address);
    return Next != Ends.begin() && Address < std::prev(Next)->second;
  }

private:
  std::mutex Mutex;
  std::map<HostPtr, HostPtr> Ends;
};

struct ManagedHeap {
  explicit ManagedHeap(const Site &Where)
      : Pool({.Acquire = [this](std::size_t Bytes) { return acquire(Bytes); },
              .Release = [this](DevicePtr Slab) { release(Slab); },
              .Granule = MallocAlignment,
              .Exact = driver().Exact}) {
    // Retained for good, so that acc_shutdown leaves the heap alone.
    cuda::Device Handle = 0;
    const int Number = deviceNumbered(Where, currentNumber()).Number;
    check(driver().deviceGet(&Handle, Number), Where, "find the device");
    check(driver().primaryCtxRetain(&Context, Handle), Where,
          "initialise the device");
  }

  DevicePtr acquire(std::size_t Bytes) {
    const ContextKeeper Keeper;
    DevicePtr Slab = 0;
    if (driver().ctxSetCurrent(Context) != cuda::Result::Success ||
        driver().memAllocManaged(&Slab, Bytes, cuda::MemAttachGlobal) !=
            cuda::Result::Success)
      return 0;
    Slabs.add(Slab, Bytes);
    return Slab;
  }

  // Errors mean that the driver has shut down as the program ends.
  void release(DevicePtr Slab) {
    const ContextKeeper Keeper;
    Slabs.remove(Slab);
    driver().ctxSetCurrent(Context);
    driver().memFree(Slab);
  }

  cuda::Context Context = nullptr;
  SlabIndex Slabs;
  std::mutex Mutex;
  BlockPool Pool;
};

/// Null if the program runs on the host.
ManagedHeap *heap() {
  static ManagedHeap *const Once = []() -> ManagedHeap * {
    const Site Where{nullptr, "-gpu=managed"};
    return defaultType(Where) == acc_device_host ? nullptr
                                                 : new ManagedHeap(Where);
  }();
  return Once;
}

} // namespace

bool isInManagedSlab(HostPtr Address) { return heap()->Slabs.holds(Address); }

HostPtr managedBlockHolding(HostPtr Address) {
  const std::scoped_lock Lock(heap()->Mutex);
  return heap()->Pool.blockHolding(Address);
}

} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

int acc2cuda_managed_available() { return heap() != nullptr; }

void *acc2cuda_managed_allocate(size_t Bytes, size_t Alignment) {
  ManagedHeap &Heap = *heap();
  ManagedHeapInUse = true;
  // Whole warps read an array fastest from the start of a cache line. Padding
  // an exact block would hide overruns.
  if (Bytes >= ArrayBytes && !driver().Exact)
    Alignment = std::max(Alignment, ArrayAlignment);
  const std::scoped_lock Lock(Heap.Mutex);
  void *Block = pointerTo(Heap.Pool.allocate(Bytes, Alignment));
  if (!Block)
    errno = ENOMEM;
  return Block;
}

size_t acc2cuda_managed_size(const void *Block) {
  if (!isManaged(hostPtr(Block)))
    return 0;
  const std::scoped_lock Lock(heap()->Mutex);
  const std::size_t Bytes = heap()->Pool.sizeOf(hostPtr(Block));
  if (Bytes == 0)
    fail({nullptr, "free"},
         format("%p is not the start of a live block of the heap", Block));
  return Bytes;
}

int acc2cuda_managed_free(void *Block) {
  if (acc2cuda_managed_size(Block) == 0)
    return 0;
  const std::scoped_lock Lock(heap()->Mutex);
  heap()->Pool.free(hostPtr(Block));
  heap()->Pool.trim(MostIdleBytes);
  return 1;
}
