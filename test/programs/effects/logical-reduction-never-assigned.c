// A reduction that the compiler found must not turn 9 into 1 if no iteration assigns it.
#include <stdio.h>
int main(void) {
  int a[100] = {0}, y = 9;
#pragma acc kernels
  for (int i = 0; i < 100; i++)
    if (a[i] > 100)
      y = y || a[i];
  if (!(y == 9))
    return 1;
  puts("ok");
  return 0;
}
