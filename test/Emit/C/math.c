// Classification, <tgmath.h> and the inverse complex functions agree with glibc.
// RUN: %{emulated} && %t
// RUN: %{cuda} | FileCheck %s
// RUN: %{nvcc}
#include <stdio.h>
#include <tgmath.h>

enum { N = 49, RESULTS = 13 };

static void compute(int i, double complex *out) {
  const double special[] = {0, -1e-310, 1e-40, 2, INFINITY, -INFINITY, NAN};
  double x = special[i % 7];
  // CHECK: acc::fpclassify(x)
  out[0] = fpclassify(x) + 10 * fpclassify((float)x) + 100 * !!isnormal(x);
  out[1] = isinf(x) + 10 * isless(x, 1) + 100 * isunordered(x, i);

  // Both sides of each branch cut are among these.
  const double part[] = {-3, -0.5, -0.0, 0.0, 1e-9, 0.75, 40};
  double complex z = CMPLX(part[i % 7], part[i / 7]);
  // CHECK: casin(
  out[2] = asin(z);
  out[3] = acos(z);
  out[4] = atan(z);
  out[5] = asinh(z);
  out[6] = acosh(z);
  out[7] = atanh(z);
  out[8] = fabs(z) + exp(z) + sqrt(i);

  float complex narrow = 0.25f * i;
  out[9] = i % 2 ? narrow : z;
  out[10] = i % 2 ? narrow : 0.1;
  _Bool nonzero = z;
  out[11] = nonzero;

  const double *hinted = __builtin_assume_aligned(part, 8);
  __builtin_prefetch(hinted);
  __builtin_assume(i >= 0);
  out[12] = hinted[i % 7];
}

int main(void) {
  double complex device[N][RESULTS], host[RESULTS];
#pragma acc parallel loop copyout(device)
  for (int i = 0; i < N; i++)
    compute(i, device[i]);
  for (int i = 0; i < N; i++) {
    compute(i, host);
    for (int k = 0; k < RESULTS; k++)
      if (!(fabs(device[i][k] - host[k]) <= 1e-14 * fabs(host[k]))) {
        printf("result %d of %d differs\n", k, i);
        return 1;
      }
  }
}
