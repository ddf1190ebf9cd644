// Streams of floats and doubles, long and short, from addresses that are aligned and that are not.
#include <stdio.h>
#include <stdlib.h>

static void triad(long n, double *restrict a, const double *restrict b, const double *restrict c) {
#pragma acc parallel loop copyout(a[0:n]) copyin(b[0:n], c[0:n])
  for (long i = 0; i < n; i++)
    a[i] = b[i] + 3 * c[i];
}

static void count_up(size_t n, float *x) {
#pragma acc parallel loop present(x[0:n])
  for (size_t i = 0; i < n; i++)
    x[i] += i % 5;
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 70003;
  double *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b), *c = malloc(n * sizeof *c);
  float *x = malloc(n * sizeof *x);
  for (int i = 0; i < n; i++)
    b[i] = i, c[i] = x[i] = i % 7;
  triad(n, a, b, c);
#pragma acc data copy(x[0:n])
  {
    count_up(n, x);
    count_up(n - 2, x + 1);
    count_up(100, x);
  }
  for (int i = 0; i < n; i++)
    if (a[i] != i + 3 * (i % 7) ||
        x[i] != i % 7 + i % 5 + (i > 0 && i < n - 1 ? (i - 1) % 5 : 0) + (i < 100 ? i % 5 : 0))
      return printf("element %d differs\n", i), 1;
  puts("ok");
}
