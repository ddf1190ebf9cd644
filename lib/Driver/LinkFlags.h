// The objects and libraries that a link gets unasked.

#ifndef ACC2CUDA_LIB_DRIVER_LINKFLAGS_H
#define ACC2CUDA_LIB_DRIVER_LINKFLAGS_H

#include "acc2cuda/Toolchain/InProcess.h"

namespace acc2cuda {

/// What Clang's driver must add to a link for OpenACC and CUDA.
llvm::Expected<std::vector<std::string>> linkFlags(const Session &S);

/// The linker's arguments that put the heap in managed memory.
llvm::Expected<std::vector<std::string>> managedArguments(const Session &S);
/// The object that pins the heap, which a managed heap replaces.
std::string pinnedObject(const Session &S);

} // namespace acc2cuda

#endif
