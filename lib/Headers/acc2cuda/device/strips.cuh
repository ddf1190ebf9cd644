// A reshaped kernel cuts its loops into strips of consecutive iterations, and a
// block works on one strip of each loop at a time.
#ifndef ACC2CUDA_DEVICE_STRIPS_CUH
#define ACC2CUDA_DEVICE_STRIPS_CUH

#include <acc2cuda/device/traits.cuh>

namespace acc {

/// Up to `Size` iterations of a loop whose index goes from `start` by `Step`.
template <class Index, int Size, int Step = 1> class strip {
public:
  __device__ __forceinline__ strip(Index start, long long trips,
                                   long long number = 0)
      : first(start), left(trips) {
    *this += number;
  }

  /// Moves on by so many strips, perhaps past the loop's end.
  __device__ __forceinline__ void operator+=(long long strips) {
    using bits = detail::word<sizeof(Index)>;
    first = Index(bits(first) + bits(strips * Size * Step));
    left -= strips * Size;
  }
  __device__ __forceinline__ explicit operator bool() const { return left > 0; }

  __device__ __forceinline__ bool is_full() const { return left >= Size; }
  __device__ __forceinline__ bool is_last() const { return left <= Size; }
  __device__ __forceinline__ int size() const {
    return is_full() ? Size : int(left);
  }
  __device__ __forceinline__ bool has(int at) const { return at < size(); }

  /// The index in the iteration at this position.
  __device__ __forceinline__ Index operator[](int at) const {
    return Index(first + at * Step);
  }
  /// Likewise, but a position past the end stands for the last iteration.
  __device__ __forceinline__ Index nearest(int at) const {
    return (*this)[has(at) ? at : size() - 1];
  }

  /// Changes nothing, but the compiler cannot tell. So it works out again what
  /// follows from the indices, where it would have kept that in registers.
  __device__ __forceinline__ void forget_addresses() {
    if constexpr (sizeof(Index) == 8)
      asm volatile("" : "+l"(first));
    else
      asm volatile("" : "+r"(first));
  }

private:
  Index first;
  long long left;
};

} // namespace acc

#endif
