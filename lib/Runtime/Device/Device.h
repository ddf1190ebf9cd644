// The state of one GPU. All of it is reached through a Work, which locks it.

#ifndef ACC2CUDA_RUNTIME_DEVICE_DEVICE_H
#define ACC2CUDA_RUNTIME_DEVICE_DEVICE_H

#include "BlockPool.h"
#include "Exports.h"
#include "PresentTable.h"

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace acc2cuda::runtime {

/// Not negative, or SyncQueue.
using QueueId = long long;
constexpr QueueId SyncQueue = acc_async_sync;

struct DeviceBuffer {
  DevicePtr Address = 0;
  std::size_t Bytes = 0;
};

/// An activity queue. Its steps are counted, so that memory can be kept until
/// the last step that uses it is known to be done.
struct Queue {
  struct Retired {
    std::uint64_t LastStep;
    DeviceBuffer Block;
    std::vector<char> Staging;
  };

  QueueId Id = SyncQueue;
  cuda::Stream Stream = nullptr;
  /// The stream that we made, which the program may have replaced.
  cuda::Stream OwnStream = nullptr;
  std::uint64_t Issued = 0;
  std::uint64_t Completed = 0;

  std::deque<Retired> Retirees;
  /// Bounds Retirees in a queue that the host never waits for.
  cuda::Event Fence = nullptr;
  std::uint64_t FenceStep = 0;
  std::size_t WeightSinceFence = 0;
  /// What other queues wait for.
  cuda::Event Marker = nullptr;

  /// Launches of one queue run in turn, so they share these.
  DeviceBuffer Scratch;
  DeviceBuffer Tickets;
  const acc2cuda_kernel *LastKernel = nullptr;

  /// How NV_ACC_NOTIFY names the queue.
  [[nodiscard]] std::string detail() const {
    return Id == SyncQueue ? "" : format("queue=%lld ", Id);
  }
};

struct LoadedKernel {
  cuda::Function Function = nullptr;
  int MaxThreads = 0;
  /// How many blocks of ResidentThreads fill the device.
  long long ResidentBlocks = 0;
  int ResidentThreads = 0;
};

/// `declare link`: a device pointer that follows the mapping of `Host`.
struct LinkedVariable {
  const acc2cuda_module *Module;
  HostRange Host;
  DevicePtr Pointer;
};

/// What exists from the initialisation of a device to its shutdown.
struct DeviceState {
  DeviceState(const Site &Where, int Number);
  DeviceState(const DeviceState &) = delete;
  DeviceState &operator=(const DeviceState &) = delete;
  /// The context must be current and idle.
  ~DeviceState();

  Queue &queue(const Site &Where, QueueId Id);
  /// Null if it was never used.
  Queue *findQueue(QueueId Id);
  /// Notes that the first `Steps` are done, and frees what only they used.
  void advance(Queue &Q, std::uint64_t Steps);
  /// As the program sees it: what we only keep for later counts as free.
  [[nodiscard]] std::size_t freeBytes(const Site &Where) const;

  cuda::Device Handle = 0;
  cuda::Context Context = nullptr;
  int Multiprocessors = 0;
  /// 90 for sm_90.
  unsigned Architecture = 0;
  std::size_t TotalBytes = 0;

  BlockPool Pool;
  /// Why the driver last refused memory.
  cuda::Result AllocationError = cuda::Result::OutOfMemory;
  /// From acc_malloc, with their sizes.
  std::map<DevicePtr, std::size_t> UserBlocks;
  PresentTable Table;

  Queue Sync;
  std::map<QueueId, Queue> Queues;

  /// By the address of the image.
  std::map<const void *, cuda::Module> Modules;
  std::unordered_map<const acc2cuda_kernel *, LoadedKernel> Kernels;
  std::vector<LinkedVariable> Links;
  std::multimap<const acc2cuda_module *, Mapping *> DeclaredData;
  /// -gpu=boundscheck: where each file's kernels look for the sections.
  std::map<const acc2cuda_module *, DevicePtr> BoundsVariables;
  /// The serial number of the last `declare` that was carried out here.
  std::uint64_t Declared = 0;
};

struct Device {
  int Number = 0;
  std::mutex Mutex;
  std::optional<DeviceState> State;
  /// Counts shutdowns, which end the mappings of regions that are still open.
  std::atomic<unsigned> Epoch = 0;

  void shutdown(const Site &Where);
};

} // namespace acc2cuda::runtime

#endif
