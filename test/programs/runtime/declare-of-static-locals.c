// In a function, `declare` copies at each call, static data too. Static data
// that it only creates keeps its value on the device.
#include "check.h"

static int add_one(int k) {
  static int a[4];
  for (int i = 0; i < 4; i++)
    a[i] = k;
  {
#pragma acc declare copy(a)
#pragma acc parallel loop
    for (int i = 0; i < 4; i++)
      a[i] += 1;
  }
  return a[3];
}

static int accumulate(int k, int restart) {
  static int term[1], total[1];
  static const int weight[1] = {2};
  int result;
  term[0] = k;
#pragma acc declare copyin(term, weight) create(total)
#pragma acc serial copyout(result)
  result = total[0] = (restart ? 0 : total[0]) + weight[0] * term[0];
  return result;
}

int main(void) {
  CHECK(add_one(1) == 2);
  CHECK(add_one(5) == 6);
  CHECK(accumulate(1, 1) == 2);
  CHECK(accumulate(5, 0) == 12);
  puts("ok");
}
