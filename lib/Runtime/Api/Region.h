// One directive or API call, from acc2cuda_begin to acc2cuda_end.

#ifndef ACC2CUDA_RUNTIME_API_REGION_H
#define ACC2CUDA_RUNTIME_API_REGION_H

#include "Checks/Comparison.h"
#include "Data/Clauses.h"
#include "Data/StaticPointers.h"
#include "Launch/Launch.h"
#include "RegionEvents.h"

#include <utility>

struct acc2cuda_region {
  acc2cuda::runtime::Site Where;
  /// Null on the host.
  acc2cuda::runtime::Device *Dev = nullptr;
  acc2cuda::runtime::QueueId Queue = acc2cuda::runtime::SyncQueue;
  acc2cuda::runtime::Clauses Data;
  acc2cuda::runtime::Launch Next;
  std::optional<acc2cuda::runtime::Comparison> Compared;
  std::optional<acc2cuda::runtime::StaticPointers> Statics;
  /// The device's epoch at acc2cuda_enter, if that was called.
  std::optional<unsigned> EnteredAt;
  /// There may be steps on the queue to wait for at the end.
  bool Queued = false;
  /// A compute construct that runs on the device. No code of the program's
  /// comes between its steps, so it selects its context once and waits once.
  bool Computes = false;
  bool IsDescribed = false;
  /// It has had acc2cuda_enter, on a device or not.
  bool IsStructured = false;
  /// Some clause has ACC2CUDA_UNWRITTEN.
  bool HasUnwritten = false;
  /// From acc2cuda_own_copy: each global, and whether kernels change it.
  std::vector<std::pair<acc2cuda::runtime::HostPtr, bool>> OwnCopies;
  std::uint64_t StartTime = 0;
  acc2cuda::runtime::RegionEvents Events;
  /// The enclosing region, or the next spare one.
  acc2cuda_region *Outer = nullptr;

  /// For a look at the device that queues nothing.
  acc2cuda::runtime::Work look() {
    return {Where, *Dev, Queue, /*IsCurrent=*/Computes && Queued};
  }
  acc2cuda::runtime::Work work() {
    const bool Before = std::exchange(Queued, true);
    return {Where, *Dev, Queue, /*IsCurrent=*/Computes && Before};
  }
};

namespace acc2cuda::runtime {

using Region = acc2cuda_region;

/// Of this thread; empty outside all.
Site innermostDirective();

/// The region of an API routine.
class ApiCall {
public:
  explicit ApiCall(const char *Routine, int Async = acc_async_sync)
      : Open(acc2cuda_begin(nullptr, Routine, 0)) {
    acc2cuda_async(Open, Async);
  }
  ApiCall(const ApiCall &) = delete;
  ApiCall &operator=(const ApiCall &) = delete;
  ~ApiCall() { acc2cuda_end(&Open); }

  Region *operator->() const { return Open; }
  [[nodiscard]] Region *get() const { return Open; }

private:
  Region *Open;
};

} // namespace acc2cuda::runtime

#endif
