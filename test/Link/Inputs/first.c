#include "table.h"

/* The other file has the same names on the same lines. */
static int own = 1000;
#pragma acc declare copyin(own)

static int sum(void) {
  int total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < 1 + 1; ++i)
    total += square(i) + own;
  return total;
}

int first(void) {
  offset = 10;
  tentative[1] = 100;
#pragma acc update device(offset, tentative)
  return sum();
}
