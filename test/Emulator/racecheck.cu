// RUN: %{emulate} -gpu=racecheck
#include <acc2cuda/device.cuh>
#define KERNEL extern "C" __global__ void

KERNEL start(int *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0x7b7b7b7b; }

// RUN: not %t 1 64 start neighbours 2>&1 | FileCheck %s --check-prefix=PAIR
KERNEL neighbours(int *a) {
  // PAIR-DAG: .cu:[[#@LINE+1]]: {{error: read .* is a data race|note: with this read}}
  const int next = a[(threadIdx.x + 1) % 64];
  // PAIR-DAG: .cu:[[#@LINE+1]]: {{error: write .* is a data race|note: with this write}}
  a[threadIdx.x] = next;
}

// A barrier orders the threads of a block, but not the blocks.
// RUN: %t 1 64 start after_barrier
// RUN: not %t 2 64 start after_barrier 2>&1 | FileCheck %s --check-prefix=BLOCKS
// BLOCKS: note: with this write by thread {{.*}} of another block
KERNEL after_barrier(int *a) {
  const int next = a[(threadIdx.x + 1) % 64];
  __syncthreads();
  a[threadIdx.x] = next;
}

// RUN: %t 2 32 after_warp_barrier
// RUN: not %t 2 64 after_warp_barrier 2>&1 | FileCheck %s --check-prefix=WARPS
// WARPS: error: {{.*}} of the shared variable 'value'
KERNEL after_warp_barrier() {
  __shared__ int value;
  if (threadIdx.x == 0)
    value = 1;
  __syncwarp();
  assert(value);
}

// RUN: not %t 1 64 start half_atomic 2>&1 | FileCheck %s --check-prefix=ATOMIC
// ATOMIC: is a data race
KERNEL half_atomic(int *a) {
  atomicAdd(a, 1);
  a[threadIdx.x + 1] = *a;
}

// Neither bytes of one word nor copies of unwritten memory are faults.
// RUN: %t 1 64 start harmless
struct Flags {
  int first : 3, second : 3;
  int unset[3];
};
KERNEL harmless(char *bytes) {
  bytes[threadIdx.x] += 1;
  Flags *flags = (Flags *)(bytes + 1024) + 2 * threadIdx.x;
  flags[0].first = 1;
  flags[1] = flags[0];
}

// RUN: not %t 1 64 start unwritten 2>&1 | FileCheck %s --check-prefix=UNWRITTEN
// UNWRITTEN: .cu:[[#@LINE+1]]: error: read of 4 bytes at offset 256 of a device allocation of 4096 bytes, which nothing has written
KERNEL unwritten(int *a) { a[512 + threadIdx.x] = a[threadIdx.x + 1]; }
