// A driver that lacks every function stands for a machine with no usable GPU.
// REQUIRES: toolkit
// RUN: mkdir -p %t.dir && %clang -shared -xc /dev/null -o %t.dir/libcuda.so.1
// RUN: %acc2cuda %s -o %t
// RUN: export LD_LIBRARY_PATH=%t.dir:%sanitizers

// RUN: %t 2>&1 | FileCheck %s --check-prefixes=NOTICE,RESULT
// RUN: %t 2>&1 | count 2
// NOTICE: acc2cuda: no GPU found (the NVIDIA driver is too old: it lacks {{.*}}); running OpenACC regions on the host
// RESULT: sum 90 on type 2 with 0 GPUs

// RUN: env ACC_DEVICE_TYPE=host %t 2>&1 | FileCheck %s --check-prefix=RESULT --implicit-check-not=acc2cuda

// RUN: not env ACC_DEVICE_TYPE=nvidia %t 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: error: ACC_DEVICE_TYPE asks for an NVIDIA device, but there is no GPU

// RUN: env ACC2CUDA_DUMP=ptx %t | FileCheck %s --check-prefix=PTX
// PTX: .entry main_{{[0-9]+}}_gpu
// RUN: env ACC2CUDA_DUMP=llvm %t 2>&1 | FileCheck %s --check-prefix=NO-LLVM
// NO-LLVM: fallback.c holds no such code; compile it with -g or -keepgpu

#include <openacc.h>
#include <stdio.h>

int main(void) {
  int sum = 0;
  acc_init(acc_device_nvidia);
  for (int round = 0; round < 2; round++) {
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 10; i++)
      sum += i;
  }
  printf("sum %d on type %d with %d GPUs\n", sum, acc_get_device_type(),
         acc_get_num_devices(acc_device_nvidia));
}
