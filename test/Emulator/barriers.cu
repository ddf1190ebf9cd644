// A missing barrier gives a wrong result, and a divergent one a report.
// RUN: %{emulate}
#include <acc2cuda/device.cuh>
#define KERNEL extern "C" __global__ void

__device__ void hand_over(bool before_reading, bool before_overwriting) {
  __shared__ int value;
  for (int round = 0; round < 2; ++round) {
    if (threadIdx.x == 0)
      value = round;
    if (before_reading)
      __syncthreads();
    // WRONG: error: assertion 'value == round' failed
    assert(value == round);
    if (before_overwriting)
      __syncthreads();
  }
}
// RUN: %t 2 64 both_barriers
KERNEL both_barriers() { hand_over(true, true); }
// RUN: not %t 1 32 early_read 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: not %t 1 128 early_read 2>&1 | FileCheck %s --check-prefix=WRONG
KERNEL early_read() { hand_over(false, true); }
// RUN: not %t 1 32 early_write 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: not %t 1 128 early_write 2>&1 | FileCheck %s --check-prefix=WRONG
KERNEL early_write() { hand_over(true, false); }

// RUN: not %t 1 64 no_broadcast 2>&1 | FileCheck %s --check-prefix=UNSET
KERNEL no_broadcast() {
  int value;
  if (threadIdx.x == 0)
    value = 7;
  // UNSET: .cu:[[#@LINE+1]]: error: assertion
  assert(value == 7);
}

// RUN: not %t 1 64 some_leave 2>&1 | FileCheck %s --check-prefix=LEAVE
KERNEL some_leave() {
  if (threadIdx.x != 3)
    // LEAVE: .cu:[[#@LINE+1]]: error: not all threads reach this barrier: {{.*}} has ended
    acc::sync<acc::block>();
}

// RUN: not %t 1 64 two_barriers 2>&1 | FileCheck %s --check-prefix=TWO
KERNEL two_barriers() {
  // TWO: error: not all threads reach this barrier: thread {{.*}} waits at another, {{.*}}.cu:
  if (threadIdx.x % 2)
    acc::sync<acc::block>();
  else
    acc::sync<acc::block>();
}

// RUN: not %t 1 64 split_warp 2>&1 | FileCheck %s --check-prefix=WARP
KERNEL split_warp() {
  if (threadIdx.x % 2)
    // WARP: .cu:[[#@LINE+1]]: error: not all threads reach this barrier: other lanes
    __syncwarp();
  __syncthreads();
}

// Every thread runs once, and neither threads nor blocks in their order.
// RUN: %t 3,2,1 32,2,2 clear count check_order
KERNEL clear(int *counts) { memset(counts, 0, 4096); }
KERNEL count(int *counts) {
  const int block = blockIdx.y * gridDim.x + blockIdx.x;
  counts[1 + block * 128 + acc::block::rank()] += ++counts[0];
}
KERNEL check_order(int *counts) {
  const int *turn = counts + 1;
  int sum = 0, early_threads = 0, early_blocks = 0;
  for (int i = 0; i < 768; ++i) {
    sum += turn[i];
    early_threads += i % 128 && turn[i] < turn[i - 1];
    early_blocks += i >= 128 && turn[i] < turn[i - 128];
  }
  assert(counts[0] == 768 && sum == 768 * 769 / 2);
  assert(early_threads > 100 && early_blocks > 100);
}
