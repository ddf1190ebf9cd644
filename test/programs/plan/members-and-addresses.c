// Pointer members are attached, and host_data hands out device addresses.
#include "check.h"
#include <openacc.h>

enum { N = 1009 };
struct vector {
  int size;
  double *values;
};
static double fixed[N];

static double total(struct vector *v) {
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < v->size; i++)
    sum += v->values[i];
  return sum;
}

static void halve(double *x, int n) {
#pragma acc declare present(x[0 : n])
#pragma acc parallel loop default(none) firstprivate(n)
  for (int i = 0; i < n; i++)
    x[i] /= 2;
}

int main(void) {
  struct vector v = {N, malloc(N * sizeof(double))};
#pragma acc data create(v.values[0 : N]) copy(fixed)
  {
#pragma acc parallel loop
    for (int i = 0; i < v.size; i++)
      v.values[i] = 2 * i;
    halve(v.values, N);
    EXPECT(total(&v), N * (N - 1) / 2);
#pragma acc host_data use_device(v.values, fixed)
    {
      EXPECT(sizeof fixed, N * sizeof(double));
      acc_memcpy_device(fixed, v.values, sizeof fixed);
    }
  }
  EXPECT(fixed[N - 1], N - 1);
  free(v.values);
  puts("ok");
}
