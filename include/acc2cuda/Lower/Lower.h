// The passes over a kernel's tree.

#ifndef ACC2CUDA_LOWER_LOWER_H
#define ACC2CUDA_LOWER_LOWER_H

#include "acc2cuda/Plan/Kernel.h"

namespace acc2cuda {

/// Runs each pass, and the verifier after it. A fault is our own, and is
/// reported as an internal error at the user's line.
void lower(const Unit &U, Kernel &K);

} // namespace acc2cuda

#endif
