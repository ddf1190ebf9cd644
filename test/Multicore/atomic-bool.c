// An atomic addition to a _Bool leaves it true.
// RUN: %acc2cuda -acc=multicore -O2 %s -o %t -lm -lstdc++
// RUN: env ACC_NUM_CORES=4 %t | grep -x ok
#include <stdio.h>
int main(void) {
  _Bool seen = 0;
#pragma acc parallel loop copy(seen)
  for (int i = 0; i < 300; i++) {
#pragma acc atomic update
    seen += 1;
  }
  if (!(seen))
    return 1;
  puts("ok");
  return 0;
}
