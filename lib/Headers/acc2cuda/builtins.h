/* What CUDA's built-in functions do in the host version of a region. */
#ifndef ACC2CUDA_BUILTINS_H
#define ACC2CUDA_BUILTINS_H
#pragma GCC system_header

#define ACC2CUDA_HOST_VERSION static __inline__ __attribute__((overloadable))

/* Stores `value`, which may use `__old`, at `x`, and gives the old value. */
#define ACC2CUDA_ATOMICALLY(x, value)                                          \
  __extension__({                                                              \
    __typeof__(*x) __old, __new;                                               \
    __atomic_load(x, &__old, __ATOMIC_RELAXED);                                \
    do                                                                         \
      __new = value;                                                           \
    while (!__atomic_compare_exchange(x, &__old, &__new, 0, __ATOMIC_RELAXED,  \
                                      __ATOMIC_RELAXED));                      \
    __old;                                                                     \
  })

#define ACC2CUDA_HOST_atomicAdd(x, v) ACC2CUDA_ATOMICALLY(x, __old + v)
#define ACC2CUDA_HOST_atomicSub(x, v) __atomic_fetch_sub(x, v, __ATOMIC_RELAXED)
#define ACC2CUDA_HOST_atomicExch(x, v) ACC2CUDA_ATOMICALLY(x, v)
#define ACC2CUDA_HOST_atomicMin(x, v) __atomic_fetch_min(x, v, __ATOMIC_RELAXED)
#define ACC2CUDA_HOST_atomicMax(x, v) __atomic_fetch_max(x, v, __ATOMIC_RELAXED)
#define ACC2CUDA_HOST_atomicAnd(x, v) __atomic_fetch_and(x, v, __ATOMIC_RELAXED)
#define ACC2CUDA_HOST_atomicOr(x, v) __atomic_fetch_or(x, v, __ATOMIC_RELAXED)
#define ACC2CUDA_HOST_atomicXor(x, v) __atomic_fetch_xor(x, v, __ATOMIC_RELAXED)
#define ACC2CUDA_HOST_atomicInc(x, last)                                       \
  ACC2CUDA_ATOMICALLY(x, __old >= last ? 0 : __old + 1)
#define ACC2CUDA_HOST_atomicDec(x, last)                                       \
  ACC2CUDA_ATOMICALLY(x, __old == 0 || __old > last ? last : __old - 1)
#define ACC2CUDA_HOST_atomicCAS(x, expected, v)                                \
  (__atomic_compare_exchange(x, &expected, &v, 0, __ATOMIC_SEQ_CST,            \
                             __ATOMIC_SEQ_CST),                                \
   expected)

#define ACC2CUDA_HOST___threadfence() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define ACC2CUDA_HOST___threadfence_block ACC2CUDA_HOST___threadfence
#define ACC2CUDA_HOST___threadfence_system ACC2CUDA_HOST___threadfence

#define ACC2CUDA_HOST___popc __builtin_popcount
#define ACC2CUDA_HOST___popcll __builtin_popcountll
#define ACC2CUDA_HOST___clz(x) __builtin_clzg((unsigned)x, 32)
#define ACC2CUDA_HOST___clzll(x) __builtin_clzg((unsigned long long)x, 64)
#define ACC2CUDA_HOST___ffs __builtin_ffs
#define ACC2CUDA_HOST___ffsll __builtin_ffsll
#define ACC2CUDA_HOST___brev __builtin_bitreverse32
#define ACC2CUDA_HOST___umulhi(a, b) (unsigned long long)a *b >> 32

#define ACC2CUDA_HOST___float_as_int(x) __builtin_bit_cast(int, x)
#define ACC2CUDA_HOST___float_as_uint(x) __builtin_bit_cast(unsigned, x)
#define ACC2CUDA_HOST___int_as_float(x) __builtin_bit_cast(float, x)
#define ACC2CUDA_HOST___uint_as_float(x) __builtin_bit_cast(float, x)
#define ACC2CUDA_HOST___double_as_longlong(x) __builtin_bit_cast(long long, x)
#define ACC2CUDA_HOST___longlong_as_double(x) __builtin_bit_cast(double, x)

#define ACC2CUDA_HOST___fdividef(a, b) a / b
#define ACC2CUDA_HOST_rsqrt(x) 1 / __builtin_elementwise_sqrt(x)
#define ACC2CUDA_HOST_rsqrtf ACC2CUDA_HOST_rsqrt

#define ACC2CUDA_HOST___builtin_is_device_code() 0
#define ACC2CUDA_HOST___builtin_current_device_sm() 0

#endif
