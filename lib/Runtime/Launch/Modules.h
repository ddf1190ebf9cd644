// Loads the device code of a translated file when something first needs it.

#ifndef ACC2CUDA_RUNTIME_LAUNCH_MODULES_H
#define ACC2CUDA_RUNTIME_LAUNCH_MODULES_H

#include "Device/Work.h"

namespace acc2cuda::runtime {

LoadedKernel &loadKernel(Work &W, const acc2cuda_kernel &Kernel);
/// The kernel's `__launch_bounds__`, as its PTX gives it; 0 without.
int declaredThreads(const acc2cuda_kernel &Kernel);
/// Empty if the module has no such variable.
DeviceBuffer findVariable(Work &W, const acc2cuda_module &Module,
                          const char *Symbol);

} // namespace acc2cuda::runtime

#endif
