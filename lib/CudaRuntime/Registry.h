// The device code that nvcc's objects register when the program starts.

#ifndef ACC2CUDA_LIB_CUDARUNTIME_REGISTRY_H
#define ACC2CUDA_LIB_CUDARUNTIME_REGISTRY_H

#include "Entry.h"

namespace acc2cuda::cudart {

/// The kernel whose host function is \p Stub, on the current device.
Result findKernel(const void *Stub, cuda::Function &Out);
/// Its copy of the variable that the host knows by \p Symbol.
Result findVariable(const void *Symbol, DevicePtr &Out);

} // namespace acc2cuda::cudart

#endif
