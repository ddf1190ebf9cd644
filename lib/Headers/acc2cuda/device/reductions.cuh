// Reductions over a team and over the grid. Values are combined in an order
// that depends only on the launch's shape, so each run gives the same result.
#ifndef ACC2CUDA_DEVICE_REDUCTIONS_CUH
#define ACC2CUDA_DEVICE_REDUCTIONS_CUH

#include <acc2cuda/device/operators.cuh>
#include <acc2cuda/device/teams.cuh>

namespace acc {

/// An array of which only a section is reduced. A subscript leads to a thread's
/// partial result inside the section, and to the original outside it.
template <class T> struct either {
  T *partial, *original;
  long long start, length;

  __device__ __forceinline__ either(T *partial, T *original, long long start,
                                    long long length)
      : partial(partial), original(original), start(start), length(length) {}
  __device__ __forceinline__ T &operator[](long long i) const {
    return i >= start && i - start < length ? partial[i] : original[i];
  }
};

/// Where a reduction over the grid goes. The runtime passes it to the kernel.
template <class T> struct reduction {
  T *result;
  /// Room for each block's own result.
  T *partials;
  /// Counts the blocks that have finished; zero before and after.
  unsigned *ticket;
};

namespace detail {

/// The result is in the warp's first lane only.
template <class Op, class T>
__device__ __forceinline__ T reduce_lanes(T value) {
#pragma unroll
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    T other = value;
    shuffle_words(other, from_lane_above{distance});
    value = combine<Op>(value, other);
  }
  return value;
}

/// The result is in the threads that want it.
template <class Op, class T>
__device__ __forceinline__ T reduce_block(T value, bool wanted) {
  if (block::size() == 1)
    return value;
  T *of_warp = reinterpret_cast<T *>(exchange_area<32 * sizeof(T)>());
  value = reduce_lanes<Op>(value);
  if (block::rank() % 32 == 0)
    of_warp[block::rank() / 32] = value;
  __syncthreads();
  if (wanted) {
    value = of_warp[0];
#pragma unroll 1
    for (unsigned w = 1; w < block::size() / 32; ++w)
      value = combine<Op>(value, of_warp[w]);
  }
  __syncthreads();
  return value;
}

__device__ __forceinline__ size_t grid_size() {
  return size_t(gridDim.x) * gridDim.y * gridDim.z;
}

__device__ __forceinline__ size_t grid_rank() {
  return size_t(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

/// True in the block that gets here last, which then sees all that the others
/// wrote before they did.
__device__ __forceinline__ bool is_last_block(unsigned *ticket) {
  __syncthreads();
  bool last = false;
  if (block::rank() == 0) {
    const unsigned others = grid_size() - 1;
    __threadfence();
    last = atomicInc(ticket, others) == others;
    if (last)
      __threadfence();
  }
  return __syncthreads_or(last);
}

/// This thread's share of the blocks' results. The rest of the GPU is idle by
/// now, so the loads go in batches that wait for memory together.
template <class Op, class T>
__device__ __forceinline__ T reduce_own_partials(const T *partials) {
  constexpr unsigned batch = 4;
  T value = identity<Op, T>();
  for (size_t first = block::rank(); first < grid_size();
       first += batch * block::size())
#pragma unroll
    for (unsigned k = 0; k < batch; ++k) {
      const size_t i = first + k * block::size();
      value =
          combine<Op>(value, i < grid_size() ? partials[i] : identity<Op, T>());
    }
  return value;
}

/// Combines `count` values that lie `stride` bytes apart into `value`.
template <class Op, class T>
__device__ __forceinline__ T reduce_strided(T value, const T *first,
                                            size_t count, size_t stride) {
  for (size_t i = 0; i < count; ++i)
    value = combine<Op>(value, *(const T *)((const char *)first + i * stride));
  return value;
}

/// The last block combines the arrays of all blocks into the result.
template <class Op, class T>
__device__ __forceinline__ void reduce_partials(reduction<T> target,
                                                long long n) {
  if (!is_last_block(target.ticket))
    return;
  const unsigned rank = block::rank(), threads = block::size();
  if (n >= threads) {
    for (long long i = rank; i < n; i += threads)
      target.result[i] = reduce_strided<Op>(
          target.result[i], target.partials + i, grid_size(), n * sizeof(T));
    return;
  }
  // Too few elements to keep the threads busy: a warp takes each.
  for (long long i = rank / 32; i < n; i += threads / 32) {
    T value = identity<Op, T>();
    for (size_t gang = rank % 32; gang < grid_size(); gang += 32)
      value = combine<Op>(value, target.partials[gang * n + i]);
    value = reduce_lanes<Op>(value);
    if (rank % 32 == 0)
      target.result[i] = combine<Op>(target.result[i], value);
  }
}

} // namespace detail

/// Gives every thread the values of all the team combined, and syncs.
template <class Op, class Team, class T>
__device__ __forceinline__ T reduce(T value) {
  if (detail::is_block<Team>())
    return detail::reduce_block<Op>(value, true);
  if (Team::size() > 1) {
    value = detail::reduce_lanes<Op>(value);
    broadcast<warp>(value);
  }
  return value;
}

/// Combines the values of all threads into the result. Each calls it once.
template <class Op, class T>
__device__ __forceinline__ void reduce_grid(reduction<T> target,
                                            detail::same_as<T> value) {
  const bool first = block::rank() == 0;
  value = detail::reduce_block<Op>(value, first);
  if (first)
    target.partials[detail::grid_rank()] = value;
  if (!detail::is_last_block(target.ticket))
    return;
  value = detail::reduce_own_partials<Op>(target.partials);
  value = detail::reduce_block<Op>(value, first);
  if (first)
    *target.result = combine<Op>(*target.result, value);
}

// Arrays, of which each thread has its own: `mine`.

template <class Op, class T>
__device__ __forceinline__ void fill_identity(T *mine, long long n) {
  for (long long i = 0; i < n; ++i)
    mine[i] = identity<Op, T>();
}

/// Combines the team's arrays into one that it shares, and syncs.
template <class Op, class Team, class T>
__device__ __forceinline__ void reduce_into(T *into, T *mine, long long n) {
  for (long long i = 0; i < n; ++i) {
    const T value = reduce<Op, Team>(mine[i]);
    if (Team::rank() == 0)
      into[i] = combine<Op>(into[i], value);
  }
  sync<Team>();
}

template <class Op, class T>
__device__ __forceinline__ void reduce_grid(reduction<T> target, T *mine,
                                            long long n) {
  const bool first = block::rank() == 0;
  for (long long i = 0; i < n; ++i) {
    const T value = detail::reduce_block<Op>(mine[i], first);
    if (first)
      target.partials[detail::grid_rank() * n + i] = value;
  }
  detail::reduce_partials<Op>(target, n);
}

// Large arrays are in global memory, each `stride` bytes after that of the
// thread before, so the threads can share out the elements.

template <class Op, class Team, class T>
__device__ __forceinline__ void
reduce_scratch_into(T *into, T *mine, long long n, size_t stride) {
  const T *first = (const T *)((const char *)mine - Team::rank() * stride);
  sync<Team>();
  for (long long i = Team::rank(); i < n; i += Team::size())
    into[i] =
        detail::reduce_strided<Op>(into[i], first + i, Team::size(), stride);
  sync<Team>();
}

template <class Op, class T>
__device__ __forceinline__ void
reduce_scratch_grid(reduction<T> target, T *mine, long long n, size_t stride) {
  T *partial = target.partials + detail::grid_rank() * n;
  for (long long i = block::rank(); i < n; i += block::size())
    partial[i] = identity<Op, T>();
  reduce_scratch_into<Op, block>(partial, mine, n, stride);
  detail::reduce_partials<Op>(target, n);
}

} // namespace acc

#endif
