// RUN: %acc2cuda -gpu=emulate -O2 -ftime-report -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: Clang time report

// RUN: rm -f %t.json
// RUN: %acc2cuda -gpu=emulate -ftime-trace -ftime-trace-granularity=0 -c %s -o %t.o
// RUN: FileCheck %s --check-prefix=TRACE < %t.json
// TRACE: "name":"Translate"
// TRACE-SAME: "name":"Compile CUDA"
// TRACE-SAME: "name":"Generate device code"
// TRACE-SAME: "name":"Compile host code"

// RUN: cp %s %t.c
// RUN: not %acc2cuda -ftime-trace=%t.c -c %t.c -o %t.o 2>&1 | FileCheck %s --check-prefix=INPUT
// INPUT: is an input, and will not be overwritten
void clear(float *a) {
#pragma acc parallel loop copyout(a[0 : 9])
  for (int i = 0; i < 9; i++)
    a[i] = 0;
}
