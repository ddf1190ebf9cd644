// The host runs the control flow around the nests of a kernels region, with the
// values that the device has.
#include "check.h"

enum { N = 2003 };
static int left[N], right[N], scale = 2;

int main(void) {
  int *from = left, *to = right, steps = 0, largest = 0;
  for (int i = 0; i < N; i++)
    left[i] = i;

#pragma acc kernels copy(left, right)
  {
    int offset = left[3], table[2] = {0, 1};
    while (largest < N + 10) {
      largest = 0;
      for (int i = 0; i < N; i++) {
        to[i] = from[i] + offset + table[1];
        if (to[i] > largest)
          largest = to[i];
      }
      int *swap = from;
      from = to;
      to = swap;
      if (++steps == 100)
        break;
    }
  }
  EXPECT(steps, 3);
  EXPECT(largest, N + 11);
  EXPECT(right[5], 17);

#pragma acc data copy(scale)
  {
#pragma acc serial
    scale = 5;
#pragma acc kernels async(1)
    {
      scale++;
      for (int t = 0; t < 2; t++)
        for (int i = 0; i < N; i++)
          left[i] = scale * i + t;
    }
#pragma acc wait
  }
  EXPECT(scale, 6);
  EXPECT(left[7], 43);
  puts("ok");
}
