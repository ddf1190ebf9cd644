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
  printf("%d %d\n", sums[63], cells[at(63, 2, 64)]);
}
