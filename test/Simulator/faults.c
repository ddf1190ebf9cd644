// A bad access is reported at the user's line, with or without -g.
// RUN: %acc2cuda %s -o %t && %acc2cuda -g %s -o %t.debug
// RUN: %acc2cuda -gpu=nollvm %s -o %t.nvcc
// DEFINE: %{each} = %simulate sh -c 'for p in %t %t.debug %t.nvcc; do $p $0 && exit 1; done; true'
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#pragma acc routine seq
__attribute__((noinline)) static int depth(int n, volatile int *a) {
  volatile int own[8];
  own[n % 8] = n;
  return n ? depth(n - 1, own) + own[n % 8] : *a;
}

int main(int argc, char **argv) {
  int n = 98 + argc, *a = calloc(n + 1, sizeof *a);

  // RUN: %{each} overrun 2>&1 | FileCheck %s --check-prefix=OVERRUN
  if (!strcmp(argv[1], "overrun"))
#pragma acc parallel loop copy(a[0:n])
    for (int i = 0; i <= n; i++)
      // OVERRUN-COUNT-3: faults.c:[[#@LINE+1]]: error: write of 4 bytes at offset 400 is past the end of a device allocation of 400 bytes
      a[i] = i;
  // OVERRUN-NEXT: in kernel main_21_gpu, block (0,0,0), thread (100,0,0)

  // RUN: %{each} host 2>&1 | FileCheck %s --check-prefix=HOST
  if (!strcmp(argv[1], "host"))
#pragma acc serial deviceptr(a)
    // HOST-COUNT-3: faults.c:[[#@LINE+1]]: error: write of 4 bytes at {{.*}} is in host memory
    a[0] = 1;

  // RUN: %{each} shared 2>&1 | FileCheck %s --check-prefix=SHARED
  if (!strcmp(argv[1], "shared"))
#pragma acc parallel num_gangs(1) copy(a[0:n])
  {
    int row[64];
#pragma acc loop vector
    for (int i = 0; i < n; i++)
      // SHARED-COUNT-3: faults.c:[[#@LINE+1]]: error: write of 4 bytes at offset {{.*}} past the end of the shared variable 'row' of 256 bytes
      row[i] = i;
    a[0] = row[a[1]];
  }

  // RUN: %{each} local 2>&1 | FileCheck %s --check-prefix=LOCAL
  if (!strcmp(argv[1], "local"))
#pragma acc parallel loop copy(a[0:n])
    for (int i = 0; i < n; i++) {
      volatile int own[64];
      // LOCAL-COUNT-3: faults.c:[[#@LINE+1]]: error: write of 4 bytes is outside the thread's local arrays
      own[i] = 1;
      a[i] = own[i];
    }

  // RUN: %{each} assert 2>&1 | FileCheck %s --check-prefix=ASSERT
  if (!strcmp(argv[1], "assert"))
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      // ASSERT-COUNT-3: faults.c:[[#@LINE+1]]: error: assertion 'i != 50' failed
      assert(i != 50);

  // RUN: %{each} recursion 2>&1 | FileCheck %s --check-prefix=STACK
  // STACK-COUNT-3: faults.c:13: error: recursion overflows the thread's stack of 1024 bytes
  // RUN: %simulate NV_ACC_CUDA_STACKSIZE=32K %t recursion
  if (!strcmp(argv[1], "recursion"))
#pragma acc serial copy(a[0:n])
    a[0] = depth(n, a);
}
