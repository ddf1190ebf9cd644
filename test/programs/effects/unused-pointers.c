// A pointer with no data clause need not be present where nothing follows it.
#include "check.h"

static void weigh(int n, double *a, const double *weights, int weighted) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    if (weighted)
      a[i] *= weights[i];
}
static void scatter(int n, double *a, const int *at) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[at[i]] = 1;
}
static int is_null(const double *p) { return !p; }
static void offset(int n, double *a) {
#pragma acc kernels
  {
    double *rest = a + 1;
    for (int i = 0; i < n; i++)
      rest[i] = 5;
  }
}

int main(void) {
  double a[40] = {1, 2}, weights[40] = {3, 4};
  const double *p = weights;
  int at[1] = {0}, nulls = 0;
  weigh(40, a, weights, 0);
  weigh(40, a, weights, 1);
  CHECK(a[1] == 8);
  scatter(0, a, at);
#pragma acc parallel loop reduction(+:nulls)
  for (int i = 0; i < 40; i++)
    nulls += is_null(p);
  CHECK(nulls == 0);
  offset(39, a);
  CHECK(a[0] == 3 && a[39] == 5);
  return finish();
}
