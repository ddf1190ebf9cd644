// A maximum by fmax starts from NaN, which fmax ignores.
// RUN: %acc2cuda -acc=multicore -O2 %s -o %t -lm -lstdc++
// RUN: env ACC_NUM_CORES=4 %t | grep -x ok
#include <stdio.h>
#include <math.h>
int main(void) {
  double a[200], top = NAN;
  for (int i = 0; i < 200; i++)
    a[i] = i;
#pragma acc kernels
  for (int i = 0; i < 200; i++)
    top = fmax(top, a[i]);
  if (!(top == 199))
    return 1;
  puts("ok");
  return 0;
}
