// What generated kernels include: CUDA's own vocabulary, the parts of the C
// library that a GPU has, and the helpers in namespace acc.
#ifndef ACC2CUDA_DEVICE_CUH
#define ACC2CUDA_DEVICE_CUH

// To compile sooner, acc2cuda defines an ACC2CUDA_WITHOUT_ macro for each part
// that a file has no use for.
#ifndef ACC2CUDA_WITHOUT_LIMITS
#include <float.h>
#include <limits.h>
#endif
#include <stddef.h>
#include <stdint.h>

#ifdef __NVCC__
#include <acc2cuda/device/promotions.cuh>
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#elif defined(ACC2CUDA_WITH_LIBRARIES)
// The file includes libraries, which need the host's C library.
#include <acc2cuda/device/cuda.cuh>
#include <acc2cuda/device/intrinsics.cuh>
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
__device__ double rsqrt(double) __asm__("__nv_rsqrt");
__device__ float rsqrt(float) __asm__("__nv_rsqrtf");
__device__ float rsqrtf(float) __asm__("__nv_rsqrtf");
#else
// Under Clang these stand in for the toolkit's headers and the C++ library,
// which would take longer to parse than the kernels take to compile.
#include <acc2cuda/device/cuda.cuh>
#include <acc2cuda/device/libc.cuh>
#ifndef ACC2CUDA_WITHOUT_INTRINSICS
#include <acc2cuda/device/intrinsics.cuh>
#endif
#ifndef ACC2CUDA_WITHOUT_MATH
#include <acc2cuda/device/libm.cuh>
#endif
#ifndef ACC2CUDA_WITHOUT_LIBDEVICE
#include <acc2cuda/device/libdevice.cuh>
#endif
#endif

#ifndef ACC2CUDA_WITHOUT_LOOPS
#include <acc2cuda/device/loops.cuh>
#endif
#ifndef ACC2CUDA_WITHOUT_REDUCTIONS
#include <acc2cuda/device/reductions.cuh>
#endif
#ifndef ACC2CUDA_WITHOUT_HELPERS
#include <acc2cuda/device/atomics.cuh>
#include <acc2cuda/device/loops.cuh>
#include <acc2cuda/device/objects.cuh>
#include <acc2cuda/device/reductions.cuh>
#endif

#include <acc2cuda/device_type.h>

__host__ __device__ constexpr int acc_on_device(int type) {
  return type == acc_device_not_host || type == acc_device_nvidia;
}

namespace acc {
__device__ constexpr int is_device_code() { return 1; }
#ifdef __CUDA_ARCH__
__device__ constexpr int current_device_sm() { return __CUDA_ARCH__ / 10; }
#else
__device__ int current_device_sm();
#endif
} // namespace acc

#endif
