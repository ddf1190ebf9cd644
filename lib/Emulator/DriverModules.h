// The driver's functions for modules and launches. Driver.cpp holds the lock
// and finds the context for them.

#ifndef ACC2CUDA_LIB_EMULATOR_DRIVERMODULES_H
#define ACC2CUDA_LIB_EMULATOR_DRIVERMODULES_H

#include "Driver.h"

namespace acc2cuda::emulator {

Result moduleLoadData(Context &C, cuda::Module *Out, const void *Image);
Result moduleUnload(Context &C, cuda::Module Handle);
Result moduleGetFunction(Context &C, cuda::Function *Out, cuda::Module Handle,
                         const char *Name);
Result moduleGetGlobal(Context &C, DevicePtr *Out, std::size_t *Bytes,
                       cuda::Module Handle, const char *Name);
Result funcGetAttribute(Context &C, int *Value,
                        cuda::FunctionAttribute Attribute,
                        cuda::Function Handle);
Result occupancyMaxActiveBlocks(Context &C, int *Blocks, cuda::Function Handle,
                                int BlockSize, std::size_t SharedBytes);
Result launchKernel(Context &C, cuda::Function Handle, unsigned GridX,
                    unsigned GridY, unsigned GridZ, unsigned BlockX,
                    unsigned BlockY, unsigned BlockZ, unsigned SharedBytes,
                    cuda::Stream On, void **Parameters, void **Extra);

} // namespace acc2cuda::emulator

#endif
