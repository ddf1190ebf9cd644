// Prints the tree of a kernel or a routine, as edits to the user's text.

#ifndef ACC2CUDA_EMIT_KERNEL_KERNELWRITER_H
#define ACC2CUDA_EMIT_KERNEL_KERNELWRITER_H

#include "acc2cuda/Emit/Declarations/DeviceSource.h"
#include "acc2cuda/Emit/Text/Arithmetic.h"
#include "acc2cuda/Plan/Kernel.h"

namespace acc2cuda {

/// The host variable that holds the current directive's region.
constexpr llvm::StringLiteral HostRegion = "acc2cuda_here";

/// The host's half of a kernel's signature.
struct WrittenKernel {
  /// The calls that pass the arguments, in order.
  std::vector<std::string> Arguments;
  std::vector<std::string> ParameterNames;
};

WrittenKernel writeKernel(const Unit &U, DeviceSource &Source, const Kernel &K);
Edits editRoutine(const Unit &U, DeviceSource &Source, const Kernel &K);

/// The tree as `--emit=plan` shows it.
std::string dumpTree(const Unit &U, const Kernel &K);

} // namespace acc2cuda

#endif
