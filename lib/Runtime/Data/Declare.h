// `declare` at file scope: data that is present for as long as its file is
// loaded (OpenACC 2.13).

#ifndef ACC2CUDA_RUNTIME_DATA_DECLARE_H
#define ACC2CUDA_RUNTIME_DATA_DECLARE_H

#include "Device/Work.h"

namespace acc2cuda::runtime {

/// Carries out those that this device has not seen yet.
void applyDeclarations(Work &W);
/// When a file is unloaded: first for the process, then for each device.
void forgetDeclarations(const acc2cuda_module &Module);
void undoDeclarations(Work &W, const acc2cuda_module &Module);

/// Points the `declare link` variables in `M` at it, or at nothing.
void followMapping(Work &W, const Mapping &M, bool Present);

} // namespace acc2cuda::runtime

#endif
