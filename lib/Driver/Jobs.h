// The two kinds of Clang's jobs that OpenACC changes.

#ifndef ACC2CUDA_LIB_DRIVER_JOBS_H
#define ACC2CUDA_LIB_DRIVER_JOBS_H

#include "acc2cuda/Toolchain/InProcess.h"

namespace acc2cuda {

/// Runs a `-cc1` job, translating its file first if that has directives.
llvm::Error runCompileJob(Session &S, const clang::driver::Command &Job);

/// What Clang's driver must add to a link for OpenACC and CUDA.
llvm::Expected<std::vector<std::string>> linkFlags(const Session &S);
/// Runs the linker, and the device link if the objects that it used need one.
llvm::Error runLinkJob(Session &S, const clang::driver::Command &Job);

} // namespace acc2cuda

#endif
