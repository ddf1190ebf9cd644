// Each illegal access is reported at its line, and stops the program.
// RUN: %{emulate}
// DEFINE: %{kernel} =
// DEFINE: %{fails} = not %t 2 64 %{kernel} 2>&1 | FileCheck %s --check-prefix=%{kernel}
#include <acc2cuda/device.cuh>
#define KERNEL extern "C" __global__ void

// RUN: %t 2 64 in_bounds
KERNEL in_bounds(char *device) {
  device[0] = device[4095] = 1;
  memset(device, 0, 4096);
  memcpy(device + 4096, device, 0);
}

// REDEFINE: %{kernel} = host_pointer
// RUN: %{fails}
KERNEL host_pointer(int *device, int *host) {
  // host_pointer: .cu:[[#@LINE+2]]: error: read of 4 bytes at 0x{{.*}} is in host memory
  // host_pointer-NEXT: in kernel host_pointer, block ({{.}},0,0), thread ({{.*}},0,0)
  *device = *host;
}

// REDEFINE: %{kernel} = overrun
// RUN: %{fails}
KERNEL overrun(char *device) {
  // The same access has been legal many times before.
  for (int i = 0; i <= 4096; ++i)
    // overrun: .cu:[[#@LINE+1]]: error: write of 1 byte at offset 4096 is past the end of a device allocation of 4096 bytes
    device[i] = 0;
}

// REDEFINE: %{kernel} = underrun
// RUN: %{fails}
// underrun: .cu:[[#@LINE+1]]: error: atomic update of 4 bytes is 4 bytes before the start of a device allocation
KERNEL underrun(int *device) { acc::atomic_update<acc::add>(device[-1], 1); }

// REDEFINE: %{kernel} = long_fill
// RUN: %{fails}
// long_fill: .cu:[[#@LINE+1]]: error: write of 4096 bytes at offset 1 runs past the end
KERNEL long_fill(char *device) { memset(device + 1, 0, 4096); }

struct Big {
  double values[40];
};
__device__ double first_of(Big big) { return big.values[0]; }

// REDEFINE: %{kernel} = by_value
// RUN: %{fails}
// by_value: .cu:[[#@LINE+1]]: error: read of 320 bytes {{.*}} host memory
KERNEL by_value(double *device, Big *host) { *device = first_of(*host); }

// REDEFINE: %{kernel} = through_libm
// RUN: %{fails}
// through_libm: .cu:[[#@LINE+1]]: error: write of 4 bytes {{.*}} host memory
KERNEL through_libm(double *device, int *host) { frexp(*device, host); }

// REDEFINE: %{kernel} = host_string
// RUN: %{fails}
// host_string: .cu:[[#@LINE+1]]: error: read of 1 byte {{.*}} host memory
KERNEL host_string(char *, char *host) { printf("%s", host); }

// REDEFINE: %{kernel} = host_function
// RUN: %{fails}
// host_function: .cu:[[#@LINE+1]]: error: call of 0x{{.*}}, which is no device function
KERNEL host_function(char *, void (*host)()) { host(); }

// REDEFINE: %{kernel} = unset_pointer
// RUN: %{fails}
// unset_pointer: .cu:[[#@LINE+1]]: error: {{.*}} through a pointer that was never set
KERNEL unset_pointer(int **device) { **device = 1; }

// REDEFINE: %{kernel} = misaligned
// RUN: %{fails}
// misaligned: .cu:[[#@LINE+1]]: error: write of 8 bytes {{.*}} is not aligned to 8 bytes
KERNEL misaligned(char *device) { *(double *)(device + 4) = 1; }

// REDEFINE: %{kernel} = local_overrun
// RUN: %{fails}
KERNEL local_overrun(int *device) {
  int mine[63];
  // local_overrun: .cu:[[#@LINE+1]]: error: write of 4 bytes at offset 252 is past the end of a variable of 252 bytes
  mine[threadIdx.x] = 1;
  *device = mine[0];
}

// REDEFINE: %{kernel} = shared_overrun
// RUN: %{fails}
KERNEL shared_overrun() {
  __shared__ int tile[63], neighbour[64];
  // shared_overrun: .cu:[[#@LINE+1]]: error: {{.*}} past the end of the shared variable 'tile' of 252 bytes
  tile[threadIdx.x] = neighbour[0];
}

// REDEFINE: %{kernel} = foreign_local
// RUN: %{fails}
KERNEL foreign_local(int *device) {
  int mine = 1, *first = &mine;
  acc::broadcast<acc::block>(first);
  // foreign_local: .cu:[[#@LINE+1]]: error: read of 4 bytes is in the local memory of another thread
  *device = *first;
}

// REDEFINE: %{kernel} = local_atomic
// RUN: %{fails}
KERNEL local_atomic(int *device) {
  int mine = 0;
  // local_atomic: .cu:[[#@LINE+1]]: error: atomic update {{.*}} in local memory
  *device = atomicAdd(&mine, 1);
}

__constant__ int table[4];
// REDEFINE: %{kernel} = constant
// RUN: %{fails}
// constant: .cu:[[#@LINE+1]]: error: write of 4 bytes is in the constant 'table'
KERNEL constant() { table[1] = 1; }

// REDEFINE: %{kernel} = freed
// RUN: %{fails}
KERNEL freed() {
  int *block = (int *)malloc(8);
  for (int i = 0; i < 2; ++i) {
    // freed: .cu:[[#@LINE+1]]: error: {{.*}} that has been freed
    *block = i;
    free(block);
  }
}

// recursion: .cu:[[#@LINE+1]]: error: recursion overflows the thread's stack of 1024 bytes; NV_ACC_CUDA_STACKSIZE
__device__ int depth(int n) { return n ? depth(n - 1) + 1 : 0; }
// REDEFINE: %{kernel} = recursion
// RUN: %{fails}
// RUN: env NV_ACC_CUDA_STACKSIZE=8192 %t 2 64 recursion
KERNEL recursion() { assert(depth(200) == 200); }

// REDEFINE: %{kernel} = assertion
// RUN: %{fails}
// assertion: .cu:[[#@LINE+2]]: error: assertion 'threadIdx.x != 5' failed
// assertion-NEXT: thread (5,0,0)
KERNEL assertion() { assert(threadIdx.x != 5); }

// RUN: %t 2 64 bounded
KERNEL __launch_bounds__(32) bounded() { assert(blockDim.x == 32); }

// REDEFINE: %{kernel} = much_shared
// RUN: %{fails}
// much_shared: cannot launch much_shared with 49153 bytes of shared memory
KERNEL much_shared() {
  __shared__ char tile[48 * 1024 + 1];
  tile[threadIdx.x] = 0;
}

// REDEFINE: %{kernel} = much_local
// RUN: %{fails}
// much_local: cannot launch much_local with {{6000..}} bytes of local memory
KERNEL much_local(char *device) {
  char mine[600000];
  *device = mine[threadIdx.x];
}
