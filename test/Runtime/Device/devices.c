// Each device has its own data, and each thread its own current device.
// RUN: %acc2cuda -gpu=emulate %s -o %t -pthread
// RUN: env ACC2CUDA_EMULATOR_DEVICES=3 ACC_DEVICE_NUM=2 %t | grep -x ok

#include "../../programs/runtime/check.h"

#include <pthread.h>

int counts[4] = {10, 20, 30, 40};
#pragma acc declare copyin(counts)

static void *count(void *argument) {
  int device = (int)(long)argument;
  CHECK(acc_get_device_num(acc_device_nvidia) == 2);
  acc_set_device_num(device, acc_device_nvidia);
  for (int round = 0; round <= device; round++) {
#pragma acc parallel loop async(1)
    for (int i = 0; i < 4; i++)
      counts[i]++;
  }
  return NULL;
}

static int lastCount(void) {
#pragma acc update self(counts[3:1])
  return counts[3];
}

int main(void) {
  CHECK(acc_get_num_devices(acc_device_not_host) == 3);
  pthread_t threads[3];
  for (long device = 0; device < 3; device++)
    pthread_create(&threads[device], NULL, count, (void *)device);
  for (int device = 0; device < 3; device++)
    pthread_join(threads[device], NULL);
  CHECK(lastCount() == 43);

  // A queue of device 2 waits for one of device 1, which feeds it.
  acc_memcpy_d2d_async(counts, counts, sizeof counts, 2, 1, 1);
#pragma acc update self(counts) wait(devnum : 1 : queues : 1) async(4)
  acc_wait_device(4, 2);
  CHECK(counts[0] == 12);

#pragma acc set device_num(0)
  CHECK(lastCount() == 41);
  counts[3] = 7;
  acc_shutdown_device(0, acc_device_nvidia);
  CHECK(lastCount() == 7);
  CHECK(!acc_get_property_string(3, acc_device_nvidia, acc_property_name));

  acc_set_device_type(acc_device_host);
  CHECK(acc_deviceptr(counts) == counts);
  puts("ok");
}
