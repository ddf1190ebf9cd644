// Trip counts, and where a thread stands in the grid.
#ifndef ACC2CUDA_DEVICE_LOOPS_CUH
#define ACC2CUDA_DEVICE_LOOPS_CUH

#include <acc2cuda/device/teams.cuh>

namespace acc {

namespace detail {

/// The steps from `low` that stay at or below `high`, with no overflow.
template <class T>
__device__ __forceinline__ long long trips(T low, T high, word<sizeof(T)> step,
                                           bool strict) {
  if (strict ? low >= high : low > high)
    return 0;
  using distance = word<sizeof(T)>;
  return (distance(high) - distance(low) - strict) / step + 1LL;
}

} // namespace detail

/// The trips of `for (i = start; i < limit; i += step)`.
template <class A, class B>
__device__ __forceinline__ long long trips_below(A start, B limit,
                                                 long long step = 1) {
  return detail::trips<decltype(start + limit)>(start, limit, step, true);
}

/// The trips of `for (i = start; i <= limit; i += step)`.
template <class A, class B>
__device__ __forceinline__ long long trips_up_to(A start, B limit,
                                                 long long step = 1) {
  return detail::trips<decltype(start + limit)>(start, limit, step, false);
}

/// The trips of `for (i = start; i > limit; i -= step)`.
template <class A, class B>
__device__ __forceinline__ long long trips_above(A start, B limit,
                                                 long long step = 1) {
  return trips_below(limit, start, step);
}

/// The trips of `for (i = start; i >= limit; i -= step)`.
template <class A, class B>
__device__ __forceinline__ long long trips_down_to(A start, B limit,
                                                   long long step = 1) {
  return trips_up_to(limit, start, step);
}

/// Under `gang(static:chunk)`, the iteration that is this gang's `turn`-th.
__device__ __forceinline__ long long static_iteration(long long turn,
                                                      long long chunk,
                                                      unsigned gang,
                                                      unsigned gangs) {
  chunk = chunk < 1 ? 1 : chunk;
  return (turn / chunk * gangs + gang) * chunk + turn % chunk;
}

__device__ __forceinline__ long long gang_index() {
  return ((long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x +
         blockIdx.x;
}

__device__ __forceinline__ long long worker_index() {
  return gang_index() * blockDim.y + threadIdx.y;
}

__device__ __forceinline__ long long thread_index() {
  return gang_index() * block::size() + block::rank();
}

} // namespace acc

#endif
