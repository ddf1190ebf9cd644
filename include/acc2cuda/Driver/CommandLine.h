// Splits the command line into our settings and Clang's arguments.

#ifndef ACC2CUDA_DRIVER_COMMANDLINE_H
#define ACC2CUDA_DRIVER_COMMANDLINE_H

#include "acc2cuda/Toolchain/Settings.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace acc2cuda {

/// \p Program is the name that the command was called by. Response files are
/// expanded, and `ACC2CUDA_FLAGS` follows \p Arguments.
llvm::Expected<Settings>
parseCommandLine(llvm::StringRef Program,
                 llvm::ArrayRef<const char *> Arguments);

void printHelp(llvm::raw_ostream &Out);

} // namespace acc2cuda

#endif
