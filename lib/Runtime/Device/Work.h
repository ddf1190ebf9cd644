// One thread's turn at a device: holds its lock, makes its context current and
// puts steps on one of its queues.
//
// The synchronous queue is CUDA's default stream and the others are blocking
// streams, so a synchronous step comes after all that was queued before it.

#ifndef ACC2CUDA_RUNTIME_DEVICE_WORK_H
#define ACC2CUDA_RUNTIME_DEVICE_WORK_H

#include "Device.h"

namespace acc2cuda::runtime {

class Work {
  std::unique_lock<std::mutex> Lock;

public:
  /// Initialises the device if need be.
  Work(const Site &Where, Device &Dev, QueueId Id = SyncQueue);

  const Site &Where;
  const Driver &Cuda;
  Device &Dev;
  DeviceState &State;
  Queue &Q;

  /// Returns 0 if the device is full even after all its queues have ended.
  DevicePtr tryAllocate(std::size_t Bytes, const char *Name);
  DevicePtr allocate(std::size_t Bytes, const char *Name);
  /// Frees a block once the steps queued so far are done.
  void retire(DevicePtr Block, const char *Name);

  void upload(DevicePtr To, HostPtr From, std::size_t Bytes, const char *Name);
  void download(HostPtr To, DevicePtr From, std::size_t Bytes,
                const char *Name);
  /// Uploads the bytes as they are now, however late the queue runs.
  void uploadSnapshot(DevicePtr To, const void *From, std::size_t Bytes);
  void zero(DevicePtr To, std::size_t Bytes);
  /// Counts a step that the caller gave to the driver itself.
  void issued(cuda::Result Outcome, const char *Action);

  /// Device, managed or pinned memory, whoever allocated it.
  [[nodiscard]] bool isDeviceAccessible(HostPtr Address) const;

  /// The host waits, with the lock released meanwhile.
  void waitFor(Queue &Other);
  /// Waits for the steps of a synchronous queue.
  void complete();
  /// Waits, locked, for the whole device.
  void drain();
  bool isIdle(Queue &Other);
  /// An event that follows all steps of the queue so far.
  cuda::Event mark(Queue &Other);

private:
  void keepUntilDone(DeviceBuffer Block, std::vector<char> Staging);
  void record(cuda::Event &Event, const Queue &On);
  void checkQueue(cuda::Result Outcome, const Queue &Other) const;
  void noteTransfer(bool In, std::size_t Bytes, const char *Name) const;
};

} // namespace acc2cuda::runtime

#endif
