// The passes, in the order in which Lower.cpp runs them. Each is one file.

#ifndef ACC2CUDA_LIB_LOWER_PASSES_H
#define ACC2CUDA_LIB_LOWER_PASSES_H

#include "acc2cuda/Lower/Verify.h"

namespace acc2cuda {

void guardWrites(Kernel &K);
void broadcastResults(Kernel &K);
void placeBarriers(Kernel &K);
void fitWorkersToWarps(Kernel &K);
void shareOutBlock(Kernel &K);

/// The part of verify() that follows the flow of control.
std::optional<Fault> findRace(const Node &Tree);

} // namespace acc2cuda

#endif
