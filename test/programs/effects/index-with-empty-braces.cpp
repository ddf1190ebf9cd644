// Empty braces start the index at zero.
#include <stdio.h>
int main() {
  int a[100];
#pragma acc parallel loop copyout(a)
  for (int i{}; i < 100; ++i)
    a[i] = i;
  if (!(a[99] == 99))
    return 1;
  puts("ok");
  return 0;
}
