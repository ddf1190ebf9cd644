// RUN: %acc2cuda -gpu=emulate,autocompare %s -o %t
// RUN: %t 0 2>&1 | FileCheck %s --check-prefix=SOUND
// RUN: not %t 1 2>&1 | FileCheck %s --check-prefix=ARRAY
// RUN: env ACC2CUDA_TOLERANCE=0.01 %t 1 | grep -x ok
// RUN: not %t 2 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: not %t 3 2>&1 | FileCheck %s --check-prefix=ROW
// RUN: not %t 4 2>&1 | FileCheck %s --check-prefix=SCALAR
// RUN: env ACC_DEVICE_TYPE=host %t 1 | grep -x ok

#include "../../programs/runtime/check.h"

struct point {
  char tag;
  short at[2];
};

// The two versions disagree at the chosen place.
#define OFF(which, here) (fault == which && (here) && acc_on_device(acc_device_nvidia))

int main(int argc, char **argv) {
  int fault = atoi(argv[1]);
  double *a = calloc(10, sizeof *a);
  struct point points[10] = {{0}};
  int r0[10] = {0}, r1[10] = {0}, *rows[2] = {r0, r1};
  long sum = 0;
  // The host's copies are stale throughout.
#pragma acc enter data copyin(a[2:8], points, rows[0:2][0:10])
  for (int round = 0; round < 2; round++) {
    // ARRAY: autocompare.c:[[@LINE+4]]: error: the results differ: a[5] is 1000.5 on the device but 1000 on the host
    // MEMBER: points[3].at[1] is -2 on the device but -1 on the host
    // ROW: rows[1][7] is 2 on the device but 1 on the host
    // SCALAR: sum is 45 on the device but 44 on the host
#pragma acc parallel loop reduction(+ : sum) async(1)
    for (int i = 2; i < 10; i++) {
      a[i] += 1000 + 0.5 * OFF(1, i >= 5);
      points[i].at[1] -= 1 + OFF(2, i == 3);
      rows[1][i] += 1 + OFF(3, i == 7);
      sum += i + OFF(4, i == 2);
    }
#pragma acc wait
  }
  CHECK_SEPARATE(a[2] == 0 && r1[2] == 0);

  // What the host does for a `kernels` region counts once.
  int steps = 0;
#pragma acc kernels
  while (steps < 3) {
    for (int i = 2; i < 10; i++)
      a[i] += 1;
    steps++;
  }
#pragma acc exit data copyout(a[2:8], points, rows[0:2][0:10])
  CHECK(a[2] == 2003 && steps == 3 && sum == 88 && r1[9] == 2);

  int *block = acc_malloc(sizeof *block);
  // SOUND: autocompare.c:[[@LINE+1]]: warning: this region is not compared
#pragma acc serial deviceptr(block)
  *block = 1;
  // SOUND-NEXT: ok
  puts("ok");
}
