// RUN: not --crash %acc2cuda -c %s -o %t.o 2>&1 | FileCheck %s

void f(int *a) {
// CHECK: crash-note.c:[[@LINE+1]]:1: the last OpenACC directive read was '#pragma acc data copy(a[0:9])'
#pragma acc data copy(a[0:9])
  {
#pragma clang __debug crash
  }
}
