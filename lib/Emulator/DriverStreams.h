// The driver's functions for streams and events. Driver.cpp holds the lock and
// finds the context for them.

#ifndef ACC2CUDA_LIB_EMULATOR_DRIVERSTREAMS_H
#define ACC2CUDA_LIB_EMULATOR_DRIVERSTREAMS_H

#include "Driver.h"

namespace acc2cuda::emulator {

Stream *findStream(Context &C, cuda::Stream Handle);

/// Queues work on a stream, which must be of the current context. The work is
/// given where to note its accesses, or null.
Result submit(Context &C, cuda::Stream Handle,
              std::function<Result(Footprint *)> Work);

Result ctxSynchronize(Context &C);
Result streamCreate(Context &C, cuda::Stream *Out, unsigned Flags);
Result streamDestroy(Machine &M, cuda::Stream Handle);
Result streamQuery(Context &C, cuda::Stream Handle);
Result streamSynchronize(Context &C, cuda::Stream Handle);
Result streamWaitEvent(Context &C, cuda::Stream Handle, cuda::Event For,
                       unsigned Flags);
Result eventCreate(Context &C, cuda::Event *Out, unsigned Flags);
Result eventDestroy(Machine &M, cuda::Event Handle);
Result eventRecord(Context &C, cuda::Event Handle, cuda::Stream In);
Result eventSynchronize(Machine &M, cuda::Event Handle);

} // namespace acc2cuda::emulator

#endif
