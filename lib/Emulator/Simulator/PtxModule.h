// The kind of module whose kernels are PTX, which the simulator runs.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_PTXMODULE_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_PTXMODULE_H

#include "Module.h"

namespace acc2cuda::simulator {

/// Takes a whole image.
emulator::Loader loadModule;

} // namespace acc2cuda::simulator

#endif
