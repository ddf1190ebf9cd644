// Each count, for accesses whose cost follows from the CUDA programming guide.
// RUN: %{for-gpus}
// DEFINE: %{kernels} = dense strided same bytes vectors rejoin conflicts wide_shared others
// RUN: %simulate ACC2CUDA_PROFILE=%t.json %t.clang 2 64 %{kernels} dense
// RUN: %simulate ACC2CUDA_PROFILE=%t.nvcc.json %t.nvcc 2 64 %{kernels} dense
// DEFINE: %{counts} = sh -c 'for p in %t.json %t.nvcc.json; do python3 %S/Inputs/counts.py $p "$@"; done | uniq | paste -s' -
// DEFINE: %{loads} = global_load_requests global_load_sectors global_load_least_sectors
#include <acc2cuda/device.cuh>
#define KERNEL extern "C" __global__ void

// RUN: %{counts} dense launches threads %{loads} global_store_requests global_store_sectors | grep -x '2 256 8 32 32 8 32'
KERNEL dense(int *a) { a[512 + threadIdx.x] = a[threadIdx.x]; }

// RUN: %{counts} strided %{loads} | grep -x '4 128 16'
KERNEL strided(int *a) { a[1023] = a[threadIdx.x * 8]; }

// RUN: %{counts} same %{loads} | grep -x '4 4 4'
KERNEL same(int *a) { a[1 + threadIdx.x] = a[0]; }

// Thirty-two bytes that start in the middle of a sector.
// RUN: %{counts} bytes %{loads} | grep -x '4 8 4'
KERNEL bytes(char *a) { a[1000 + threadIdx.x] = a[1 + threadIdx.x]; }

// RUN: %{counts} vectors %{loads} | grep -x '4 64 64'
KERNEL vectors(float4 *a) { a[128 + threadIdx.x] = a[threadIdx.x]; }

// Lanes that leave a loop at different times, or take a rare branch, store together.
// RUN: %{counts} rejoin:35 global_store_requests global_store_sectors | grep -x '4 16'
KERNEL rejoin(int *a) {
  int steps = 0;
  for (unsigned x = threadIdx.x + 1; x != 1; ++steps)
    x = x % 2 ? 3 * x + 1 : x / 2;
  if (__builtin_expect(threadIdx.x == 7, 0))
    steps += atomicAdd(a + 999, 1);
  a[threadIdx.x] = steps;
}

// A row, one word for all lanes, and a column.
// RUN: %{counts} conflicts shared_requests shared_wavefronts shared_bank_conflicts barriers | grep -x '12 136 124 4'
KERNEL conflicts(int *a) {
  __shared__ volatile int tile[32][32];
  tile[threadIdx.x / 32][threadIdx.x % 32] = 1;
  __syncthreads();
  a[threadIdx.x] = tile[0][0] + tile[threadIdx.x % 32][0];
}

// Doubles need two wavefronts at best, and every other one needs four.
// RUN: %{counts} wide_shared shared_wavefronts shared_bank_conflicts | grep -x '24 8'
KERNEL wide_shared(double *a) {
  __shared__ volatile double row[128];
  row[threadIdx.x] = 1;
  a[threadIdx.x] = row[2 * threadIdx.x];
}

// RUN: %{counts} others global_atomics local_store_bytes local_load_bytes double_operations | grep -x '10 512 512 128'
KERNEL others(double *a) {
  volatile int own[16];
  own[threadIdx.x % 16] = 3;
  if (threadIdx.x < 5)
    atomicAdd((int *)a, 1);
  a[100 + threadIdx.x] = a[200 + own[threadIdx.x % 16]] * 3;
}
