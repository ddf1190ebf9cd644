// One device for each OpenMP thread, with the regions inside its construct.
// RUN: %acc2cuda -mp -gpu=emulate %s -o %t
// RUN: env ACC2CUDA_EMULATOR_DEVICES=2 NV_ACC_NOTIFY=1 %t 2> %t.log | grep -x ok
// RUN: FileCheck %s < %t.log
// CHECK-DAG: device=0 {{.*}} block=128
// CHECK-DAG: device=1 {{.*}} block=128

#include "../../programs/runtime/check.h"

int main(void) {
  int a[200] = {0}, i;
  long sums[2];
#pragma omp parallel for num_threads(2)
  for (int device = 0; device < 2; device++) {
    int first = 100 * device;
    long sum = 0;
    acc_set_device_num(device, acc_device_nvidia);
#pragma acc parallel loop copyout(a[first:100]) vector_length(128)
    for (i = first; i < first + 100; i++) {
      int twice = 2 * i;
      a[i] = twice;
    }
#pragma acc kernels copyin(a[first:100])
    for (int k = first; k < first + 100; k++)
      sum += a[k];
    sums[device] = sum;
  }
  CHECK(a[199] == 398 && sums[0] == 9900 && sums[1] == 29900);
  puts("ok");
}
