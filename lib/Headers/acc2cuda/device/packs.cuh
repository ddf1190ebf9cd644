// Several neighbouring elements of an array, which a thread moves in one
// access.
#ifndef ACC2CUDA_DEVICE_PACKS_CUH
#define ACC2CUDA_DEVICE_PACKS_CUH

#include <acc2cuda/device/strips.cuh>

namespace acc {

namespace detail {

template <int Bytes> struct access : holder<word<Bytes>> {};
#ifdef __NVCC__
template <> struct access<16> : holder<uint4> {};
#else
// LLVM would take the copy of a struct apart.
template <> struct access<16> {
  using type = unsigned __attribute__((vector_size(16)));
};
#endif

} // namespace detail

template <class T, int Count> struct pack {
  detail::unqualified<T> elements[Count];

  __device__ __forceinline__ T &operator[](int at) { return elements[at]; }
};

/// Divides a strip into packs of `Count` iterations, at most one for a thread,
/// and a rest at either end. An access must be aligned to its size, so there
/// are no packs unless all the arrays reach such an address together.
template <int Count> class packs {
public:
  /// The pointers are to the elements of the strip's first iteration.
  template <class Strip, class First, class... Others>
  __device__ __forceinline__ packs(const Strip &strip, const First *first,
                                   const Others *...others)
      : size(strip.size()), head(-uintptr_t(first) / sizeof(First) % Count) {
    const bool aligned = (is_aligned(first) && ... && is_aligned(others));
    count = aligned && size > head ? unsigned(size - head) / Count : 0;
  }

  __device__ __forceinline__ bool has_own() const {
    return int(threadIdx.x) < count;
  }
  /// Where in the strip this thread's pack has its element `own`.
  __device__ __forceinline__ int position(int own) const {
    return head + threadIdx.x * Count + own;
  }
  /// The iterations that are in no pack, and where each is.
  __device__ __forceinline__ int rest() const { return size - count * Count; }
  __device__ __forceinline__ int position_of_rest(int at) const {
    return at < head ? at : at + count * Count;
  }

  template <class T>
  __device__ __forceinline__ pack<T, Count> load(T *first) const {
    const bits<T> whole =
        *reinterpret_cast<const bits<T> *>(first + position(0));
    pack<T, Count> own;
    __builtin_memcpy(&own, &whole, sizeof own);
    return own;
  }
  template <class T>
  __device__ __forceinline__ void store(T *first,
                                        const pack<T, Count> &own) const {
    bits<T> whole;
    __builtin_memcpy(&whole, &own, sizeof own);
    *reinterpret_cast<bits<T> *>(first + position(0)) = whole;
  }

private:
  template <class T>
  using bits = typename detail::access<Count * sizeof(T)>::type;

  template <class T>
  __device__ __forceinline__ bool is_aligned(const T *first) const {
    return (uintptr_t(first) + head * sizeof(T)) % (Count * sizeof(T)) == 0;
  }

  int size, head, count;
};

/// Divides a strip into packs of `Count` iterations, of which each of the
/// block's `Threads` takes one in each of `Rounds`.
template <int Count, int Rounds, int Threads> class striped_packs {
public:
  /// The pointers are to the elements of the strip's first iteration.
  template <class Strip, class... T>
  __device__ __forceinline__ striped_packs(const Strip &strip,
                                           const T *...first)
      : whole(strip.is_full() &
              !((unsigned(uintptr_t(first)) % (Count * sizeof(T))) | ...)) {}

  /// Whether the strip is full, and starts at an aligned address in each array.
  __device__ __forceinline__ bool fit() const { return whole; }
  /// Where in the strip this thread has its element `own`.
  __device__ __forceinline__ int position(int own) const {
    return (own / Count * Threads + threadIdx.x) * Count + own % Count;
  }

  template <class T>
  __device__ __forceinline__ pack<T, Count * Rounds> load(T *first) const {
    pack<T, Count * Rounds> own;
    const bits<T> *from =
        reinterpret_cast<const bits<T> *>(first) + threadIdx.x;
#pragma unroll
    for (int round = 0; round < Rounds; round++) {
      const bits<T> part = from[round * Threads];
      __builtin_memcpy(own.elements + round * Count, &part, sizeof part);
    }
    return own;
  }
  template <class T>
  __device__ __forceinline__ void
  store(T *first, const pack<T, Count * Rounds> &own) const {
    bits<T> *to = reinterpret_cast<bits<T> *>(first) + threadIdx.x;
#pragma unroll
    for (int round = 0; round < Rounds; round++) {
      bits<T> part;
      __builtin_memcpy(&part, own.elements + round * Count, sizeof part);
      to[round * Threads] = part;
    }
  }

private:
  template <class T>
  using bits = typename detail::access<Count * sizeof(T)>::type;

  bool whole;
};

} // namespace acc

#endif
