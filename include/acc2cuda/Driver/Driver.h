// The acc2cuda command.

#ifndef ACC2CUDA_DRIVER_DRIVER_H
#define ACC2CUDA_DRIVER_DRIVER_H

namespace acc2cuda {

/// Takes the arguments of `main`, and returns its status.
int runCommand(int Count, const char **Arguments);

} // namespace acc2cuda

#endif
