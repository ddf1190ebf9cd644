// The two kinds of Clang's jobs that OpenACC changes.

#ifndef ACC2CUDA_LIB_DRIVER_JOBS_H
#define ACC2CUDA_LIB_DRIVER_JOBS_H

#include "acc2cuda/Toolchain/InProcess.h"

namespace acc2cuda {

/// Runs a `-cc1` job, translating its file first if that has directives.
llvm::Error runCompileJob(Session &S, const clang::driver::Command &Job);

/// Runs the linker, and the device link if the objects that it used need one.
llvm::Error runLinkJob(Session &S, const clang::driver::Command &Job);

} // namespace acc2cuda

#endif
