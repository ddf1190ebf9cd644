// `deviceptr(s.p)` is about the member: the struct is copied as any other.
#include "check.h"

int main(void) {
  struct {
    int n;
    double *p;
  } s = {4, acc_malloc(4 * sizeof(double))};
  double sum = 0;
#pragma acc parallel loop deviceptr(s.p)
  for (int i = 0; i < s.n; i++)
    s.p[i] = i;
#pragma acc parallel loop deviceptr(s.p) reduction(+ : sum)
  for (int i = 0; i < s.n; i++)
    sum += s.p[i];
  CHECK(sum == 6);
  acc_free(s.p);
  puts("ok");
}
