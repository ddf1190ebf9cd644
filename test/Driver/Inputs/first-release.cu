#include <acc2cuda/device.cuh>

static __device__ int at(int i, int j, int n) {
  return i * n + j;
}

// first-release.c:8: #pragma acc parallel loop copyout(sums)
// Runs as gang, vector(128).
extern "C" __global__ void __launch_bounds__(128)
main_8_gpu(int *__restrict__ sums) {
  const int i = blockIdx.x * 128 + threadIdx.x;
  if (i < 64) {
    int left[3000], right[3000];
    left[i] = right[i] = i;
    sums[i] = left[i] + 2 * right[i];
  }
}

// first-release.c:14: #pragma acc parallel loop collapse(2) copyout(cells)
// Runs as a 2-D grid of gangs, vector(128).
extern "C" __global__ void __launch_bounds__(128) main_14_gpu(int *cells) {
  const int j = blockIdx.y * blockDim.y + threadIdx.y;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < 64 && i < 64)
    cells[at(i, j, 64)] = i;
}

// first-release.c:21: #pragma acc loop independent
// Runs as gang, vector(128).
extern "C" __global__ void __launch_bounds__(128)
main_21_gpu(int *__restrict__ sums, int scale) {
  const int i = blockIdx.x * 128 + threadIdx.x;
  if (i < 64) {
    const int *factor = &scale;
    sums[i] *= *factor;
  }
}

// first-release.c:19: #pragma acc kernels copy(sums)
// Runs as seq.
extern "C" __global__ void __launch_bounds__(1)
main_26_gpu(int *__restrict__ sums) {
  sums[0] = 0;
}

// first-release.c:28: #pragma acc parallel loop reduction(+ : totals[0:1])
// Runs as gang, vector(128).
extern "C" __global__ void __launch_bounds__(128)
main_28_gpu(acc::reduction<int> totals_result) {
  int totals_partial[1];
  acc::fill_identity<acc::add>(totals_partial, 1);
  int *totals = totals_partial;

  for (int i = blockIdx.x * 128 + threadIdx.x; i < 64; i += gridDim.x * 128)
    totals[i / 64] += i;

  acc::reduce_grid<acc::add>(totals_result, totals_partial, 1);
}
