// Gathers what lib/Inspect draws its views from, and writes them.

#ifndef ACC2CUDA_LIB_CODEGEN_VIEWS_H
#define ACC2CUDA_LIB_CODEGEN_VIEWS_H

#include "Routes.h"

namespace acc2cuda {

/// Offers the SASS, listing, page and map of one file, and prints its advice.
/// \p RealSource and \p RealCuda have the names from before any prefix map.
llvm::Error showFile(Session &S, llvm::StringRef RealSource,
                     const CudaFile &RealCuda, llvm::StringRef CudaPath,
                     const Translation &File, const GpuCode &Code,
                     StageFiles &Files);

/// Writes the listing that `-dump-opt-asm` asks for, and offers the views of
/// the whole program to \p Kept, unless that is null.
llvm::Error showProgram(Session &S, llvm::StringRef Output,
                        llvm::ArrayRef<CompiledUnit> Units, const GpuCode &Code,
                        StageFiles *Kept);

/// Reports a failure in making what is only for people to read. It must not
/// stop a build that works without `-keepgpu`.
void warnNotShown(llvm::StringRef Subject, llvm::Error Failure);

} // namespace acc2cuda

#endif
