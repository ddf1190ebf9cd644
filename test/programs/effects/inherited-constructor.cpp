// An inherited constructor keeps its argument, as the base's own does.
#include <cstdio>

struct Guard {
  unsigned *to, value = 5;
  explicit Guard(unsigned *to) : to(to) {}
  ~Guard() { *to += value; }
};
struct Heir : Guard { using Guard::Guard; };
int main() {
  unsigned out[3][40], first[3];
#pragma acc parallel loop gang copyout(out, first)
  for (int g = 0; g < 3; g++) {
    unsigned x = g;
    first[g] = Heir(&x).value;
#pragma acc loop vector
    for (int i = 0; i < 40; i++)
      out[g][i] = x;
  }
  std::puts(out[2][39] == 7 ? "ok" : "differs");
}
