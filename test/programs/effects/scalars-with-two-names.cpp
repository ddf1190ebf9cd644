// A reference, a pointer or a closure reaches a scalar that a loop also uses.
#include "check.h"

enum { N = 200 };

static void divide(double *a, const double &f) {
#pragma acc kernels copy(a[0:N])
  for (int i = 0; i < N; i++)
    a[i] /= f;
}
static void total(const double *a, double &sum) {
#pragma acc kernels copyin(a[0:N])
  for (int i = 0; i < N; i++)
    sum += a[i];
}
static void fill(int *a, const int &limit) {
#pragma acc kernels copy(a[0:N])
  for (int i = 0; i < limit; i++)
    a[i] = 10;
}
static void twins(long &sum, const long &step) {
#pragma acc kernels
  for (int i = 0; i < 20; i++)
    sum += step;
}
static void across(double *a, double *b, const double &f) {
#pragma acc kernels copy(a[0:N], b[0:N])
  {
    for (int i = 0; i < N; i++)
      a[i] = 3;
    for (int i = 0; i < N; i++)
      b[i] = f;
  }
}
static void gather(double *a, const int *at, const double &f) {
#pragma acc kernels copy(a[0:N]) copyin(at[0:N])
  for (int i = 0; i < N; i++)
    a[at[i]] += f;
}
struct Counter {
  int count = 1, values[N] = {};
  void run(const int &step) {
#pragma acc kernels
    for (int i = 0; i < 5; i++)
      count += step;
  }
};
static int global_limit;
static void stop_early(int *a, int *limit) {
#pragma acc kernels copy(a[0:N], limit[0:1])
  for (int i = 0; i < global_limit; i++) {
    a[i] = 1;
    if (i == 3)
      *limit = 6;
  }
}

int main() {
  double a[N], b[N];
  auto reset = [&] {
    for (int i = 0; i < N; i++)
      a[i] = 4;
  };
  reset();
  divide(a, a[0]);
  CHECK(a[0] == 1 && a[N - 1] == 4);
  reset();
  divide(a, 2);
  CHECK(a[0] == 2 && a[N - 1] == 2);
  reset();
  total(a, a[1]);
  CHECK(a[1] == 16 + 4 * (N - 2));
  double sum = 1;
  reset();
  total(a, sum);
  CHECK(sum == 1 + 4 * N);
  across(a, b, a[5]);
  CHECK(b[0] == 3);

  int v[N] = {N}, at[N] = {};
  fill(v, v[0]);
  CHECK(v[9] == 10 && v[10] == 0);
  long x = 1;
  twins(x, x);
  CHECK(x == 1 << 20);
  for (int i = 0; i < N; i++)
    at[i] = i;
  reset();
  gather(a, at, a[0]);
  CHECK(a[0] == 8 && a[1] == 12);
  Counter counter;
  counter.run(counter.count);
  CHECK(counter.count == 32);
  global_limit = N;
  int w[N] = {};
  stop_early(w, &global_limit);
  CHECK(w[5] == 1 && w[6] == 0 && global_limit == 6);

  {
    int n = N, out[N] = {};
    int *limit = &n;
#pragma acc kernels
    for (int i = 0; i < n; i++) {
      out[i] = 1;
      if (i == 3)
        *limit = 6;
    }
    CHECK(out[5] == 1 && out[6] == 0 && n == 6);
  }
  {
    int n = N, out[N] = {};
    auto shrink = [&] { n -= 9; };
#pragma acc kernels
    for (int i = 0; i < n; i++) {
      out[i] = 1;
      shrink();
    }
    CHECK(out[19] == 1 && out[20] == 0 && n == 20);
  }
  {
    int t = -1, out[N];
    auto get = [&] { return t; };
#pragma acc kernels
    {
      t = 5;
      for (int i = 0; i < N; i++)
        out[i] = get();
    }
    CHECK(out[N - 1] == 5);
#pragma acc kernels
    for (int i = 0; i < N; i++) {
      t = 2 * i;
      out[i] = get();
    }
    CHECK(out[1] == 2 && out[N - 1] == 2 * (N - 1));
  }
  {
    int t = -1, out[N];
    const int *seen = &t;
#pragma acc kernels
    for (int i = 0; i < N; i++) {
      t = 2 * i;
      out[i] = *seen;
    }
    CHECK(out[1] == 2 && out[N - 1] == 2 * (N - 1));
  }
  {
    int out[N];
#pragma acc kernels
    {
      int t = 0;
      const int *seen = &t;
      for (int i = 0; i < N; i++)
        out[i] = *seen;
      t = 7;
      for (int i = 0; i < N; i++)
        out[i] += *seen;
    }
    CHECK(out[N - 1] == 7);
  }
  {
    static int out[4][N];
#pragma acc parallel loop copyout(out)
    for (int row = 0; row < 4; row++) {
      int sum = 0;
      auto get = [&] { return sum; };
      for (int j = 0; j < N; j++) {
        sum += 1;
        out[row][j] = get();
      }
    }
    CHECK(out[3][N - 1] == N);
  }
  return finish();
}
