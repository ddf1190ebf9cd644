#include <stdio.h>

#define FACTOR 3

int main(void) {
  int values[100];
#pragma acc parallel loop copyout(values)
  for (int index = 0; index < 100; ++index)
    values[index] = FACTOR * index;
  printf("%d\n", values[99]);
  return 0;
}
