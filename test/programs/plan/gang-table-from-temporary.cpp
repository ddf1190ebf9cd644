// The temporaries that initialise a team's table end with its declaration.
#include "check.h"

struct Guard {
  unsigned *to, value = 5;
  explicit Guard(unsigned *to) : to(to) {}
  ~Guard() { *to += 7; }
};

template <class T> void fill(unsigned (*out)[40]) {
  unsigned sum;
#pragma acc parallel loop private(sum) copy(out[0 : 3])
  for (int g = 0; g < 3; g++) {
    sum = out[g][0];
#pragma acc loop reduction(+ : sum)
    for (int k = 0; k < 2; k++) {
      T ends = out[g][39];
      T table[3][40] = {{Guard(&ends).value}, {(unsigned)k}};
      out[g][k] += ends;
      table[2][k] = table[0][0];
      sum += out[g][k] + table[2][k];
    }
#pragma acc loop vector
    for (int i = 2; i < 40; i++)
      out[g][i] = sum + i;
  }
}

int main() {
  unsigned out[3][40] = {};
  fill<unsigned>(out);
  for (int g = 0; g < 3; g++)
    EXPECT(out[g][39], 2 * (7 + 5) + 39);
  puts("ok");
}
