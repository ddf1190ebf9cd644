// As with nvc, atomicMin, atomicMax and atomicCAS take floating point.
#include "check.h"

int main(void) {
  float low[1] = {0}, high[1] = {-1000};
  double least[1] = {0}, most[1] = {-1000}, before = 0;
#pragma acc parallel loop copy(low, high, least, most)
  for (int i = 0; i < 300; i++) {
    atomicMin(low, i * 7 % 300 - 100.5f);
    atomicMax(high, i * 7 % 300 - 400.5f);
    atomicMin(least, i * 7 % 300 - 100.25);
    atomicMax(most, i);
  }
#pragma acc serial copy(most, before)
  before = atomicMax(most, 500.5);
  EXPECT(low[0], -100.5);
  EXPECT(high[0], -101.5);
  EXPECT(least[0], -100.25);
  EXPECT(before, 299);
  EXPECT(most[0], 500.5);
#pragma acc serial copy(most, low, before)
  before = atomicCAS(most, 1.0, 2.0) + atomicCAS(low, -100.5f, 3.5f);
  EXPECT(before, 400);
  EXPECT(most[0], 500.5);
  EXPECT(low[0], 3.5);
  puts("ok");
}
