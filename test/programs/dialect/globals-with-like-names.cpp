// `a::x` and `a_x` are two variables, though the .cu writes `::` as `_`.
#include <cstdio>

namespace a {
int x = 1, y = 10, z = 100;
#pragma acc declare copyin(z)
} // namespace a
int a_x = 2, a_y = 20;
#pragma acc declare link(a_y)
static int a_z = 200;
#pragma acc declare copyin(a_z)

struct table {
  static constexpr int row[2] = {3, 4};
};
namespace b::c {
int v = 5;
}
namespace b_c {
int v = 6;
}

/// A local does not hide them either.
static int hide(int a_z, const int *table_row) {
  return (a_z > 5 ? 0 : a::z) + table::row[a_z] + table_row[0];
}

#pragma acc routine seq
void gather(int *to) {
  to[0] = a::x++;
  to[1] = a_x;
  to[2] = a::y;
  to[3] = a_y;
  to[4] = a_z;
  to[5] = a::z;
}

int main() {
  int seen[8];
#pragma acc serial copyin(a_y) copyout(seen)
  {
    gather(seen);
    seen[6] = hide(1, seen);
    seen[7] = 10 * b::c::v + b_c::v;
  }
  const int wanted[8] = {1, 2, 10, 20, 200, 100, 105, 56};
  for (int i = 0; i < 8; i++)
    if (seen[i] != wanted[i])
      return std::printf("seen[%d] is %d\n", i, seen[i]), 1;
  std::puts(a::x == 2 && a_x == 2 ? "ok" : "a::x was not copied back");
}
