// The library's public interface; all else in it is hidden.

#ifndef ACC2CUDA_RUNTIME_EXPORTS_H
#define ACC2CUDA_RUNTIME_EXPORTS_H

#pragma GCC visibility push(default)
#include <acc2cuda/managed.h>
#include <acc2cuda/runtime.h>
#include <acc2cuda/statics.h>
#include <acc_callback.h>
#include <accel.h>
#include <openacc.h>
#pragma GCC visibility pop

#endif
