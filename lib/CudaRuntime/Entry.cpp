#include "Entry.h"

#include <acc2cuda/module.h>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <vector>

namespace acc2cuda::cudart {

thread_local Result LastError = Result::Success;

const cuda::DriverTable *simulator() {
  static const void *const Table = acc2cuda_simulator();
  return static_cast<const cuda::DriverTable *>(Table);
}

void *original(const char *Name) {
  if (void *Found = dlsym(RTLD_NEXT, Name))
    return Found;
  giveUp(std::string(Name) + " needs libcudart, or ACC2CUDA_SIMULATE=1");
}

void giveUp(const std::string &Why) {
  std::fflush(stdout);
  std::fprintf(stderr, "acc2cuda: error: %s\n", Why.c_str());
  std::_Exit(EXIT_FAILURE);
}

/// By device. The simulator's cost nothing, so all are made at once.
static const std::vector<cuda::Context> &contexts() {
  static const auto *const All = [] {
    const cuda::DriverTable &Cuda = *simulator();
    int Count = 0;
    Cuda.init(0);
    Cuda.deviceGetCount(&Count);
    auto *New = new std::vector<cuda::Context>(Count);
    for (int Number = 0; Number < Count; ++Number)
      Cuda.primaryCtxRetain(&(*New)[Number], Number);
    return New;
  }();
  return *All;
}

int currentDevice() {
  cuda::Context Current = nullptr;
  simulator()->ctxGetCurrent(&Current);
  return int(std::ranges::find(contexts(), Current) - contexts().begin());
}

Result selectDevice(int Number) {
  return std::size_t(Number) < contexts().size()
             ? simulator()->ctxSetCurrent(contexts()[Number])
             : Result::InvalidDevice;
}

Result start() {
  return std::size_t(currentDevice()) < contexts().size() ? Result::Success
                                                          : selectDevice(0);
}

} // namespace acc2cuda::cudart
