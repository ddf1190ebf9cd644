// A variable that is named with its namespace is private, or has its device
// value, like any other.
#include "check.h"

namespace grid {
int size = 10, temporary = -1;
}
static int out[100];

int main() {
#pragma acc parallel loop copy(out)
  for (int i = 0; i < 100; i++) {
    grid::temporary = 2 * i;
    out[i] = grid::temporary;
  }
  EXPECT(out[99], 198);
  EXPECT(grid::temporary, -1);

#pragma acc data copy(grid::size)
  {
#pragma acc serial
    grid::size = 50;
#pragma acc kernels copy(out)
    for (int i = 0; i < grid::size; i++)
      out[i] = -i;
  }
  EXPECT(out[49], -49);
  EXPECT(out[50], 100);
  puts("ok");
}
