// Streams and events.

#include "Entry.h"

using namespace acc2cuda::cudart;
using acc2cuda::cuda::Event;
using acc2cuda::cuda::Stream;

ACC2CUDA_ENTRY Result cudaStreamCreateWithFlags(Stream *Out, unsigned Flags) {
  ACC2CUDA_PASS_ON(cudaStreamCreateWithFlags, Out, Flags)
  return perform([&](Driver Cuda) { return Cuda.streamCreate(Out, Flags); });
}

ACC2CUDA_ENTRY Result cudaStreamCreate(Stream *Out) {
  ACC2CUDA_PASS_ON(cudaStreamCreate, Out)
  return cudaStreamCreateWithFlags(Out, 0);
}

ACC2CUDA_ENTRY Result cudaStreamDestroy(Stream Which) {
  ACC2CUDA_PASS_ON(cudaStreamDestroy, Which)
  return perform([&](Driver Cuda) { return Cuda.streamDestroy(Which); });
}

ACC2CUDA_ENTRY Result cudaStreamQuery(Stream Which) {
  ACC2CUDA_PASS_ON(cudaStreamQuery, Which)
  return perform([&](Driver Cuda) { return Cuda.streamQuery(plain(Which)); });
}

ACC2CUDA_ENTRY Result cudaStreamSynchronize(Stream Which) {
  ACC2CUDA_PASS_ON(cudaStreamSynchronize, Which)
  return perform(
      [&](Driver Cuda) { return Cuda.streamSynchronize(plain(Which)); });
}

ACC2CUDA_ENTRY Result cudaStreamWaitEvent(Stream Waiter, Event For,
                                          unsigned Flags) {
  ACC2CUDA_PASS_ON(cudaStreamWaitEvent, Waiter, For, Flags)
  return perform([&](Driver Cuda) {
    return Cuda.streamWaitEvent(plain(Waiter), For, Flags);
  });
}

ACC2CUDA_ENTRY Result cudaEventCreateWithFlags(Event *Out, unsigned Flags) {
  ACC2CUDA_PASS_ON(cudaEventCreateWithFlags, Out, Flags)
  return perform([&](Driver Cuda) { return Cuda.eventCreate(Out, Flags); });
}

ACC2CUDA_ENTRY Result cudaEventCreate(Event *Out) {
  ACC2CUDA_PASS_ON(cudaEventCreate, Out)
  return cudaEventCreateWithFlags(Out, 0);
}

ACC2CUDA_ENTRY Result cudaEventDestroy(Event Which) {
  ACC2CUDA_PASS_ON(cudaEventDestroy, Which)
  return perform([&](Driver Cuda) { return Cuda.eventDestroy(Which); });
}

ACC2CUDA_ENTRY Result cudaEventRecord(Event Which, Stream On) {
  ACC2CUDA_PASS_ON(cudaEventRecord, Which, On)
  return perform(
      [&](Driver Cuda) { return Cuda.eventRecord(Which, plain(On)); });
}

ACC2CUDA_ENTRY Result cudaEventSynchronize(Event Which) {
  ACC2CUDA_PASS_ON(cudaEventSynchronize, Which)
  return perform([&](Driver Cuda) { return Cuda.eventSynchronize(Which); });
}

/// Here an event is reached as soon as somebody asks.
ACC2CUDA_ENTRY Result cudaEventQuery(Event Which) {
  ACC2CUDA_PASS_ON(cudaEventQuery, Which)
  return cudaEventSynchronize(Which);
}

/// Always zero: the simulator knows nothing of time.
ACC2CUDA_ENTRY Result cudaEventElapsedTime(float *Milliseconds, Event Start,
                                           Event End) {
  ACC2CUDA_PASS_ON(cudaEventElapsedTime, Milliseconds, Start, End)
  *Milliseconds = 0;
  return cudaEventSynchronize(End);
}
