#include <acc2cuda/device.cuh>
#include <acc2cuda/device/strips.cuh>
#include <acc2cuda/device/tiles.cuh>

enum { N = 256 };

// editions.c:6: #pragma acc parallel loop collapse(2)
// Runs as gang, worker(4), vector(32). Launch: grid(any, any) block(32, 4) reshaped
// Turned in shared memory: a block reads a tile of in along j, and works on it along i.
extern "C" __global__ void __launch_bounds__(128)
main_6_gpu(float (*__restrict__ in)[N], float (*out)[N]) {
  for (acc::strip<int, 32> i_strip(0, N, blockIdx.x); i_strip;
       i_strip += gridDim.x) {
    for (acc::strip<int, 32> j_strip(0, N, blockIdx.y); j_strip;
         j_strip += gridDim.y) {
      __shared__ acc::tile<float, 32, 32, 1> in_tile;
      in_tile.load_across<128>(i_strip, j_strip,
                               [&](int i, int j) { return in[i][j]; });
      __syncthreads();
#pragma unroll
      for (int j_own = 0; j_own < 8; j_own++) {
        const int j_at = threadIdx.y + j_own * 4;
        const int i = i_strip[threadIdx.x];
        const int j = j_strip[j_at];
        out[j][i] = in_tile(threadIdx.x, j_at);
      }
      __syncthreads();
    }
  }
}

// editions.c:10: #pragma acc parallel loop
// Runs as gang, vector(128). Launch: grid(i/x) block(128)
extern "C" __global__ void __launch_bounds__(128)
main_10_gpu(float *__restrict__ flat) {
  const long i = blockIdx.x * 128LL + threadIdx.x;
  if (i < N * N)
    flat[i] += 2;
}
