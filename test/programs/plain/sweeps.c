// Products in the order i, k, j under one directive, and with several loops over
// k in one body, at ragged sizes and with operands that overlap the result.
#include <stdio.h>
#include <string.h>

enum { N = 45, CELLS = 3 * N * N };
static unsigned pool[CELLS], wanted[CELLS];

static void across(int on, int m, int n, const unsigned *a, const unsigned *b, unsigned *c) {
#pragma acc parallel loop if(on)
  for (int i = 0; i < N; i++)
    for (int k = 0; k < m; k++)
      for (int j = 0; j < n; j++)
        c[i * N + j] += a[i * N + k] * b[k * N + j];
}

static void two_scalars(int on, int m, int n, const unsigned *a, const unsigned *b, unsigned *c) {
#pragma acc parallel loop collapse(2) if(on)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      unsigned first = 0;
      for (int k = 0; k < m; k++)
        first += a[i * N + k] * b[k * N + j];
      unsigned second = first / 3;
      for (int k = 1; k < n; k++)
        second = second * 3 + (b[i * N + k] ^ a[j * N + k]);
      c[i * N + j] = first - second;
    }
}

static void one_element(int on, int m, int n, const unsigned *a, const unsigned *b, unsigned *c) {
  int i, j, k;
#pragma acc parallel loop collapse(2) if(on)
  for (i = 0; i < N; i++)
    for (j = 0; j < n; j++) {
      for (k = 0; k < m; k++)
        c[i * N + j] += a[i * N + k] * b[j * N + k];
      for (k = 0; k < m; k++)
        c[i * N + j] ^= b[i * N + k] * a[j * N + k];
    }
}

typedef void product(int, int, int, const unsigned *, const unsigned *, unsigned *);

static int differs(product *run, int m, int n, int a_from) {
  for (int i = 0; i < CELLS; i++)
    pool[i] = wanted[i] = i * 2654435761u >> 20;
  run(0, m, n, wanted + a_from, wanted + N * N, wanted + 2 * N * N);
#pragma acc data copy(pool)
  run(1, m, n, pool + a_from, pool + N * N, pool + 2 * N * N);
  return memcmp(pool, wanted, sizeof pool) != 0;
}

int main(void) {
  product *const all[] = {across, two_scalars, one_element};
  for (int each = 0; each < 3; each++)
    if (differs(all[each], 37, 41, 0) || differs(all[each], 0, 33, 0))
      return printf("product %d differs\n", each), 1;
  // A row of the result is its own left operand, so k and j stay in order.
  if (differs(across, 37, 41, 2 * N * N))
    return puts("the overlapping product differs"), 1;
  puts("ok");
}
