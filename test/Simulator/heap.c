// Resident threads share the heap, on the simulator and the emulator alike.
// RUN: %acc2cuda %s -o %t && %acc2cuda -gpu=emulate %s -o %t.emulated
// RUN: %simulate %t 100 | grep -x 'all got memory'
// RUN: %t.emulated 100 | grep -x 'all got memory'
// RUN: %simulate %t 1000 | grep -x 'some got none'
// RUN: %t.emulated 1000 | grep -x 'some got none'
// RUN: %simulate NV_ACC_CUDA_HEAPSIZE=64M %t 1000 | grep -x 'all got memory'
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int bytes = atoi(argv[1]), failed[1] = {0};
#pragma acc parallel loop copy(failed)
  for (int i = 0; i < 100000; i++) {
    volatile char *block = malloc(bytes);
    if (block)
      block[i % bytes] = 1;
    else
      failed[0] = 1;
    free((char *)block);
  }
  puts(failed[0] ? "some got none" : "all got memory");
}
