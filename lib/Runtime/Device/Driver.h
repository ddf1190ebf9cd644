// The one table of driver functions that the process uses.

#ifndef ACC2CUDA_RUNTIME_DEVICE_DRIVER_H
#define ACC2CUDA_RUNTIME_DEVICE_DRIVER_H

#include "Report.h"
#include "acc2cuda/Runtime/DriverTable.h"

#include <cstdint>

namespace acc2cuda::runtime {

using cuda::DevicePtr;
using HostPtr = std::uintptr_t;

inline HostPtr hostPtr(const volatile void *Pointer) {
  return reinterpret_cast<HostPtr>(Pointer);
}

inline void *pointerTo(std::uint64_t Address) {
  return reinterpret_cast<void *>(Address);
}

struct Driver : cuda::DriverTable {
  int DeviceCount = 0;
  /// Why there is no device, if there is none.
  std::string Absence;
  /// The device is the emulator, or the simulator, which runs code for a GPU.
  bool Emulated = false, Simulated = false;
  /// The emulator and NVIDIA's checkers hold accesses against allocations. For
  /// them each piece of data gets its own, of its exact size, used only once.
  bool Exact = false;

  [[nodiscard]] std::string describe(cuda::Result Error) const;
  /// The driver ends before the destructors of some globals run.
  [[nodiscard]] bool hasEnded() const;
  /// `13.0`.
  [[nodiscard]] std::string version() const;
};

/// Loads libcuda.so.1 on first use, unless one of the next two came before.
const Driver &driver();
void chooseDriver(const cuda::DriverTable &Table, bool Emulated);
void chooseNoDriver();
bool choseNoDriver();

/// Puts the thread's current context back, for calls that visit other devices.
class ContextKeeper {
public:
  ContextKeeper() { driver().ctxGetCurrent(&Before); }
  ContextKeeper(const ContextKeeper &) = delete;
  ContextKeeper &operator=(const ContextKeeper &) = delete;
  ~ContextKeeper() { driver().ctxSetCurrent(Before); }

private:
  cuda::Context Before = nullptr;
};

[[noreturn]] void failInDriver(cuda::Result Error, const Site &Where,
                               const std::string &Action);

/// Once the driver has ended, a step is left undone in silence: only a kernel,
/// an allocation or a copy to the host could tell, and those are errors.
inline bool isFailure(cuda::Result Outcome) {
  return Outcome != cuda::Result::Success &&
         Outcome != cuda::Result::Deinitialized;
}

/// `Action` completes "cannot ...".
inline void check(cuda::Result Outcome, const Site &Where, const char *Action) {
  if (isFailure(Outcome))
    failInDriver(Outcome, Where, Action);
}

} // namespace acc2cuda::runtime

#endif
