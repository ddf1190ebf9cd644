// A directive that has no statement does not become the body of what it follows.
#include "check.h"

enum { N = 64 };

int main(void) {
  int a[N] = {0}, b[N] = {0}, w[1] = {2};
#pragma acc parallel copy(a)
#pragma acc cache(w[0:1])
#pragma acc loop
#pragma acc cache(w[0:1])
  for (int i = 0; i < N; i++)
#pragma acc cache(w[0:1])
  {
    if (i % 2)
#pragma acc cache(w[0:1])
      a[i] += w[0];
    else
#pragma acc cache(w[0:1])
      a[i] -= w[0];
  }
  CHECK(a[0] == -2 && a[N - 1] == 2);

  int *p = a;
#pragma acc data copy(a)
#pragma acc data copyin(b)
#pragma acc wait
#pragma acc update device(b)
#pragma acc parallel loop present(p, b)
  for (int i = 0; i < N; i++)
    p[i] = b[i] + 1;
  CHECK(a[0] == 1);
  return finish();
}
