// Loops in `kernels` whose counter goes round, or whose && guards something.
#include "check.h"

static int bytes(unsigned char step) {
  int trips = 0;
#pragma acc kernels
  for (unsigned char c = 0; c < 250; c += step)
    trips += 1;
  return trips;
}
static int hundreds(void) {
  int trips = 0;
#pragma acc kernels
  for (unsigned char c = 0; c < 250; c += 100)
    trips += 1;
  return trips;
}
static int downwards(unsigned n, int step) {
  int trips = 0;
#pragma acc kernels
  for (unsigned i = n - 1; i < n; i += step)
    trips += 1;
  return trips;
}
static int sequence(unsigned first, unsigned last) {
  int trips = 0;
#pragma acc kernels
  for (unsigned i = first; i != last; i++)
    trips += 1;
  return trips;
}
static int same(const int *a, const int *b, int n, int shorter) {
  int equal = 1;
#pragma acc kernels copyin(a[0:n], b[0:shorter])
  for (int i = 0; i < n; i++)
    equal = equal && a[i] == b[i];
  return equal;
}

int main(void) {
  int expected = 0;
  for (unsigned char c = 0; c < 250; c += 100)
    expected++;
  CHECK(bytes(100) == expected && hundreds() == expected && bytes(5) == 50);
  CHECK(downwards(100, -1) == 100 && downwards(100, 1) == 1);
  CHECK(sequence(-5u, 20) == 25 && sequence(5, 200) == 195);

  static int a[5000], b[5000];
  CHECK(same(a, b, 5000, 5000));
  b[2] = 1;
  CHECK(!same(a, b, 5000, 3));

  int divisor[200], any = 0;
  for (int i = 0; i < 200; i++)
    divisor[i] = i < 100;
#pragma acc kernels
  for (int i = 0; i < 200; i++)
    any = any || 7 / divisor[i] > 0;
  CHECK(any);
  return finish();
}
