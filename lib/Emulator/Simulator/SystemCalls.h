// The functions that the driver provides to PTX.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_SYSTEMCALLS_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_SYSTEMCALLS_H

#include "Code.h"

namespace acc2cuda::simulator {

/// Null unless \p Declared has the name and the parameters of one.
SystemCall systemCall(const ptx::Function &Declared);

} // namespace acc2cuda::simulator

#endif
