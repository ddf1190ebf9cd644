#include "table.h"

/* The other file has the same names on the same lines. */
static int own = 2000;
#pragma acc declare copyin(own)

static int sum(void) {
  int total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < 2 + 1; ++i)
    total += square(i) + own;
  return total;
}

int second(void) {
  offset = 10;
  tentative[1] = 100;
#pragma acc update device(offset, tentative)
  return sum();
}
