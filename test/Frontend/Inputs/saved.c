#include <stdio.h>
#define TWICE(x) \
  (2 * (x)) /* déjà vu */
#define PARALLEL _Pragma("acc parallel loop copy(größe)")

static int größe[64];

int main(void) {
  int sum = 0;
  # pragma acc parallel loop /* a comment */ gang \
      vector copyout(größe[0:64]) /* one that
      spans lines */ reduction(+ : sum) // and one that ends with */
  for (int i = 0; i < 64; i++) {
    // Ça marche: this comment holds */ and /* and ends in a question??
    größe[i] = TWICE(i) + __LINE__;
    sum += "é"[0] != 0;
  }
  PARALLEL
  for (int i = 0; i < 64; i++)
    größe[i] += TWI\
CE(1);
  printf("%d %d line %d\n", größe[63], sum, __LINE__);
}
