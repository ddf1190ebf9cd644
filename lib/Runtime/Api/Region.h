// One directive or API call, from acc2cuda_begin to acc2cuda_end.

#ifndef ACC2CUDA_RUNTIME_API_REGION_H
#define ACC2CUDA_RUNTIME_API_REGION_H

#include "Checks/Comparison.h"
#include "Data/Clauses.h"
#include "Launch/Launch.h"

struct acc2cuda_region {
  acc2cuda::runtime::Site Where;
  /// Null on the host.
  acc2cuda::runtime::Device *Dev = nullptr;
  acc2cuda::runtime::QueueId Queue = acc2cuda::runtime::SyncQueue;
  acc2cuda::runtime::Clauses Data;
  acc2cuda::runtime::Launch Next;
  std::optional<acc2cuda::runtime::Comparison> Compared;
  /// The device's epoch at acc2cuda_enter, if that was called.
  std::optional<unsigned> EnteredAt;
  /// There may be steps on the queue to wait for at the end.
  bool Queued = false;
  std::uint64_t StartTime = 0;
  /// The enclosing region, or the next spare one.
  acc2cuda_region *Outer = nullptr;

  acc2cuda::runtime::Work work() {
    Queued = true;
    return {Where, *Dev, Queue};
  }
};

namespace acc2cuda::runtime {

using Region = acc2cuda_region;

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
