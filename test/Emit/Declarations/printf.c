// A GPU's printf knows only the lengths h, l and ll.
// RUN: %{emulated} && %t | FileCheck %s --check-prefix=OUTPUT
// RUN: %{cuda} | FileCheck %s
// RUN: %{nvcc}
#include <stddef.h>
#include <stdio.h>

int main(void) {
  size_t size = 5000000000;
  ptrdiff_t distance = -1;
  char byte = -2;
#pragma acc serial
  {
    // CHECK: printf("%lu %%zu %*ld\n", size, 3, distance);
    printf("%zu %%zu "
           "%*td\n", size, 3, distance);
    // CHECK: printf("%02x\n", (unsigned char)byte);
    printf("%02hhx\n", byte);
  }
}
// OUTPUT: 5000000000 %zu -1
// OUTPUT-NEXT: {{^}}fe

// RUN: %acc2cuda -DUNDOCUMENTED --emit=cuda %s 2>&1 | FileCheck %s --check-prefix=WARN
#ifdef UNDOCUMENTED
void precise(double x) {
#pragma acc serial
  // WARN: [[#@LINE+1]]:{{.*}} warning: a GPU's printf does not take '%.*f'
  printf("100%% of %-*d is %.*f\n", 4, 1, 2, x);
}
#endif
