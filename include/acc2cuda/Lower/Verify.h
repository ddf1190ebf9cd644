// Checks a kernel's tree against what a GPU needs of it.

#ifndef ACC2CUDA_LOWER_VERIFY_H
#define ACC2CUDA_LOWER_VERIFY_H

#include "acc2cuda/Plan/Kernel.h"

namespace acc2cuda {

/// What holds of a tree. Each includes those before it.
enum class Promise {
  /// Each barrier is reached by its whole team, and each object is constructed
  /// and destroyed once.
  WellFormed,
  /// What must happen once is done by one thread.
  Guarded,
  /// The threads of a team agree on the variables that each has a copy of.
  Uniform,
  /// A barrier stands between any two accesses that conflict.
  RaceFree,
  /// The launch is what the kernel assumes.
  Launchable
};

struct Fault {
  const Node *At;
  std::string What;
};

std::optional<Fault> verify(const Kernel &K, Promise Kept);

} // namespace acc2cuda

#endif
