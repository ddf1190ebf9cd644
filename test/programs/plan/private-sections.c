// Private data of any size and shape belongs to its gang, worker or thread.
#include "check.h"

static void run(int n, int m) {
  int *work = malloc((n + 5) * sizeof *work), *out = malloc(n * sizeof *out);
  int grid[m][m], line[m];
  for (int k = 0; k < n + 5; k++)
    work[k] = k;

#pragma acc parallel num_gangs(4) firstprivate(work[5 : n]) copyout(out[0 : n])
  {
#pragma acc loop vector
    for (int k = 5; k < n + 5; k++)
      work[k] *= 2;
#pragma acc loop gang vector
    for (int k = 0; k < n; k++)
      out[k] = work[n + 4 - k];
  }
  for (int k = 0; k < n; k++)
    EXPECT(out[k], 2 * (n + 4 - k));
  EXPECT(work[7], 7);

#pragma acc parallel loop gang worker private(work[2 : m]) copyout(out[0 : n])
  for (int k = 0; k < n; k++) {
#pragma acc loop vector
    for (int c = 0; c < m; c++)
      work[c + 2] = k + c;
    out[k] = work[2] + work[m + 1];
  }
  for (int k = 0; k < n; k++)
    EXPECT(out[k], 2 * k + m - 1);

#pragma acc parallel loop private(grid, line) copyout(out[0 : n])
  for (int k = 0; k < n; k++) {
    int local[m];
#pragma acc loop seq
    for (int c = 0; c < m; c++)
      local[c] = line[c] = grid[c][m - 1 - c] = k + c;
    out[k] = local[1] + line[2] + grid[m - 1][0];
  }
  for (int k = 0; k < n; k++)
    EXPECT(out[k], 3 * k + 2 + m);

  // One gang's iterations take turns with its scratch array.
  int pair[2];
#pragma acc parallel private(pair) copyout(out[0 : n])
  {
#pragma acc loop gang
    for (int k = 0; k < n; k++) {
      pair[k % 2] = k;
      pair[1 - k % 2] = 1;
      out[k] = pair[0] + pair[1];
    }
  }
  for (int k = 0; k < n; k++)
    EXPECT(out[k], k + 1);
  free(work);
  free(out);
}

int main(void) {
  run(301, 9);
  puts("ok");
}
