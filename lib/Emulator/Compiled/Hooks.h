// What emulated device code calls: the checks on memory, and the device's side
// of the C library.

#ifndef ACC2CUDA_LIB_EMULATOR_COMPILED_HOOKS_H
#define ACC2CUDA_LIB_EMULATOR_COMPILED_HOOKS_H

#include "acc2cuda/Emulator/Program.h"

namespace acc2cuda::emulator {

void installHooks(const Program &Code);

} // namespace acc2cuda::emulator

#endif
