// CUDA's common built-in functions, for Clang without the toolkit's headers.
#if !defined(ACC2CUDA_DEVICE_INTRINSICS_CUH) && !defined(__NVCC__)
#define ACC2CUDA_DEVICE_INTRINSICS_CUH

#include <acc2cuda/device/cuda.cuh>

// Barriers, fences and votes. Clang itself has __syncthreads.

ACC2CUDA_BUILTIN int __syncthreads_count(int p) { return __nvvm_bar0_popc(p); }
ACC2CUDA_BUILTIN int __syncthreads_and(int p) { return __nvvm_bar0_and(p); }
ACC2CUDA_BUILTIN int __syncthreads_or(int p) { return __nvvm_bar0_or(p); }
ACC2CUDA_BUILTIN void __syncwarp(unsigned mask = 0xffffffff) {
  __nvvm_bar_warp_sync(mask);
}
ACC2CUDA_BUILTIN void __threadfence_block() { __nvvm_membar_cta(); }
ACC2CUDA_BUILTIN void __threadfence() { __nvvm_membar_gl(); }
ACC2CUDA_BUILTIN void __threadfence_system() { __nvvm_membar_sys(); }
ACC2CUDA_BUILTIN unsigned __ballot_sync(unsigned mask, int p) {
  return __nvvm_vote_ballot_sync(mask, p);
}
ACC2CUDA_BUILTIN int __any_sync(unsigned mask, int p) {
  return __ballot_sync(mask, p) != 0;
}
ACC2CUDA_BUILTIN int __all_sync(unsigned mask, int p) {
  return __ballot_sync(mask, !p) == 0;
}
[[noreturn]] ACC2CUDA_BUILTIN void __trap() { __builtin_trap(); }

// Shuffles. `last` is the lane of a segment that none may read beyond.

#define ACC2CUDA_SHUFFLE(name, mode, last)                                     \
  template <class T>                                                           \
  ACC2CUDA_BUILTIN auto name(unsigned mask, T value, int lane,                 \
                             int width = 32) {                                 \
    struct words {                                                             \
      int word[sizeof(+value) / sizeof(int)];                                  \
    } bits = __builtin_bit_cast(words, +value);                                \
    const int segment = (32 - width) << 8 | (last);                            \
    bits.word[0] =                                                             \
        __nvvm_shfl_sync_##mode##_i32(mask, bits.word[0], lane, segment);      \
    if constexpr (sizeof bits > sizeof(int))                                   \
      bits.word[1] =                                                           \
          __nvvm_shfl_sync_##mode##_i32(mask, bits.word[1], lane, segment);    \
    return __builtin_bit_cast(decltype(+value), bits);                         \
  }
ACC2CUDA_SHUFFLE(__shfl_sync, idx, 31)
ACC2CUDA_SHUFFLE(__shfl_up_sync, up, 0)
ACC2CUDA_SHUFFLE(__shfl_down_sync, down, 31)
ACC2CUDA_SHUFFLE(__shfl_xor_sync, bfly, 31)
#undef ACC2CUDA_SHUFFLE

// Atomics

#define ACC2CUDA_ATOMIC(name, operation)                                       \
  template <class T, class V> ACC2CUDA_BUILTIN T name(T *address, V value) {   \
    return __scoped_atomic_##operation(address, T(value), __ATOMIC_RELAXED,    \
                                       __MEMORY_SCOPE_DEVICE);                 \
  }
ACC2CUDA_ATOMIC(atomicAdd, fetch_add)
ACC2CUDA_ATOMIC(atomicSub, fetch_sub)
ACC2CUDA_ATOMIC(atomicMin, fetch_min)
ACC2CUDA_ATOMIC(atomicMax, fetch_max)
ACC2CUDA_ATOMIC(atomicAnd, fetch_and)
ACC2CUDA_ATOMIC(atomicOr, fetch_or)
ACC2CUDA_ATOMIC(atomicXor, fetch_xor)
ACC2CUDA_ATOMIC(atomicExch, exchange_n)
#undef ACC2CUDA_ATOMIC

template <class V> ACC2CUDA_BUILTIN float atomicExch(float *address, V value) {
  float old, given = value;
  __scoped_atomic_exchange(address, &given, &old, __ATOMIC_RELAXED,
                           __MEMORY_SCOPE_DEVICE);
  return old;
}
ACC2CUDA_BUILTIN unsigned atomicInc(unsigned *address, unsigned last) {
  return __nvvm_atom_inc_gen_ui(address, last);
}
ACC2CUDA_BUILTIN unsigned atomicDec(unsigned *address, unsigned last) {
  return __nvvm_atom_dec_gen_ui(address, last);
}
template <class T, class E, class V>
ACC2CUDA_BUILTIN T atomicCAS(T *address, E expected, V value) {
  T old = expected, given = value;
  __scoped_atomic_compare_exchange(address, &old, &given, false,
                                   __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                   __MEMORY_SCOPE_DEVICE);
  return old;
}

// Memory and bits

ACC2CUDA_BUILTIN unsigned __isLocal(const void *address) {
  return __nvvm_isspacep_local(address);
}
template <class T> ACC2CUDA_BUILTIN T __ldg(const T *address) {
  return *address;
}

ACC2CUDA_BUILTIN int __popc(unsigned x) { return __builtin_popcount(x); }
ACC2CUDA_BUILTIN int __popcll(unsigned long long x) {
  return __builtin_popcountll(x);
}
ACC2CUDA_BUILTIN int __clz(unsigned x) { return __builtin_clzg(x, 32); }
ACC2CUDA_BUILTIN int __clzll(unsigned long long x) {
  return __builtin_clzg(x, 64);
}
ACC2CUDA_BUILTIN int __ffs(int x) { return __builtin_ffs(x); }
ACC2CUDA_BUILTIN int __ffsll(long long x) { return __builtin_ffsll(x); }
ACC2CUDA_BUILTIN unsigned __brev(unsigned x) {
  return __builtin_bitreverse32(x);
}
ACC2CUDA_BUILTIN unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned long long>(a) * b >> 32;
}

#define ACC2CUDA_BIT_CAST(name, To, From)                                      \
  ACC2CUDA_BUILTIN To name(From x) { return __builtin_bit_cast(To, x); }
ACC2CUDA_BIT_CAST(__float_as_int, int, float)
ACC2CUDA_BIT_CAST(__float_as_uint, unsigned, float)
ACC2CUDA_BIT_CAST(__int_as_float, float, int)
ACC2CUDA_BIT_CAST(__uint_as_float, float, unsigned)
ACC2CUDA_BIT_CAST(__double_as_longlong, long long, double)
ACC2CUDA_BIT_CAST(__longlong_as_double, double, long long)
#undef ACC2CUDA_BIT_CAST

#endif
