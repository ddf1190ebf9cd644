// Makes debug information name the user's lines instead of the CUDA file's,
// which needs no `#line` in the text that people read.

#ifndef ACC2CUDA_LIB_CODEGEN_SOURCELINES_H
#define ACC2CUDA_LIB_CODEGEN_SOURCELINES_H

#include "acc2cuda/CodeGen/Backend.h"
#include "acc2cuda/Emit/Translation.h"

namespace acc2cuda {

/// For a module compiled from \p Path. Unless \p KeepHeaderLines, code from a
/// header gets the line of its call.
void useSourceLines(llvm::Module &M, llvm::StringRef Path, const CudaFile &Cuda,
                    bool KeepHeaderLines);

/// For nvcc's PTX of \p Compiled, a copy of \p Path. Code from a header gets
/// the line of its call.
std::string useSourceLines(const Settings &Options, llvm::StringRef Ptx,
                           llvm::StringRef Compiled, llvm::StringRef Path,
                           const CudaFile &Cuda);
std::string withoutLines(llvm::StringRef Ptx);

/// LLVM writes escapes in the names of files, which ptxas does not read.
std::string withPlainFileNames(llvm::StringRef Ptx);

} // namespace acc2cuda

#endif
