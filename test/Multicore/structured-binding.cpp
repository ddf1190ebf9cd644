// A vector loop uses a structured binding that its gang loop declares.
// RUN: %acc2cuda -acc=multicore -O2 %s -o %t -lm -lstdc++
// RUN: env ACC_NUM_CORES=4 %t | grep -x ok
#include <cstdio>
struct Range {
  int first, step;
};
int main() {
  int out[4][40];
#pragma acc parallel loop gang copyout(out)
  for (int g = 0; g < 4; g++) {
    auto [first, step] = Range{g, 2};
#pragma acc loop vector
    for (int i = 0; i < 40; i++)
      out[g][i] = first + step * i;
  }
  if (!(out[3][39] == 81))
    return 1;
  std::puts("ok");
  return 0;
}
