// A stand-in for the NVIDIA driver: two sm_86 devices whose memory is the
// host's, and which do each call at once and run no kernel. It takes no lock,
// so it neither slows a measurement nor hides a race.

#ifndef ACC2CUDA_TEST_NULLCUDA_H
#define ACC2CUDA_TEST_NULLCUDA_H

#include "acc2cuda/Runtime/DriverTable.h"
#include "acc2cuda/Runtime/Image.h"

#include <acc2cuda/runtime.h>

namespace acc2cuda::test {

constexpr int Multiprocessors = 10;
constexpr int BlocksPerMultiprocessor = 4;

/// What its functions do. A test may replace them.
cuda::DriverTable &nullCuda();

/// A translated file with one kernel.
struct TestModule {
  explicit TestModule(const std::vector<image::Part> &Parts =
                          {{image::PartKind::Ptx, "ptx", 75}})
      : Image(image::write(Parts)) {}
  TestModule(const TestModule &) = delete;
  TestModule &operator=(const TestModule &) = delete;

  std::string Image;
  acc2cuda_module Module{ACC2CUDA_ABI_VERSION, "test.c",
                         reinterpret_cast<const unsigned char *>(Image.data()),
                         nullptr};
  acc2cuda_kernel Kernel{&Module, "main_7_gpu", 7};
};

} // namespace acc2cuda::test

#endif
