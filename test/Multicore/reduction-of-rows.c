// A reduction names a matrix by a section of two dimensions, on the cores.
// RUN: %acc2cuda -acc=multicore -O2 %s -o %t -lm -lstdc++
// RUN: env ACC_NUM_CORES=4 %t | grep -x ok
#include <stdio.h>
int main(void) {
  int h[2][4] = {{0}};
#pragma acc parallel loop reduction(+:h[0:2][0:4])
  for (int i = 0; i < 400; i++)
    h[i % 2][i / 100] += 1;
  if (!(h[0][0] == 50 && h[1][3] == 50))
    return 1;
  puts("ok");
  return 0;
}
