// Gang and worker routines share their loops out, and run the rest once.
#include "check.h"

enum { G = 11, W = 6, V = 150 };
static int cell[G][W][V], calls[G], totals[G];

static void bump(int *x) { *x += 1; }

#pragma acc routine vector
static int add_row(int *row, int amount) {
  bump(&amount);
  int sum = 0;
#pragma acc loop reduction(+ : sum)
  for (int v = 0; v < V; v++)
    sum += row[v] += amount;
  return sum;
}

#pragma acc routine worker
static int add_plane(int (*plane)[V], int *counter) {
  int sum = 0;
  ++*counter;
#pragma acc loop worker reduction(+ : sum)
  for (int w = 0; w < W; w++)
    sum += add_row(plane[w], w);
  return sum;
}

#pragma acc routine gang
static void add_all(int (*all)[W][V], int *counters, int *sums) {
#pragma acc loop gang
  for (int g = 0; g < G; g++)
    sums[g] = add_plane(all[g], &counters[g]);
}

int main(void) {
#pragma acc parallel
  add_all(cell, calls, totals);
#pragma acc parallel loop gang num_workers(4)
  for (int g = 0; g < G; g++) {
    const int sum = add_plane(cell[g], &calls[g]);
    if (add_row(cell[g][0], -1) == 2 * V)
      totals[g] += sum;
  }
  EXPECT(totals[G - 1], 3 * V * W * (W + 1) / 2);
#pragma acc serial
  add_all(cell, calls, totals);
  for (int g = 0; g < G; g++) {
    EXPECT(calls[g], 3);
    EXPECT(totals[g], 3 * V * W * (W + 1) / 2);
    EXPECT(cell[g][W - 1][V - 1], 3 * W);
  }
  puts("ok");
}
