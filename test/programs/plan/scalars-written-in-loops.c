// A scalar that a parallel loop writes is a temporary, a flag or a last value.
#include "check.h"
#include <math.h>

enum { N = 3001, G = 17 };
static int a[N], rows[G][N], where[G];
static double whole[N];
int i, j, temporary;

int main(void) {
  for (int k = 0; k < N; k++)
    a[k] = 7 * k % N;

  int found = -1, any = 0;
#pragma acc parallel loop copy(found, any)
  for (int k = 0; k < N; k++) {
    if (a[k] == 70) {
      found = k;
      whole[found] = 1;
    }
    if (a[k] > 5)
      any = 1;
  }
  EXPECT(found, 10);
  EXPECT(any, 1);

#pragma acc kernels
  for (i = 0; i < G; i++)
    for (j = 1; j < N; j += 2) {
      temporary = i + j;
      rows[i][j] = 2 * temporary;
    }
  EXPECT(i, G);
  EXPECT(j, N);
  EXPECT(temporary, G - 1 + N - 2);

#pragma acc parallel loop gang
  for (int g = 0; g < G; g++) {
    int hit = -1, hits = 0, bins[4] = {0, 0, 0, 100};
#pragma acc loop vector
    for (int k = 0; k < N; k++) {
      if (a[k] == 7 * g)
        hit = k;
#pragma acc atomic
      bins[k % 4]++;
#pragma acc atomic
      hits += 2;
    }
    where[g] = hit + hits + bins[3];
  }
  for (int g = 0; g < G; g++)
    EXPECT(where[g], g + 2 * N + 100 + N / 4);

  double part;
#pragma acc parallel loop
  for (int k = 0; k < N; k++)
    whole[k] = modf(k + 0.5, &part) + 2 * part;
  for (int k = 0; k < N; k++)
    EXPECT(whole[k], 2 * k + 0.5);
  puts("ok");
}
