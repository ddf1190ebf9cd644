// The lanes of a vector routine share an array whose size is not a constant.
#include <stdio.h>

#pragma acc routine vector
static int reverse(int *row, int n) {
  int copy[n];
#pragma acc loop vector
  for (int i = 0; i < n; i++)
    copy[i] = row[i];
  if (n == 0)
    return -1;
#pragma acc loop vector
  for (int i = 0; i < n; i++)
    row[i] = copy[n - 1 - i];
  return copy[0];
}

int main(void) {
  int rows[3][300] = {{1}, {2}, {3}};
#pragma acc parallel loop gang copy(rows)
  for (int g = 0; g < 3; g++) {
    const int first = reverse(rows[g], 300);
#pragma acc loop vector
    for (int i = 0; i < 300; i++)
      rows[g][i] += first;
  }
  if (rows[2][0] == 3 && rows[2][299] == 6)
    puts("ok");
}
