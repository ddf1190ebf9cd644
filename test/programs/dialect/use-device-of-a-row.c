// `use_device(rows[k])` is about the row, whether or not the table is present.
#include "../runtime/check.h"

int main(void) {
  double first[10], second[10], *rows[2] = {first, second};
  void *seen, *other;
  int k = 1;
#pragma acc data create(rows[0:2][0:10])
  {
#pragma acc host_data use_device(rows[k])
    seen = rows[k], other = rows[0];
    CHECK(seen == acc_deviceptr(second) && other == first);
#pragma acc host_data use_device(rows[0:2])
    seen = rows;
    CHECK(seen == acc_deviceptr(rows));
  }
#pragma acc data create(second)
  {
#pragma acc host_data use_device(rows[k][0:10]) if_present
    seen = &rows[k][2];
    CHECK(seen == acc_deviceptr(second + 2));
  }
  puts("ok");
}
