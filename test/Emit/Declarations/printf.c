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
    // An argument gets the width that its conversion reads.
    // CHECK: printf("%d %ld %d\n", int(sizeof(int)), long(byte), 7);
    printf("%d %ld %d\n", sizeof(int), byte, 7);
  }
}
// OUTPUT: 5000000000 %zu -1
// OUTPUT-NEXT: {{^}}fe
// OUTPUT-NEXT: 4 -2 7

// RUN: %acc2cuda -DUNDOCUMENTED --emit=cuda %s 2>&1 | FileCheck %s --check-prefix=WARN
#ifdef UNDOCUMENTED
void precise(double x) {
#pragma acc serial
  // WARN: [[#@LINE+1]]:{{.*}} warning: a GPU's printf does not take '%.*f'
  printf("100%% of %-*d is %.*f\n", 4, 1, 2, x);
}
#endif

// RUN: not %acc2cuda -DRESULTS --emit=cuda %s 2>&1 | FileCheck %s --check-prefix=RESULT --implicit-check-not="printf returns"
#ifdef RESULTS
int say(void) {
  // RESULT-DAG: [[#@LINE+1]]:{{.*}} warning: a GPU's printf returns the number of its arguments
  return printf("a");
}
void count(int n) {
#pragma acc serial copy(n)
  {
    // RESULT-DAG: [[#@LINE+1]]:{{.*}} error: a GPU's printf returns the number of its arguments
    n += n ? printf("b") : 0;
    n > 1 && printf("c");
    (void)(n ? printf("d") : say());
    if (printf("e") < 0)
      n = (printf("f"), 1);
  }
}
#endif
