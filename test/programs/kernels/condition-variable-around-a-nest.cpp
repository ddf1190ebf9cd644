// The host cannot run a loop around a nest if its condition declares a
// variable. Here the variable hides another of its name.
#include "../runtime/check.h"

int main() {
  int a[100] = {}, left = 0;
#pragma acc kernels
  for (int k = 0; int left = 3 - k; k++)
    for (int i = 0; i < 100; i++)
      a[i] += 1;
  CHECK(a[0] == 3 && a[99] == 3 && left == 0);
  puts("ok");
}
