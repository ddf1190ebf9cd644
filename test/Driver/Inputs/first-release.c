// first-release.cu is what the first release wrote for this file, then edited.
#include <stdio.h>

static int at(int i, int j, int n) { return i * n + j; }

int main(void) {
  static int cells[64 * 64], sums[64];
#pragma acc parallel loop copyout(sums)
  for (int i = 0; i < 64; i++) {
    int left[3000], right[3000];
    left[i] = right[i] = i;
    sums[i] = left[i] + right[i];
  }
#pragma acc parallel loop collapse(2) copyout(cells)
  for (int j = 0; j < 64; j++)
    for (int i = 0; i < 64; i++)
      cells[at(i, j, 64)] = i;
  int scale = 2, totals[2] = {0, 5};
#pragma acc kernels copy(sums)
  {
#pragma acc loop independent
    for (int i = 0; i < 64; i++) {
      const int *factor = &scale;
      sums[i] *= *factor;
    }
    sums[0] = 0;
  }
#pragma acc parallel loop reduction(+ : totals[0:1])
  for (int i = 0; i < 64; i++)
    totals[i / 64] += i;
  printf("%d %d %d\n", sums[63], cells[at(63, 2, 64)], totals[0]);
}
