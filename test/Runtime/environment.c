// RUN: %acc2cuda -gpu=emulate -g %s -o %t
// RUN: %t 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: env PGI_ACC_SYNCHRONOUS=1 %t 2>&1 | FileCheck %s --check-prefix=DONE
// RUN: env ACC_DEVICE_TYPE=' Host ' %t 2>&1 | FileCheck %s --check-prefix=DONE
// EARLY-NOT: {{.}}
// EARLY: {{^}}before the wait 0, after it 1{{$}}
// DONE-NOT: {{.}}
// DONE: {{^}}before the wait 1, after it 1{{$}}

// RUN: env NV_ACC_NOTIFY=1 %t 2>&1 >/dev/null | count 1
// RUN: env NVCOMPILER_ACC_NOTIFY=0x1f %t 2>&1 | FileCheck %s --check-prefix=NOTIFY
// NOTIFY: enter region file={{.*}}environment.c function=main line=[[#LINE:]] device=0
// NOTIFY-NEXT: alloc CUDA data {{.*}} variable=a bytes=4000
// NOTIFY-NEXT: upload CUDA data {{.*}} queue=3 variable=a bytes=4000
// NOTIFY-NEXT: launch CUDA kernel file={{.*}}environment.c function=main line={{[0-9]+}} device=0 {{.*}} grid=16 block=64{{$}}
// NOTIFY-NEXT: download CUDA data {{.*}} variable=a bytes=4000
// NOTIFY-NEXT: free CUDA data
// NOTIFY-NEXT: leave region {{.*}} line=[[#LINE]]
// NOTIFY: wait {{.*}} queue=3

// RUN: env NV_ACC_TIME=1 %t 2>&1 | FileCheck %s --check-prefix=TIME
// TIME: Accelerator timing data
// TIME-NEXT: environment.c:{{[0-9]+}} main: reached=1 time(us)={{[1-9][0-9]*}} launches=1 {{.*}} bytes_in=4000 bytes_out=4000

// RUN: env ACC2CUDA_DUMP=cuda %t | FileCheck %s --check-prefix=CUDA
// CUDA: __global__

// RUN: not env ACC_DEVICE_TYPE=radeon %t 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not env ACC_DEVICE_NUM=-1 %t 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not env NV_ACC_NOTIFY=99999999999 %t 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not env NV_ACC_CUDA_STACKSIZE=4km %t 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not env ACC2CUDA_DUMP=all %t 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: acc2cuda: error: {{[A-Z2_]+}} is '{{.+}}'; expected

#include <stdio.h>

int a[1000];

int main(void) {
#pragma acc parallel loop copy(a) async(3) vector_length(64)
  for (int i = 0; i < 1000; i++)
    a[i]++;
  int early = a[999];
#pragma acc wait(3)
  printf("before the wait %d, after it %d\n", early, a[999]);
}
