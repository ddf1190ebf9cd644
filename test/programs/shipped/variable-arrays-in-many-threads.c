// All threads that a GPU holds may have their arrays at once.
#include <stdio.h>

enum { THREADS = 20000 };

#pragma acc routine seq
static double ends(int n, int i) {
  double left[n], right[n];
  left[0] = right[n - 1] = i;
  return left[0] + right[n - 1];
}

double out[THREADS];

int main(void) {
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < THREADS; i++)
    out[i] = ends(100 + i % 100, i);
  puts(out[THREADS - 1] == 2 * (THREADS - 1) ? "ok" : "differs");
}
