// The maximum is taken as unsigned, though m is an int.
#include <stdio.h>
#include <algorithm>
int main() {
  int a[100] = {5, -3}, m = 1;
#pragma acc kernels
  for (int i = 0; i < 100; i++)
    m = std::max<unsigned>(m, a[i]);
  if (!(m == -3))
    return 1;
  puts("ok");
  return 0;
}
