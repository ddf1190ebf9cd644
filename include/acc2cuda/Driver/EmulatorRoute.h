// -gpu=emulate: the IR of the default route, compiled for the CPU.

#ifndef ACC2CUDA_DRIVER_EMULATORROUTE_H
#define ACC2CUDA_DRIVER_EMULATORROUTE_H

#include "acc2cuda/Driver/Backend.h"

namespace acc2cuda {

struct EmulatorOptions {
  bool Debug = false;
  bool RaceCheck = false;
};

/// The bytes that the emulator loads. \p Device comes straight from Clang's
/// front end, with the user's lines, and is used up.
llvm::Expected<std::string> buildEmulatorImage(Session &S, llvm::Module &Device,
                                               const EmulatorOptions &Options);

} // namespace acc2cuda

#endif
