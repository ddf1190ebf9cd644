// libdevice's functions agree with the host's, within CUDA's documented errors.
// RUN: %acc2cuda %s -o %t && %simulate %t | grep -x ok
// RUN: %acc2cuda -gpu=nollvm %s -o %t.nvcc && %simulate %t.nvcc | grep -x ok
#include <float.h>
#include <math.h>
#include <stdio.h>

#define FUNCTIONS(F, x, y)                                                     \
  F(sin, x) F(cos, x) F(tan, x) F(asin, x) F(acos, x) F(atan, x) F(sinh, x)    \
  F(cosh, x) F(tanh, x) F(asinh, x) F(acosh, x) F(atanh, x) F(exp, x)          \
  F(exp2, x) F(expm1, x) F(log, x) F(log2, x) F(log10, x) F(log1p, x)          \
  F(logb, x) F(sqrt, x) F(cbrt, x) F(erf, x) F(erfc, x) F(tgamma, x)           \
  F(floor, x) F(ceil, x) F(trunc, x) F(round, x) F(rint, x) F(pow, x, y)       \
  F(atan2, x, y) F(hypot, x, y) F(fmod, x, y) F(remainder, x, y)               \
  F(fmin, x, y) F(fmax, x, y) F(fdim, x, y) F(copysign, x, y)                  \
  F(nextafter, x, y) F(fma, x, y, x) F(ldexp, x, 70)
#define NAME(f, ...) #f,
#define DOUBLE(f, ...) *d++ = f(__VA_ARGS__);
#define FLOAT(name, ...) *s++ = name##f(__VA_ARGS__);

static const char *const names[] = {FUNCTIONS(NAME, , )};
static const double values[] = {
    0, -0.0, 0.5, -0.75, 1, -1, 2.5, -3.5, 0.1, 7, 33.3, -80.25, 700, 1e-5,
    1e-42, 1e-310, 123456.789, 1e22, 3e38, -1e300, INFINITY, -INFINITY, NAN};
enum { COUNT = sizeof names / sizeof *names, N = sizeof values / sizeof *values };
static double doubles[N * N][COUNT];
static float floats[N * N][COUNT];

static int near(double got, double wanted, double epsilon, double least) {
  return got == wanted || (isnan(got) && isnan(wanted)) ||
         fabs(got - wanted) <= 10 * fmax(epsilon * fabs(wanted), least);
}

#pragma acc routine seq
static void evaluate(double x, double y, double *d, float *s) {
  FUNCTIONS(DOUBLE, x, y)
  FUNCTIONS(FLOAT, (float)x, (float)y)
}

int main(void) {
#pragma acc parallel loop copyin(values) copyout(doubles, floats)
  for (int i = 0; i < N * N; i++)
    evaluate(values[i / N], values[i % N], doubles[i], floats[i]);
  int wrong = 0;
  for (int i = 0; i < N * N; i++) {
    double d[COUNT];
    float s[COUNT];
    evaluate(values[i / N], values[i % N], d, s);
    for (int k = 0; k < COUNT; k++)
      if (!near(doubles[i][k], d[k], DBL_EPSILON, DBL_TRUE_MIN) ||
          !near(floats[i][k], s[k], FLT_EPSILON, FLT_TRUE_MIN))
        wrong = printf("%s(%g, %g) is %g and %g, not %g and %g\n", names[k],
                       values[i / N], values[i % N], doubles[i][k],
                       floats[i][k], d[k], s[k]);
  }
  puts(wrong ? "differs" : "ok");
}
