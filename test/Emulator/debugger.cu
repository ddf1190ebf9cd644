// gdb stops in a kernel, and shows variables, device memory and coordinates.
// REQUIRES: gdb
// RUN: %{emulate} -g
// RUN: gdb -batch -nx -ex 'set breakpoint pending on' \
// RUN:   -ex 'break %basename_t.tmp.acc.cu:15 if threadIdx.x == 5' -ex run \
// RUN:   -ex 'print square' -ex 'print device[5]' -ex 'print tile[5]' \
// RUN:   -ex 'print blockDim' --args %t 1 32 fill | FileCheck %s
#include <acc2cuda/device.cuh>

extern "C" __global__ void fill(int *device) {
  __shared__ int tile[32];
  const int square = threadIdx.x * threadIdx.x;
  device[threadIdx.x] = square + 1;
  tile[threadIdx.x] = square + 2;
  __syncthreads();
}

// CHECK: Breakpoint 1, fill (device=0x{{.*}}) at {{.*}}.cu:15
// CHECK: $1 = 25
// CHECK: $2 = 26
// CHECK: $3 = 27
// CHECK: $4 = {x = 32, y = 1, z = 1}
