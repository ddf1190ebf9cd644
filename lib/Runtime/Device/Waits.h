// The wait clause, directive and routines (OpenACC 2.16).

#ifndef ACC2CUDA_RUNTIME_DEVICE_WAITS_H
#define ACC2CUDA_RUNTIME_DEVICE_WAITS_H

#include "Device.h"

namespace acc2cuda::runtime {

/// Makes queue `Waiter` of `Dev`, or the host if that is SyncQueue, wait for
/// one queue of `Source`, or for all.
void waitForQueues(const Site &Where, Device &Dev, QueueId Waiter,
                   Device &Source, std::optional<QueueId> Which);

bool queuesAreIdle(const Site &Where, Device &Source,
                   std::optional<QueueId> Which);

} // namespace acc2cuda::runtime

#endif
