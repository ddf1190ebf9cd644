// RUN: %acc2cuda -gpu=emulate %s -o %t
// DEFINE: %{case} = none
// DEFINE: %{run} = not env ACC2CUDA_EMULATOR_MEMORY=8M %t %{case} 2>&1 \
// DEFINE:   | FileCheck %s --check-prefixes=CHECK,%{case}
// REDEFINE: %{case} = ABSENT
// RUN: %{run}
// REDEFINE: %{case} = PARTLY
// RUN: %{run}
// REDEFINE: %{case} = UPDATE
// RUN: %{run}
// REDEFINE: %{case} = POINTER
// RUN: %{run}
// REDEFINE: %{case} = APART
// RUN: %{run}
// REDEFINE: %{case} = MEMORY
// RUN: %{run}
// REDEFINE: %{case} = NEGATIVE
// RUN: %{run}
// REDEFINE: %{case} = QUEUE
// RUN: %{run}
// REDEFINE: %{case} = DEVICE
// RUN: %{run}
// REDEFINE: %{case} = UNMAP
// RUN: %{run}
// REDEFINE: %{case} = FREE
// RUN: %{run}

#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CASE(name) if (strcmp(argv[1], #name) == 0)

int main(int argc, char **argv) {
  char *a = calloc(100, 1), *b = calloc(1 << 24, 1);
  // CHECK: output so far is kept
  puts("output so far is kept");
#pragma acc enter data copyin(a[10:20])

  CASE(ABSENT) {
    // ABSENT: errors.c:[[@LINE+2]]: error: 'b{{.*}}' is not present on device 0
    // ABSENT: 'a{{.*}}' host {{.*}} (20 bytes)
#pragma acc data present(b[0:4])
    {}
  }
  CASE(PARTLY) {
    // PARTLY: errors.c:[[@LINE+3]]: error: 'a{{.*}}' is only partly present {{.*}} (15 bytes)
    // PARTLY-NEXT: mappings that overlap it:
    // PARTLY-NEXT: (20 bytes) {{.*}} structured=0 dynamic=1, mapped by {{.*}}errors.c:39
#pragma acc enter data copyin(a[0:15])
  }
  CASE(UPDATE) {
    // UPDATE: errors.c:[[@LINE+1]]: error: 'b{{.*}}' is not present
#pragma acc update self(b[0:4])
  }
  CASE(POINTER) {
    // POINTER: errors.c:[[@LINE+1]]: error: 'b' is not present {{.*}} data clause
#pragma acc parallel loop
    for (int i = 10; i < 30; i++)
      b[a[i]] = 1;
  }
  CASE(APART) {
    // APART: errors.c:[[@LINE+1]]: error: 'b' has separate sections
#pragma acc serial copy(b[0:1], b[9:1])
    b[0] = b[9];
  }
  CASE(MEMORY) {
    // MEMORY: errors.c:[[@LINE+1]]: error: out of memory on device 0: 'b{{.*}}' needs 16777216 bytes
#pragma acc enter data create(b[0:1 << 24])
  }
  CASE(NEGATIVE) {
    // NEGATIVE: errors.c:[[@LINE+1]]: error: {{.*}} negative length, -2
#pragma acc enter data create(b[0:-argc])
  }
  CASE(QUEUE) {
    // QUEUE: errors.c:[[@LINE+1]]: error: -18 is not a valid async argument
#pragma acc wait(-9 * argc)
  }
  CASE(DEVICE) {
    // DEVICE: errors.c:[[@LINE+1]]: error: there is no device 5
#pragma acc set device_num(5)
  }
  // UNMAP: acc_unmap_data: error: {{.*}} was not given to acc_map_data
  CASE(UNMAP) acc_unmap_data(a + 10);
  // FREE: acc_free: error: {{.*}} is not from acc_malloc
  CASE(FREE) acc_free(acc_deviceptr(a + 10));
}
