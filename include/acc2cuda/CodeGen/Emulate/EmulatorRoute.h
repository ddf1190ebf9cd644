// `-gpu=emulate`: the module that Clang made for a GPU, compiled for the CPU.

#ifndef ACC2CUDA_CODEGEN_EMULATE_EMULATORROUTE_H
#define ACC2CUDA_CODEGEN_EMULATE_EMULATORROUTE_H

#include "acc2cuda/Toolchain/Session.h"

namespace llvm {
class Module;
} // namespace llvm

namespace acc2cuda {

struct EmulatorOptions {
  /// Keeps the debug information, and variables where a debugger finds them.
  bool Debug = false;
  bool RaceCheck = false;
};

/// The bytes of an image::PartKind::Emulated part. \p Device is not optimised,
/// is not linked with libdevice, and has the user's lines in its debug
/// locations. It is of no use afterwards.
llvm::Expected<std::string> buildEmulatorImage(Session &S, llvm::Module &Device,
                                               const EmulatorOptions &Options);

} // namespace acc2cuda

#endif
