// RUN: %acc2cuda -gpu=emulate -O2 -ftime-report -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: Clang time report
void clear(float *a) {
#pragma acc parallel loop copyout(a[0 : 9])
  for (int i = 0; i < 9; i++)
    a[i] = 0;
}
