// `malloc` and `free` in the threads of one launch.
//
// Here threads run one after another, but on a GPU tens of thousands hold their
// blocks at once. So what a thread frees can be used again only by itself, for
// as long as it would be resident.

#ifndef ACC2CUDA_LIB_EMULATOR_DEVICEHEAP_H
#define ACC2CUDA_LIB_EMULATOR_DEVICEHEAP_H

#include "Memory.h"

namespace acc2cuda::emulator {

class DeviceHeap {
public:
  DeviceHeap(Memory &Space, int Device) : Space(Space), Device(Device) {}

  // Threads are numbered in the order in which their blocks start.

  /// 0 if the heap is full.
  std::uintptr_t allocate(std::uint64_t Thread, std::uint64_t Bytes);
  /// Returns false if \p Address is not one to free.
  bool release(std::uint64_t Thread, std::uintptr_t Address);
  static std::string badRelease(std::uintptr_t Address);

private:
  void retireBefore(std::uint64_t Thread);

  Memory &Space;
  int Device;
  /// By thread, what it has freed; and the sum.
  std::map<std::uint64_t, std::uint64_t> Freed;
  std::uint64_t AllFreed = 0;
};

} // namespace acc2cuda::emulator

#endif
