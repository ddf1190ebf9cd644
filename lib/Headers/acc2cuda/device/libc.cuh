// The C library's functions that CUDA has on the device, math aside, for Clang
// without the toolkit's headers.
#ifndef ACC2CUDA_DEVICE_LIBC_CUH
#define ACC2CUDA_DEVICE_LIBC_CUH

#include <acc2cuda/device/cuda.cuh>
#include <stddef.h>

// The driver provides these.
extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t bytes) __attribute__((nothrow, malloc));
__device__ void free(void *address) __attribute__((nothrow));
__device__ void __assertfail(const char *message, const char *file,
                             unsigned line, const char *function,
                             size_t character_size);
}

#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(...)                                                            \
  ((__VA_ARGS__)                                                               \
       ? static_cast<void>(0)                                                  \
       : __assertfail(#__VA_ARGS__, __FILE__, __LINE__, __func__, 1))
#endif

ACC2CUDA_BUILTIN void *memcpy(void *to, const void *from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
ACC2CUDA_BUILTIN void *memset(void *to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}

ACC2CUDA_BUILTIN int abs(int x) { return __builtin_abs(x); }
ACC2CUDA_BUILTIN long abs(long x) { return __builtin_labs(x); }
ACC2CUDA_BUILTIN long long abs(long long x) { return __builtin_llabs(x); }
ACC2CUDA_BUILTIN long labs(long x) { return __builtin_labs(x); }
ACC2CUDA_BUILTIN long long llabs(long long x) { return __builtin_llabs(x); }

#endif
