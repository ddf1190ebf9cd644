// The host's half of -gpu=boundscheck, around one launch.

#ifndef ACC2CUDA_RUNTIME_CHECKS_BOUNDSCHECK_H
#define ACC2CUDA_RUNTIME_CHECKS_BOUNDSCHECK_H

#include "Device/Work.h"

namespace acc2cuda::runtime {

/// Shows the kernels which memory they have. Returns the block that holds that.
DevicePtr publishSections(Work &W,
                          const std::vector<DeviceBuffer> &Temporaries);
/// Waits for the kernel, and stops the program if it left a section.
void reportOverrun(Work &W, DevicePtr Sections);

} // namespace acc2cuda::runtime

#endif
