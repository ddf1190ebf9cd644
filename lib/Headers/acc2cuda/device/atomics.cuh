// The atomic construct, on any scalar in any memory. An update is one
// instruction where the GPU has one that means what the C expression means, a
// compare-and-swap loop where the scalar is a word, and otherwise takes a lock.
#ifndef ACC2CUDA_DEVICE_ATOMICS_CUH
#define ACC2CUDA_DEVICE_ATOMICS_CUH

#include <acc2cuda/device/intrinsics.cuh>
#include <acc2cuda/device/operators.cuh>

#ifdef __NVCC__
// nvc has these for floating point, and CUDA has not. As templates they give
// way to the program's own.
#define ACC2CUDA_EXTREME(name, pick, T, Word)                                  \
  template <int = 0> __device__ __forceinline__ T name(T *x, T value) {        \
    for (T seen = *static_cast<volatile T *>(x);;) {                           \
      const T old = seen;                                                      \
      seen = atomicCAS(x, old, pick(old, value));                              \
      if (__builtin_bit_cast(Word, seen) == __builtin_bit_cast(Word, old))     \
        return old;                                                            \
    }                                                                          \
  }
#define ACC2CUDA_FLOATING_ATOMICS(T, Word)                                     \
  template <int = 0>                                                           \
  __device__ __forceinline__ T atomicCAS(T *x, T expected, T value) {          \
    return __builtin_bit_cast(T, atomicCAS(reinterpret_cast<Word *>(x),        \
                                           __builtin_bit_cast(Word, expected), \
                                           __builtin_bit_cast(Word, value)));  \
  }                                                                            \
  ACC2CUDA_EXTREME(atomicMin, fmin, T, Word)                                   \
  ACC2CUDA_EXTREME(atomicMax, fmax, T, Word)
ACC2CUDA_FLOATING_ATOMICS(float, unsigned)
ACC2CUDA_FLOATING_ATOMICS(double, unsigned long long)
#undef ACC2CUDA_FLOATING_ATOMICS
#undef ACC2CUDA_EXTREME
#endif

namespace acc {
namespace detail {

/// The operator of an exchange.
struct assign {
  template <class A, class B>
  __device__ __forceinline__ static B apply(A, B b) {
    return b;
  }
};

template <class To, class From>
__device__ __forceinline__ To bit_cast(const From &from) {
  return __builtin_bit_cast(To, from);
}

template <class Word>
__device__ __forceinline__ Word compare_and_swap(Word *x, Word expected,
                                                 Word value) {
  return atomicCAS(x, expected, value);
}

#ifdef __NVCC__
// nvcc has none for a byte, so swap the word around it.
__device__ __forceinline__ unsigned char
compare_and_swap(unsigned char *x, unsigned char expected,
                 unsigned char value) {
  const unsigned offset = uintptr_t(x) % 4, shift = 8 * offset;
  unsigned *around = reinterpret_cast<unsigned *>(x - offset);
  unsigned seen = *static_cast<volatile unsigned *>(around);
  while ((seen >> shift & 0xff) == expected) {
    const unsigned old = seen;
    seen = atomicCAS(around, old, old ^ unsigned(expected ^ value) << shift);
    if (seen == old)
      break;
  }
  return seen >> shift;
}
#endif

/// A complex number may be too large for a word, or not aligned like one.
template <class T> constexpr bool has_word_size = 8 % sizeof(T) == 0;
template <class T>
constexpr bool is_always_word = has_word_size<T> && alignof(T) == sizeof(T);
template <class T> __device__ __forceinline__ bool is_aligned_as_word(T *x) {
  return alignof(T) == sizeof(T) || uintptr_t(x) % sizeof(T) == 0;
}

template <class Op, class T, class V>
__device__ __forceinline__ T fetch_by_swapping(T *x, V v) {
  using Word = word<sizeof(T)>;
  Word *bits = reinterpret_cast<Word *>(x);
  Word seen = *static_cast<volatile Word *>(bits), old;
  do {
    old = seen;
    seen = compare_and_swap(bits, old,
                            bit_cast<Word>(combine<Op>(bit_cast<T>(old), v)));
  } while (seen != old);
  return bit_cast<T>(old);
}

/// Keeps other threads from an object while it lives. Objects share a few
/// locks.
template <class T> class locked {
public:
  __device__ __forceinline__ explicit locked(T *x)
      : parts(reinterpret_cast<Word *>(x)) {
    static __device__ unsigned locks[256];
    lock = &locks[uintptr_t(x) / sizeof(T) % 256];
    while (atomicCAS(lock, 0U, 1U) != 0) {
    }
    __threadfence();
  }
  __device__ __forceinline__ ~locked() {
    __threadfence();
    atomicExch(lock, 0U);
  }

  __device__ __forceinline__ T read() const {
    words bits;
    for (size_t i = 0; i < count; ++i)
      bits.part[i] = parts[i];
    return bit_cast<T>(bits);
  }
  __device__ __forceinline__ void write(T value) const {
    const words bits = bit_cast<words>(value);
    for (size_t i = 0; i < count; ++i)
      parts[i] = bits.part[i];
  }

private:
  using Word = word<(alignof(T) < 8 ? alignof(T) : 8)>;
  static constexpr size_t count = sizeof(T) / sizeof(Word);
  struct words {
    Word part[count];
  };

  volatile Word *parts;
  unsigned *lock;
};

template <class Op, class Wanted>
constexpr bool is_either_way = is_one_of<Op, Wanted, reversed<Wanted>>;

template <class Op, class T, class V>
__device__ __forceinline__ T fetch_in_memory(T *x, V v) {
  if constexpr (has_word_size<T> && sizeof(T) >= 4) {
    using Word = word<sizeof(T)>;
    Word *bits = reinterpret_cast<Word *>(x);
    if constexpr (is_same<Op, assign>) {
      if (is_aligned_as_word(x))
        return bit_cast<T>(atomicExch(bits, bit_cast<Word>(T(v))));
    } else if constexpr (is_integer<T> && is_integer<V>) {
      // The low bits of these results depend on the operands' low bits alone.
      if constexpr (is_either_way<Op, add>)
        return T(atomicAdd(bits, Word(v)));
      else if constexpr (is_same<Op, subtract>)
        return T(atomicAdd(bits, -Word(v)));
      else if constexpr (is_either_way<Op, bit_and>)
        return T(atomicAnd(bits, Word(v)));
      else if constexpr (is_either_way<Op, bit_or>)
        return T(atomicOr(bits, Word(v)));
      else if constexpr (is_either_way<Op, bit_xor>)
        return T(atomicXor(bits, Word(v)));
    } else if constexpr (is_one_of<T, float, double> && is_number<V> &&
                         (is_either_way<Op, add> || is_same<Op, subtract>)) {
      // The sum of two floats is the same when it is first rounded to double.
      if (is_same<decltype(T() + v), T> || T(v) == v)
        return atomicAdd(x, is_same<Op, subtract> ? -T(v) : T(v));
    }
  }
  if constexpr (has_word_size<T>) {
    if (is_aligned_as_word(x))
      return fetch_by_swapping<Op>(x, v);
  }
  if constexpr (!is_always_word<T>) {
    const locked<T> object(x);
    const T old = object.read();
    object.write(combine<Op>(old, v));
    return old;
  }
  __builtin_unreachable();
}

} // namespace detail

/// `x = x op v`; returns the old value.
template <class Op, class T, class V>
__device__ __forceinline__ detail::unqualified<T> atomic_fetch(T &x, V v) {
  using Value = detail::unqualified<T>;
  Value *address = const_cast<Value *>(&x);
  // Atomic instructions fault on local memory, which no other thread can see.
  if (__isLocal(address)) {
    const Value old = *address;
    *address = combine<Op>(old, v);
    return old;
  }
  return detail::fetch_in_memory<Op>(address, v);
}

/// `x = x op v`; returns the new value.
template <class Op, class T, class V>
__device__ __forceinline__ detail::unqualified<T> atomic_update(T &x, V v) {
  return combine<Op>(atomic_fetch<Op>(x, v), v);
}

/// `x = v`; returns the old value.
template <class T, class V>
__device__ __forceinline__ detail::unqualified<T> atomic_exchange(T &x, V v) {
  return atomic_fetch<detail::assign>(x, detail::unqualified<T>(v));
}

template <class T>
__device__ __forceinline__ detail::unqualified<T> atomic_read(const T &x) {
  using Value = detail::unqualified<T>;
  Value *address = const_cast<Value *>(&x);
  if constexpr (detail::has_word_size<Value>) {
    if (detail::is_aligned_as_word(address))
      return detail::bit_cast<Value>(detail::word<sizeof(T)>(
          *reinterpret_cast<volatile detail::word<sizeof(T)> *>(address)));
  }
  if constexpr (!detail::is_always_word<Value>)
    return detail::locked<Value>(address).read();
  __builtin_unreachable();
}

template <class T, class V>
__device__ __forceinline__ void atomic_write(T &x, V v) {
  using Value = detail::unqualified<T>;
  Value *address = const_cast<Value *>(&x);
  if constexpr (detail::has_word_size<Value>) {
    using Word = detail::word<sizeof(T)>;
    if (detail::is_aligned_as_word(address)) {
      *reinterpret_cast<volatile Word *>(address) =
          detail::bit_cast<Word>(Value(v));
      return;
    }
  }
  if constexpr (!detail::is_always_word<Value>)
    detail::locked<Value>(address).write(Value(v));
}

} // namespace acc

#endif
