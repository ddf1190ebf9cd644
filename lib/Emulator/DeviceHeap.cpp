#include "DeviceHeap.h"
#include "Limits.h"

namespace acc2cuda::emulator {

void DeviceHeap::retireBefore(std::uint64_t Thread) {
  while (!Freed.empty() && Freed.begin()->first + ResidentThreads <= Thread) {
    AllFreed -= Freed.begin()->second;
    Freed.erase(Freed.begin());
  }
}

std::uintptr_t DeviceHeap::allocate(std::uint64_t Thread, std::uint64_t Bytes) {
  if (Bytes == 0)
    return 0;
  retireBefore(Thread);
  if (const auto Own = Freed.find(Thread); Own != Freed.end()) {
    const std::uint64_t Reused = std::min(Own->second, Bytes);
    Own->second -= Reused;
    AllFreed -= Reused;
  }
  if (Bytes > Space.heapAvailable(Device) - AllFreed) {
    // By the time that a thread tries again, the others have moved on.
    Freed.clear();
    AllFreed = 0;
    return 0;
  }
  return Space.allocate(RegionKind::Heap, Device, Bytes);
}

bool DeviceHeap::release(std::uint64_t Thread, std::uintptr_t Address) {
  if (!Address)
    return true;
  Region *Block = Space.find(Address);
  if (!Block || Block->Start != Address || Block->Kind != RegionKind::Heap ||
      Block->Device != Device)
    return false;
  retireBefore(Thread);
  Freed[Thread] += Block->Bytes;
  AllFreed += Block->Bytes;
  Space.remove(*Block);
  return true;
}

std::string DeviceHeap::badRelease(std::uintptr_t Address) {
  return "free of " + hex(Address) +
         ", which is no block from a kernel's malloc";
}

} // namespace acc2cuda::emulator
