// The profile names the user's lines without -g, and says what stands out.
// RUN: %acc2cuda %s -o %t && %acc2cuda -gpu=nollvm %s -o %t.nvcc
// RUN: %simulate ACC2CUDA_PROFILE=- %t 2>&1 | FileCheck %s
// RUN: %simulate ACC2CUDA_PROFILE=- %t.nvcc 2>&1 | FileCheck %s
// CHECK: counts from the simulator, which are not times
// CHECK: turn_{{[0-9]+}}_gpu: 1 launch, 16,384 threads, {{[0-9]+}} registers
// CHECK: kernel and line instructions lanes
// CHECK: What stands out:

// The program changes its folder before it ends.
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: %simulate ACC2CUDA_PROFILE=p.json %t
// RUN: python3 %S/Inputs/counts.py p.json turn global_store_sectors global_load_sectors | grep -x '2048 16384'

// RUN: %simulate ACC2CUDA_PROFILE=absent/p.json not %t 2>&1 | FileCheck %s --check-prefix=PATH
// PATH: cannot write ACC2CUDA_PROFILE to '{{.*}}absent/p.json': No such file
// RUN: %simulate ACC2CUDA_PROFILE=/dev/full not %t 2>&1 | grep 'No space left'
// RUN: env ACC2CUDA_PROFILE=- ACC_DEVICE_TYPE=host %t 2>&1 | grep 'ignored without ACC2CUDA_SIMULATE=1'
#include <unistd.h>

enum { N = 128 };
float from[N][N], to[N][N];

static void turn(void) {
#pragma acc parallel loop gang vector_length(N)
  for (int i = 0; i < N; i++)
#pragma acc loop vector
    for (int j = 0; j < N; j++)
      // CHECK-NEXT: profile.c:[[#@LINE+1]]: a load takes 32.0 sectors where 4.0 would hold
      to[i][j] = from[j][i];
}

int main(void) {
  turn();
  // CHECK-NEXT: profile.c:{{[0-9]+}}: main_[[#@LINE+1]]_gpu runs on one thread
#pragma acc serial
  to[0][0] = 1;
  return chdir("/");
}
