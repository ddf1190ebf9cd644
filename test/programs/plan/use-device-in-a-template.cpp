// One template gives use_device a pointer and an array.
#include "check.h"
#include <openacc.h>

template <class T> void *second(T &a) {
  void *device;
#pragma acc host_data use_device(a)
  device = &a[1];
  return device;
}

int main() {
  double array[4] = {}, *pointer = new double[4]();
#pragma acc enter data copyin(array, pointer[0 : 4])
  EXPECT(second(pointer) == acc_deviceptr(pointer + 1), true);
  EXPECT(second(array) == acc_deviceptr(array + 1), true);
  puts("ok");
}
