// Limits on registers: the user's `maxregcount`, and what lets a block fit.

#ifndef ACC2CUDA_LIB_CODEGEN_GPU_REGISTERS_H
#define ACC2CUDA_LIB_CODEGEN_GPU_REGISTERS_H

#include "acc2cuda/CodeGen/CompiledUnit.h"

namespace acc2cuda {

/// \p Ptx with each unit's `maxregcount` written on its kernels, where the
/// driver's JIT sees it too. A kernel gets less if its block would not fit.
std::string withRegisterLimits(llvm::StringRef Ptx,
                               llvm::ArrayRef<CompiledUnit> Units);

/// For functions that ptxas compiles apart from the kernels that call them: the
/// least of those kernels' limits.
unsigned registersForCallees(llvm::StringRef Ptx);

} // namespace acc2cuda

#endif
