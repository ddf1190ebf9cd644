// The temporaries that initialise a gang's table are destroyed, once each.
#include "check.h"

struct Guard {
  unsigned *to, value = 5;
  ~Guard() { *to += 7; }
};

int main() {
  unsigned ends[3] = {}, out[3][40] = {};
#pragma acc parallel loop gang copy(ends, out)
  for (int g = 0; g < 3; g++) {
    unsigned table[3][40] = {{Guard{&ends[g]}.value}, {2, unsigned(g)}};
#pragma acc loop vector
    for (int i = 0; i < 40; i++)
      table[2][i] += i;
#pragma acc loop vector
    for (int i = 0; i < 40; i++)
      out[g][i] = table[0][i] + table[1][i] + table[2][39 - i];
  }
  for (unsigned g = 0; g < 3; g++) {
    EXPECT(ends[g], 7);
    EXPECT(out[g][0], 5 + 2 + 39);
    EXPECT(out[g][1], g + 38);
  }
  puts("ok");
}
