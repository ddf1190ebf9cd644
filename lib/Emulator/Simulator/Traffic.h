// What a warp's access to memory costs a GPU, in the units of Nsight Compute.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_TRAFFIC_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_TRAFFIC_H

#include "Addresses.h"
#include "Counts.h"

namespace acc2cuda::simulator {

void countTraffic(Counts &Into, const Access &A, Use How, Mask Lanes,
                  const Row &Addresses);

} // namespace acc2cuda::simulator

#endif
