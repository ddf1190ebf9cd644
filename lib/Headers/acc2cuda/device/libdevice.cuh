// The part of <math.h> that comes from NVIDIA's libdevice.
#ifndef ACC2CUDA_DEVICE_LIBDEVICE_CUH
#define ACC2CUDA_DEVICE_LIBDEVICE_CUH

#include <acc2cuda/device/libm.cuh>

// sin(double), sin(float) and sinf(float), as other names for its functions.
#define ACC2CUDA_LIBRARY(result, name, parameters, symbol)                     \
  __device__ result(double) name parameters(double) __asm__("__nv_" #symbol);  \
  __device__ result(float)                                                     \
      name parameters(float) __asm__("__nv_" #symbol "f");                     \
  __device__ result(float)                                                     \
      name##f parameters(float) __asm__("__nv_" #symbol "f");

#define ACC2CUDA_X_INT(T) (T x, int n)
#define ACC2CUDA_INT_X(T) (int n, T x)
#define ACC2CUDA_X_INTPTR(T) (T x, int *n)
#define ACC2CUDA_X_PTR(T) (T x, T * y)
#define ACC2CUDA_X_PTR_PTR(T) (T x, T * y, T * z)
#define ACC2CUDA_XY_INTPTR(T) (T x, T y, int *n)
#define ACC2CUDA_REAL(T) T
#define ACC2CUDA_INT(T) int
#define ACC2CUDA_LONG(T) long
#define ACC2CUDA_LONG_LONG(T) long long
#define ACC2CUDA_VOID(T) void

#define ACC2CUDA_LIBRARY_1(name)                                               \
  ACC2CUDA_LIBRARY(ACC2CUDA_REAL, name, ACC2CUDA_X, name)                      \
  ACC2CUDA_PROMOTING(name)
#define ACC2CUDA_LIBRARY_2(name)                                               \
  ACC2CUDA_LIBRARY(ACC2CUDA_REAL, name, ACC2CUDA_XY, name)                     \
  ACC2CUDA_PROMOTING(name)
#define ACC2CUDA_TO_INTEGER(result, name, symbol)                              \
  ACC2CUDA_LIBRARY(result, name, ACC2CUDA_X, symbol) ACC2CUDA_PROMOTING(name)

// clang-format off
ACC2CUDA_LIBRARY_1(sin)    ACC2CUDA_LIBRARY_1(cos)    ACC2CUDA_LIBRARY_1(tan)
ACC2CUDA_LIBRARY_1(asin)   ACC2CUDA_LIBRARY_1(acos)   ACC2CUDA_LIBRARY_1(atan)
ACC2CUDA_LIBRARY_1(sinh)   ACC2CUDA_LIBRARY_1(cosh)   ACC2CUDA_LIBRARY_1(tanh)
ACC2CUDA_LIBRARY_1(asinh)  ACC2CUDA_LIBRARY_1(acosh)  ACC2CUDA_LIBRARY_1(atanh)
ACC2CUDA_LIBRARY_1(exp)    ACC2CUDA_LIBRARY_1(exp2)   ACC2CUDA_LIBRARY_1(exp10)
ACC2CUDA_LIBRARY_1(log)    ACC2CUDA_LIBRARY_1(log2)   ACC2CUDA_LIBRARY_1(log10)
ACC2CUDA_LIBRARY_1(expm1)  ACC2CUDA_LIBRARY_1(log1p)  ACC2CUDA_LIBRARY_1(logb)
ACC2CUDA_LIBRARY_1(cbrt)   ACC2CUDA_LIBRARY_1(rsqrt)  ACC2CUDA_LIBRARY_1(round)
ACC2CUDA_LIBRARY_1(erf)    ACC2CUDA_LIBRARY_1(erfc)
ACC2CUDA_LIBRARY_1(lgamma) ACC2CUDA_LIBRARY_1(tgamma)
ACC2CUDA_LIBRARY_1(j0)     ACC2CUDA_LIBRARY_1(j1)
ACC2CUDA_LIBRARY_1(y0)     ACC2CUDA_LIBRARY_1(y1)
ACC2CUDA_LIBRARY_2(pow)    ACC2CUDA_LIBRARY_2(atan2)  ACC2CUDA_LIBRARY_2(hypot)
ACC2CUDA_LIBRARY_2(fmod)   ACC2CUDA_LIBRARY_2(fdim)
ACC2CUDA_LIBRARY_2(remainder) ACC2CUDA_LIBRARY_2(nextafter)

ACC2CUDA_TO_INTEGER(ACC2CUDA_INT, ilogb, ilogb)
ACC2CUDA_TO_INTEGER(ACC2CUDA_LONG, lrint, llrint)
ACC2CUDA_TO_INTEGER(ACC2CUDA_LONG, lround, llround)
ACC2CUDA_TO_INTEGER(ACC2CUDA_LONG_LONG, llrint, llrint)
ACC2CUDA_TO_INTEGER(ACC2CUDA_LONG_LONG, llround, llround)
ACC2CUDA_LIBRARY(ACC2CUDA_REAL, ldexp, ACC2CUDA_X_INT, ldexp)
ACC2CUDA_LIBRARY(ACC2CUDA_REAL, scalbn, ACC2CUDA_X_INT, scalbn)
ACC2CUDA_LIBRARY(ACC2CUDA_REAL, jn, ACC2CUDA_INT_X, jn)
ACC2CUDA_LIBRARY(ACC2CUDA_REAL, yn, ACC2CUDA_INT_X, yn)
ACC2CUDA_LIBRARY(ACC2CUDA_REAL, frexp, ACC2CUDA_X_INTPTR, frexp)
ACC2CUDA_LIBRARY(ACC2CUDA_REAL, modf, ACC2CUDA_X_PTR, modf)
ACC2CUDA_LIBRARY(ACC2CUDA_REAL, remquo, ACC2CUDA_XY_INTPTR, remquo)
ACC2CUDA_LIBRARY(ACC2CUDA_VOID, sincos, ACC2CUDA_X_PTR_PTR, sincos);
// clang-format on

template <class T, class = acc::detail::enable_if<acc::detail::is_integer<T>>>
ACC2CUDA_BUILTIN double ldexp(T x, int n) {
  return ldexp(static_cast<double>(x), n);
}
template <class T, class = acc::detail::enable_if<acc::detail::is_integer<T>>>
ACC2CUDA_BUILTIN double frexp(T x, int *n) {
  return frexp(static_cast<double>(x), n);
}
ACC2CUDA_BUILTIN double scalbln(double x, long n) {
  return scalbn(x, n > __INT_MAX__    ? __INT_MAX__
                   : n < -__INT_MAX__ ? -__INT_MAX__
                                      : static_cast<int>(n));
}
ACC2CUDA_BUILTIN float scalblnf(float x, long n) { return scalbln(x, n); }

// CUDA's fast versions

__device__ float __sinf(float x) __asm__("__nv_fast_sinf");
__device__ float __cosf(float x) __asm__("__nv_fast_cosf");
__device__ float __expf(float x) __asm__("__nv_fast_expf");
__device__ float __logf(float x) __asm__("__nv_fast_logf");
__device__ float __powf(float x, float y) __asm__("__nv_fast_powf");
__device__ float __fdividef(float x, float y) __asm__("__nv_fast_fdividef");

#endif
