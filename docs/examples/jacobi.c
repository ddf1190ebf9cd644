// Relaxes the temperature of a plate that is held hot along one edge.
#include <math.h>
#include <stdio.h>

#define ROWS 96
#define COLS 128

static double now[ROWS][COLS], next[ROWS][COLS];

static double sweep(void) {
  double change = 0;
#pragma acc kernels present(now, next)
  {
    for (int r = 1; r < ROWS - 1; r++)
      for (int c = 1; c < COLS - 1; c++) {
        // The mean of the four neighbours.
        next[r][c] = 0.25 * (now[r - 1][c] + now[r + 1][c] + now[r][c - 1] +
                             now[r][c + 1]);
        change = fmax(change, fabs(next[r][c] - now[r][c]));
      }
    for (int r = 1; r < ROWS - 1; r++)
      for (int c = 1; c < COLS - 1; c++)
        now[r][c] = next[r][c];
  }
  return change;
}

int main(void) {
  for (int c = 0; c < COLS; c++)
    now[0][c] = 100;

  int sweeps = 0;
#pragma acc data copy(now) create(next)
  while (sweep() > 0.25)
    sweeps++;

  printf("%d sweeps, %.6f degrees near the hot edge\n", sweeps,
         now[2][COLS / 2]);
  return 0;
}
