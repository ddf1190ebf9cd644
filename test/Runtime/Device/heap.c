// A program with variable-length arrays in routines gets a heap to match.
// RUN: %acc2cuda --emit=host %s | grep -x ' *acc2cuda_enlarge_heap();'
// RUN: %acc2cuda -gpu=emulate %s -o %t
// RUN: env ACC_DEVICE_TYPE=nvidia %t
// RUN: env ACC_DEVICE_TYPE=nvidia NV_ACC_CUDA_HEAPSIZE=8MB not %t 2>&1 | FileCheck %s
// CHECK: no room for a variable-length array of 6000000 bytes; NV_ACC_CUDA_HEAPSIZE sets

#pragma acc routine seq
static int ends(int n, int i) {
  char first[n], second[n];
  first[0] = second[n - 1] = i;
  return first[0] + second[n - 1];
}

int main(void) {
  int out[4];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 4; i++)
    out[i] = ends(6000000, i);
  return out[3] != 6;
}
