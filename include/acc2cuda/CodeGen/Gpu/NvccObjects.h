// Objects that the user made with `nvcc -rdc=true`. Their device code is not
// yet linked: the CUDA runtime needs it linked for their own kernels, and
// regions may call their `__device__` functions.

#ifndef ACC2CUDA_CODEGEN_GPU_NVCCOBJECTS_H
#define ACC2CUDA_CODEGEN_GPU_NVCCOBJECTS_H

#include "acc2cuda/Toolchain/Session.h"

namespace acc2cuda {

/// Temporary copies of the objects and archives among the inputs that hold such
/// code; none if the user has run `nvcc -dlink` already.
llvm::Expected<std::vector<std::string>> findRelocatableObjects(Session &S);

/// The object that `nvcc -dlink` makes of them.
llvm::Expected<std::string>
linkForCudaRuntime(Session &S, llvm::ArrayRef<std::string> Objects);

/// Adds the PTX that such an object or archive holds.
llvm::Error addPtxOfObject(llvm::StringRef Path,
                           std::vector<std::string> &Pieces);

} // namespace acc2cuda

#endif
