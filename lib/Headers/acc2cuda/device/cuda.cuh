// The CUDA language, for Clang without the toolkit's headers.
#ifndef ACC2CUDA_DEVICE_CUDA_CUH
#define ACC2CUDA_DEVICE_CUDA_CUH

// As in host code, and under nvcc, `float x[] = {0.5 * i}` is no error.
#pragma clang diagnostic ignored "-Wc++11-narrowing"

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#define ACC2CUDA_BUILTIN __device__ __forceinline__ __attribute__((nodebug))

// Vector types. vectors.cuh has the others.

#define ACC2CUDA_VECTOR_MAKER ACC2CUDA_BUILTIN __host__
#define ACC2CUDA_FOUR(name, T, alignment)                                      \
  struct alignas(alignment) name {                                             \
    T x, y, z, w;                                                              \
  };                                                                           \
  ACC2CUDA_VECTOR_MAKER name make_##name(T x, T y, T z, T w) {                 \
    return {x, y, z, w};                                                       \
  }
#define ACC2CUDA_VECTORS(name, T)                                              \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                           \
  struct name##3 { T x, y, z; };                                               \
  ACC2CUDA_VECTOR_MAKER name##2 make_##name##2(T x, T y) { return {x, y}; }    \
  ACC2CUDA_VECTOR_MAKER name##3 make_##name##3(T x, T y, T z) {                \
    return {x, y, z};                                                          \
  }                                                                            \
  ACC2CUDA_FOUR(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)
ACC2CUDA_VECTORS(int, int)
ACC2CUDA_VECTORS(uint, unsigned)
ACC2CUDA_VECTORS(float, float)
ACC2CUDA_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
};

// threadIdx and kin

#include <__clang_cuda_builtin_vars.h>

#define ACC2CUDA_COORDINATES(name)                                             \
  ACC2CUDA_BUILTIN __cuda_builtin_##name##_t::operator dim3() const {          \
    return {x, y, z};                                                          \
  }                                                                            \
  ACC2CUDA_BUILTIN __cuda_builtin_##name##_t::operator uint3() const {         \
    return {x, y, z};                                                          \
  }
ACC2CUDA_COORDINATES(threadIdx)
ACC2CUDA_COORDINATES(blockIdx)
ACC2CUDA_COORDINATES(blockDim)
ACC2CUDA_COORDINATES(gridDim)
#undef ACC2CUDA_COORDINATES

// A library's functions count as the host's, and may call the rest.
#ifdef ACC2CUDA_WITH_LIBRARIES
#undef ACC2CUDA_BUILTIN
#define ACC2CUDA_BUILTIN                                                       \
  __host__ __device__ __forceinline__ __attribute__((nodebug))
#endif

#endif
