// Threads wait for each other as on GPUs since Volta, and a barrier that not all
// reach is reported at its line.
// RUN: %{for-gpus}
// DEFINE: %{fails} = %simulate sh -c '! %t.clang "$@" && ! %t.nvcc "$@"' - 1 64
#include <acc2cuda/device.cuh>
#define KERNEL extern "C" __global__ void

// RUN: %{fails} some_leave 2>&1 | FileCheck %s --check-prefix=LEAVE
KERNEL some_leave(int *a) {
  if (threadIdx.x == 3)
    return;
  // LEAVE-COUNT-2: .cu:[[#@LINE+1]]: error: not all threads reach this barrier: another thread has ended
  __syncthreads();
  a[threadIdx.x] = 1;
}

// RUN: %{fails} split_warp 2>&1 | FileCheck %s --check-prefix=WARP
KERNEL split_warp() {
  if (threadIdx.x % 2)
    // WARP-COUNT-2: .cu:[[#@LINE+1]]: error: not all threads reach this barrier: other lanes
    __syncwarp();
  __syncthreads();
}

// RUN: %{fails} no_barrier 2>&1 | FileCheck %s --check-prefix=EARLY
KERNEL no_barrier() {
  __shared__ volatile int value;
  if (threadIdx.x == 0)
    value = 7;
  // EARLY-COUNT-2: error: assertion 'value == 7' failed
  assert(value == 7);
}

KERNEL clear(int *a) { a[threadIdx.x] = 0; }

// Lanes of one warp, warps and blocks all contend for one lock.
// RUN: %{simulate-both} 3 64 clear lock all_came
KERNEL lock(volatile int *a) {
  while (atomicCAS((int *)a, 0, 1) != 0) {
  }
  a[1] = a[1] + 1;
  __threadfence();
  atomicExch((int *)a, 0);
}
KERNEL all_came(int *a) { assert(a[1] == 192); }

// Each block waits for those after it.
// RUN: %{simulate-both} 3 64 clear whole_grid
KERNEL whole_grid(volatile int *a) {
  atomicAdd((int *)a + 1, 1);
  while (a[1] < 192) {
  }
}

// The two halves of a shuffle are different instructions, in different calls.
// RUN: %{simulate-both} 1 64 apart
__device__ __attribute__((noinline)) int swap(int x) { return __shfl_xor_sync(~0U, x, 1); }
KERNEL apart() {
  if (threadIdx.x % 2)
    assert(swap(threadIdx.x) == threadIdx.x - 1);
  else
    assert(__shfl_xor_sync(~0U, threadIdx.x, 1) == threadIdx.x + 1);
}

// RUN: %{simulate-both} 1 96 named
KERNEL named() {
  __shared__ volatile int value;
  if (threadIdx.x < 32) {
    value = 5;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (threadIdx.x < 64) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    assert(value == 5);
  }
}
