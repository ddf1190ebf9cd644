// A program built with -cuda calls this library before NVIDIA's libcudart. On
// the simulator it does the work; anywhere else it passes each call on.
//
// Types and values are those of cuda_runtime_api.h in CUDA 13, which is not
// included so that we build with no toolkit. Its errors are the driver's.

#ifndef ACC2CUDA_LIB_CUDARUNTIME_ENTRY_H
#define ACC2CUDA_LIB_CUDARUNTIME_ENTRY_H

#include "acc2cuda/Runtime/DriverTable.h"

#include <string>

namespace acc2cuda::cudart {

using cuda::DevicePtr;
using cuda::Result;
using Driver = const cuda::DriverTable &;

/// Null unless the program runs on the simulator.
const cuda::DriverTable *simulator();
/// NVIDIA's function of that name.
void *original(const char *Name);
[[noreturn]] void giveUp(const std::string &Why);

/// Starts the driver, and gives the thread a device if it has none.
Result start();
int currentDevice();
Result selectDevice(int Number);
extern thread_local Result LastError;

/// Runs \p Work, which is given the driver, and notes its error.
template <class Action> Result perform(Action Work) {
  Result Outcome = start();
  if (Outcome == Result::Success)
    Outcome = Work(*simulator());
  if (Outcome != Result::Success && Outcome != Result::NotReady)
    LastError = Outcome;
  return Outcome;
}

/// The streams 1 and 2 are other names for the default one.
inline cuda::Stream plain(cuda::Stream Handle) {
  return reinterpret_cast<std::size_t>(Handle) > 2 ? Handle : nullptr;
}

} // namespace acc2cuda::cudart

#define ACC2CUDA_ENTRY extern "C" [[gnu::visibility("default")]]

#define ACC2CUDA_PASS_ON(Name, ...)                                            \
  if (!acc2cuda::cudart::simulator()) {                                        \
    static void *const Theirs = acc2cuda::cudart::original(#Name);             \
    return reinterpret_cast<decltype(&Name)>(Theirs)(__VA_ARGS__);             \
  }

#endif
