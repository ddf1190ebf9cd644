// What `kernels` declares or moves between two launches reaches the second.
#include "check.h"

int main(void) {
  int a[100] = {10}, b[100] = {0}, *p = a, *q = b;
#pragma acc kernels copy(p[0:100], q[0:100])
  {
    p += p[0];
    for (int i = 0; i < 50; i++)
      p[i] = 1;
    if (p[0]) {
      int *t = p;
      p = q;
      q = t;
    }
    for (int i = 0; i < 50; i++)
      p[i] = 2;
  }
  CHECK(a[10] == 1 && b[0] == 2);

#pragma acc kernels
  {
    int *row = (int[100]){a[0]};
    for (int i = 0; i < 100; i++)
      b[i] = row[i];
  }
  CHECK(b[0] == 10 && b[1] == 0);

#pragma acc kernels
  {
    int weights[2] = {3};
    weights[1] = a[0];
    const int bias = 4;
    const int *kept = &bias;
    for (int i = 0; i < 100; i++)
      b[i] = weights[i % 2] + *kept;
  }
  CHECK(b[0] == 7 && b[99] == 14);
  return finish();
}
