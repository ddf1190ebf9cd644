// Declarations in `kernels` that the host cannot make room for, and a range
// that has only begin() and end().
#include "check.h"

struct Tap {
  int &to;
};
struct Pair {
  int x, y;
};
struct Row {
  int *first, *last;
  int *begin() const { return first; }
  int *end() const { return last; }
};

int main() {
  int a[3][40] = {{2, 5}};
#pragma acc kernels
  {
    Tap tap{a[0][0]};
    for (int i = 0; i < 40; i++)
      a[1][i] = tap.to;
  }
  CHECK(a[1][39] == 2);
#pragma acc kernels
  {
    auto [x, y] = Pair{a[0][0], a[0][1]};
    for (int i = 0; i < 8 * y; i++)
      a[2][i] = x + y;
  }
  CHECK(a[2][39] == 7);
#pragma acc parallel loop gang
  for (int g = 0; g < 3; g++) {
#pragma acc loop vector
    for (int &x : Row{a[g], a[g] + 40})
      x = g;
  }
  CHECK(a[2][39] == 2 && a[1][0] == 1);
  return finish();
}
