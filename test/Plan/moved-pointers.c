// The host does not get a pointer that a launch of `kernels` has moved.
// RUN: %acc2cuda -Werror --emit=plan %s 2>&1 | FileCheck %s --implicit-check-not="moves the pointer"
int *end(int *a) {
  int *p = a;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the device moves the pointer 'p', and code after this region will not see that
#pragma acc kernels present(a)
  while (*p)
    p++;
  return p;
}

int *scratch_and_swap(int *restrict a, int *restrict b) {
  int *p, *x = a, *y = b;
#pragma acc kernels present(a, b)
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < 100; i++) {
      p = &x[i];
      *p = y[i];
    }
    int *old = x;
    x = y;
    y = old;
  }
  return x;
}
