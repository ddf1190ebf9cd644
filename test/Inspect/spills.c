// REQUIRES: toolkit
// RUN: %acc2cuda -Minfo=perf -gpu=maxregcount:24 -c %s -o %t.o 2>&1 | FileCheck %s

#define FOUR(f, k) f(k##0) f(k##1) f(k##2) f(k##3)
#define ALL(f) FOUR(f, 1) FOUR(f, 2) FOUR(f, 3) FOUR(f, 4) FOUR(f, 5) FOUR(f, 6)
#define LOAD(k) double x##k = a[k * n + i];
#define STORE(k) b[k * n + i] = x##k;

void move(int n, double *a, double *b) {
  // CHECK: [[@LINE+1]], move_[[@LINE+1]]_gpu spills {{[0-9]+}} bytes of registers
#pragma acc parallel loop present(a, b)
  for (int i = 0; i < n; ++i) {
    ALL(LOAD)
    ALL(STORE)
  }
}
