// However a nest is laid over the grid, each iteration runs exactly once.
#include "check.h"

enum { A = 5, B = 7, C = 11, D = 37 };
static int hits[A][B][C][D], flat[1000];

#define NEST                                                                   \
  for (int a = 0; a < na; a++)                                                 \
    for (int b = B - 1; b >= 0; b--)                                           \
      for (long c = 0; c < C; c++)                                             \
        for (unsigned d = 0; d < nd; d++)

static void run(int na, unsigned nd, int lanes) {
#pragma acc data copy(hits)
  {
#pragma acc parallel loop collapse(4)
    NEST hits[a][b][c][d]++;
#pragma acc parallel loop collapse(3) num_gangs(3)
    NEST hits[a][b][c][d]++;
#pragma acc parallel loop tile(8, 4)
    NEST hits[a][b][c][d]++;
#pragma acc parallel loop tile(*, *, *) gang vector
    NEST hits[a][b][c][d]++;
#pragma acc parallel loop collapse(2) vector_length(lanes) num_workers(lanes / 50)
    NEST hits[a][b][c][d]++;
#pragma acc parallel loop gang(static : 2) collapse(2) num_gangs(na / 100)
    NEST hits[a][b][c][d]++;
#pragma acc parallel loop vector collapse(4)
    NEST hits[a][b][c][d]++;
#pragma acc kernels
    NEST hits[a][b][c][d]++;
#pragma acc parallel loop gang(dim : 3) num_gangs(2, 3, 4)
    for (int a = 0; a < na; a++)
#pragma acc loop gang(dim : 2)
      for (int b = 0; b < B; b++)
#pragma acc loop gang(dim : 1)
        for (int c = 0; c < C; c++)
#pragma acc loop
          for (int d = 0; d < D; d++)
            hits[a][b][c][d]++;
  }
}

int main(void) {
  run(A, D, 100);
  for (int k = 0; k < A * B * C * D; k++)
    EXPECT(((int *)hits)[k], 9);

  int n = 30;
#pragma acc parallel loop
  for (int r = 0; r < n; r++)
#pragma acc loop
    for (int c = 0; c <= r; c++)
      flat[r * n + c] += 1;
#pragma acc parallel loop
  for (int *p = flat + 10; p < flat + 900; p += 2)
    *p += 10;
#pragma acc parallel loop
  for (short k = 0; k < n * 0.25; k++)
    flat[k] += 100;
#pragma acc parallel loop
  for (size_t k = n; k != 0; --k)
    flat[k] += 1000;
  for (int k = 0; k < n * n; k++)
    EXPECT(flat[k], (k % n <= k / n) + 10 * (k >= 10 && k % 2 == 0) +
                        100 * (k < 8) + 1000 * (k >= 1 && k <= n));
  puts("ok");
}
