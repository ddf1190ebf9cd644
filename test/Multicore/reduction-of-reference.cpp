// A vector loop reduces a reference to a gang's local.
// RUN: %acc2cuda -acc=multicore -O2 %s -o %t -lm -lstdc++
// RUN: env ACC_NUM_CORES=4 %t | grep -x ok
#include <cstdio>
int main() {
  double out[4];
#pragma acc parallel loop gang copyout(out)
  for (int g = 0; g < 4; g++) {
    double total = 0;
    double &sum = total;
#pragma acc loop vector reduction(+:sum)
    for (int j = 0; j < 100; j++)
      sum += j;
    out[g] = total;
  }
  if (!(out[3] == 4950))
    return 1;
  std::puts("ok");
  return 0;
}
