// The clauses of `update` act in the order written, on the same data too.
#include "check.h"

int main(void) {
  int a[4] = {1, 1, 1, 1};
#pragma acc data copyin(a)
  {
    a[0] = 5;
#pragma acc update device(a) self(a)
    CHECK(a[0] == 5);
    a[0] = 6;
#pragma acc update self(a[0:4]) device(a[0:4])
    CHECK_SEPARATE(a[0] == 5);
  }
  puts("ok");
}
