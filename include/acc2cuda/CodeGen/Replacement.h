// -gpu=use:FILE compiles a user's edited copy of the generated CUDA.

#ifndef ACC2CUDA_CODEGEN_REPLACEMENT_H
#define ACC2CUDA_CODEGEN_REPLACEMENT_H

#include "acc2cuda/Emit/Translation.h"
#include "acc2cuda/Frontend/Options.h"
#include "llvm/Support/Error.h"

namespace acc2cuda {

/// Replaces \p Cuda by the file at \p Path. The host code passes arguments by
/// position, so each kernel must be there with the same parameters.
llvm::Error replaceCuda(CudaFile &Cuda, llvm::StringRef Path);

/// Tells the translator what the file at \p Path needs of the host code, if no
/// kernel in it says how it is launched, as in files from the first release.
llvm::Error planForEditedFile(llvm::StringRef Path, TranslateOptions &Options);

} // namespace acc2cuda

#endif
