// Groups of threads that work together. A block is one thread or whole warps.
// Every thread of a team must make the same calls on it, in the same order.
#ifndef ACC2CUDA_DEVICE_TEAMS_CUH
#define ACC2CUDA_DEVICE_TEAMS_CUH

#include <acc2cuda/device/intrinsics.cuh>
#include <acc2cuda/device/traits.cuh>

namespace acc {

/// All threads of the block.
struct block {
  __device__ __forceinline__ static unsigned size() {
    return blockDim.x * blockDim.y * blockDim.z;
  }
  __device__ __forceinline__ static unsigned rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
};

/// One row of a block whose blockDim.x is 32.
struct warp {
  __device__ __forceinline__ static unsigned size() { return blockDim.x; }
  __device__ __forceinline__ static unsigned rank() { return threadIdx.x; }
};

/// The lanes of one worker, in a routine that cannot know the block's shape:
/// the block if it has one row, else a warp.
struct vector : warp {};

namespace detail {

constexpr unsigned all_lanes = 0xffffffff;

template <class Team> __device__ __forceinline__ bool is_block() {
  return is_same<Team, block> || (is_same<Team, vector> && blockDim.y == 1);
}

/// Shared memory for one helper at a time: each ends with a barrier.
template <size_t Bytes> __device__ __forceinline__ char *exchange_area() {
  __shared__ __align__(16) char area[Bytes];
  return area;
}

/// Replaces `x` by what `shuffle` makes of each of its words.
template <class T, class Shuffle>
__device__ __forceinline__ void shuffle_words(T &x, Shuffle shuffle) {
  constexpr int step = sizeof(T) % 8 == 0   ? 8
                       : sizeof(T) % 4 == 0 ? 4
                       : sizeof(T) % 2 == 0 ? 2
                                            : 1;
  const auto one = [&](char *bytes) __attribute__((always_inline)) {
    word<step> bits;
    __builtin_memcpy(&bits, bytes, step);
    bits = shuffle(bits);
    __builtin_memcpy(bytes, &bits, step);
  };
  if constexpr (sizeof(T) == step)
    one((char *)&x);
  else
    for (size_t offset = 0; offset < sizeof(T); offset += step)
      one((char *)&x + offset);
}

struct from_first_lane {
  template <class T> __device__ __forceinline__ T operator()(T bits) const {
    return T(__shfl_sync(all_lanes, +bits, 0));
  }
};

struct from_lane_above {
  unsigned distance;
  template <class T> __device__ __forceinline__ T operator()(T bits) const {
    return T(__shfl_down_sync(all_lanes, +bits, distance));
  }
};

template <size_t Bytes>
__device__ __forceinline__ void broadcast_in_block(char *bytes) {
  char *area = exchange_area<Bytes>();
  if (block::rank() == 0)
    __builtin_memcpy(area, bytes, Bytes);
  __syncthreads();
  __builtin_memcpy(bytes, area, Bytes);
#ifdef __NVCC__
  // nvcc takes an address that was stored as a number to be a global one.
  if constexpr (Bytes % 8 == 0)
#pragma unroll
    for (size_t offset = 0; offset < Bytes; offset += 8) {
      word<8> bits;
      __builtin_memcpy(&bits, bytes + offset, 8);
      asm("" : "+l"(bits));
      __builtin_memcpy(bytes + offset, &bits, 8);
    }
#endif
  __syncthreads();
}

} // namespace detail

/// Waits for the team, and makes what each has written visible to the others.
template <class Team> __device__ __forceinline__ void sync() {
  if (detail::is_block<Team>())
    __syncthreads();
  else
    __syncwarp();
}

/// Gives every thread the value that the team's first thread has, and syncs.
template <class Team, class T> __device__ __forceinline__ void broadcast(T &x) {
  if (detail::is_block<Team>()) {
    // A large object goes in pieces, to leave shared memory to the kernel.
    constexpr size_t piece = 256, rest = sizeof(T) % piece;
    if constexpr (sizeof(T) >= piece)
      for (size_t offset = 0; offset < sizeof(T) - rest; offset += piece)
        detail::broadcast_in_block<piece>((char *)&x + offset);
    if constexpr (rest > 0)
      detail::broadcast_in_block<rest>((char *)&x + (sizeof(T) - rest));
  } else {
    detail::shuffle_words(x, detail::from_first_lane());
    __syncwarp();
  }
}

} // namespace acc

#endif
