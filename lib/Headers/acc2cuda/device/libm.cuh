// <math.h> with its C++ overloads, for Clang without the toolkit's headers.
// What is more than an instruction or two is in libdevice.cuh.
#ifndef ACC2CUDA_DEVICE_LIBM_CUH
#define ACC2CUDA_DEVICE_LIBM_CUH

#include <acc2cuda/device/cuda.cuh>
#include <acc2cuda/device/traits.cuh>

#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define HUGE_VAL (__builtin_huge_val())
#define HUGE_VALF (__builtin_huge_valf())
#ifndef INFINITY
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#endif
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

// An instruction: sqrt(double), sqrt(float) and sqrtf(float).
#define ACC2CUDA_NATIVE(name, parameters, ...)                                 \
  ACC2CUDA_BUILTIN double name parameters(double) {                            \
    return __builtin_##name(__VA_ARGS__);                                      \
  }                                                                            \
  ACC2CUDA_BUILTIN float name parameters(float) {                              \
    return __builtin_##name##f(__VA_ARGS__);                                   \
  }                                                                            \
  ACC2CUDA_BUILTIN float name##f parameters(float) {                           \
    return __builtin_##name##f(__VA_ARGS__);                                   \
  }
// Integers and mixed arguments are computed in double.
#define ACC2CUDA_PROMOTING(name)                                               \
  template <class... T,                                                        \
            class =                                                            \
                acc::detail::enable_if<(acc::detail::is_number<T> && ...)>>    \
  ACC2CUDA_BUILTIN auto name(T... x) {                                         \
    return name(static_cast<double>(x)...);                                    \
  }

#define ACC2CUDA_X(T) (T x)
#define ACC2CUDA_XY(T) (T x, T y)
#define ACC2CUDA_XYZ(T) (T x, T y, T z)

#define ACC2CUDA_NATIVE_1(name)                                                \
  ACC2CUDA_NATIVE(name, ACC2CUDA_X, x) ACC2CUDA_PROMOTING(name)
#define ACC2CUDA_NATIVE_2(name)                                                \
  ACC2CUDA_NATIVE(name, ACC2CUDA_XY, x, y) ACC2CUDA_PROMOTING(name)

// clang-format off
ACC2CUDA_NATIVE_1(fabs)    ACC2CUDA_NATIVE_1(sqrt)    ACC2CUDA_NATIVE_1(ceil)
ACC2CUDA_NATIVE_1(floor)   ACC2CUDA_NATIVE_1(trunc)   ACC2CUDA_NATIVE_1(rint)
ACC2CUDA_NATIVE_2(fmin)    ACC2CUDA_NATIVE_2(fmax)    ACC2CUDA_NATIVE_2(copysign)
ACC2CUDA_NATIVE_1(nearbyint)
ACC2CUDA_NATIVE(fma, ACC2CUDA_XYZ, x, y, z) ACC2CUDA_PROMOTING(fma)
    // clang-format on

    ACC2CUDA_BUILTIN double nan(const char *) {
  return __builtin_nan("");
}
ACC2CUDA_BUILTIN float nanf(const char *) { return __builtin_nanf(""); }
ACC2CUDA_BUILTIN double abs(double x) { return fabs(x); }
ACC2CUDA_BUILTIN float abs(float x) { return fabs(x); }

// Classification. The rest of it, which nvcc lacks too, is in extras.cuh.

#define ACC2CUDA_TEST(name)                                                    \
  ACC2CUDA_BUILTIN bool name(double x) { return __builtin_##name(x); }         \
  ACC2CUDA_BUILTIN bool name(float x) { return __builtin_##name(x); }          \
  ACC2CUDA_PROMOTING(name)
ACC2CUDA_TEST(isnan)
ACC2CUDA_TEST(isinf)
ACC2CUDA_TEST(isfinite)
ACC2CUDA_TEST(signbit)

// CUDA's additions

#define ACC2CUDA_EXTREME(name, order)                                          \
  template <class A, class B,                                                  \
            class = acc::detail::enable_if<acc::detail::is_number<A> &&        \
                                           acc::detail::is_number<B>>,         \
            class T = decltype(A() + B())>                                     \
  ACC2CUDA_BUILTIN T name(A a, B b) {                                          \
    if constexpr (acc::detail::is_floating<T>)                                 \
      return f##name(T(a), T(b));                                              \
    else                                                                       \
      return T(a) order T(b) ? T(a) : T(b);                                    \
  }
ACC2CUDA_EXTREME(min, <)
ACC2CUDA_EXTREME(max, >)

#endif
