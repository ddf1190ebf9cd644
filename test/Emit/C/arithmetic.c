// Math, complex numbers and the C library give what they give on the host.
// RUN: %{emulated} && %t
// RUN: %{cuda} | FileCheck %s
// RUN: %{nvcc}
#include <assert.h>
#include <complex.h>
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>

// CHECK: #define PI_LONG
#define PI_LONG 3.14159265358979323846
#define SQUARE(x) ((x) * (x))
#define LENGTH(array) (sizeof(array) / sizeof *(array))
enum { N = 30, RESULTS = 12 };
typedef float complex cfloat;
typedef enum { OFF, ON } mode;

static void compute(int i, double *out) {
  float f = i + 0.3f;
  // CHECK: SQUARE(sqrt(double(f)))
  out[0] = SQUARE(sqrt(f)) + pow(f, 2) + fmax(f, 3.f) + sqrtf(i) + PI_LONG;
  out[1] = abs((int)-f) + labs(-i) + erf(f) + (double)0.25L + M_PI;
  // CHECK: acc::complex<double> z = i + 2.0 * I;
  double complex z = i + 2.0 * I;
  const cfloat w = __builtin_complex(1.f, f);
  z = z * w / (1 - I) + cexp(I * f) - conj(w) + csqrt(-z) + cpow(w, 2);
  z *= 2;
  double real = z;
  out[2] = real + cimag(z) + cabs(w) + (z == w) + (z ? 1 : 0);
  out[3] = __real__ z + carg(clog(z)) + creal(csin(w / 50) * ctanh(w));
  assert(i < N && "in range");
  out[4] = !!isnan(f) + !!isinf(f / 0.f) + !!isfinite(f) + !!signbit(-f) +
           isgreater(f, 2) + (f < DBL_MAX) + (i < INT_MAX) + (f < INFINITY);
  uint_fast16_t fast = i;
  ssize_t negative = -i;
  uint small = UINT32_C(7);
  out[5] = fast + negative + small + __builtin_popcount(i) + (i < RAND_MAX);
  mode m = i % 2;
  m ^= 1;
  out[6] = m + sizeof m + sizeof('x') + sizeof(m == ON);
  char text[] = "ab1";
  out[7] = !!isdigit(text[2]) + toupper(text[i % 2]) + LENGTH(text);
  void *bytes = text;
  bytes += 1;
  const char *second = bytes + 1;
  out[8] = *second;
  __typeof__(i < 3) truth = 5;
  out[9] = truth + _Alignof(double);
  int *nothing = (void *)0, *none = NULL;
  out[10] = (nothing == none) + (i ?: 9);
  out[11] = ({
    int twice = 2 * i;
    twice + 1;
  });
}

int main(void) {
  double got[N][RESULTS], want[RESULTS];
#pragma acc parallel loop copyout(got)
  for (int i = 0; i < N; i++) {
    compute(i, got[i]);
    got[i][0] += LENGTH(got);
  }
  for (int i = 0; i < N; i++) {
    compute(i, want);
    want[0] += N;
    for (int k = 0; k < RESULTS; k++)
      if (!(fabs(got[i][k] - want[k]) <= 1e-5 * fabs(want[k])))
        return printf("got[%d][%d] = %g, not %g\n", i, k, got[i][k], want[k]);
  }
  return 0;
}
