// RUN: not %acc2cuda -w -std=gnu17 --emit=cuda %s 2>&1 | FileCheck %s
#include <stdarg.h>

struct __attribute__((packed)) sample {
  char tag;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: device code cannot use a complex member of a packed struct
  float _Complex value;
};

static int one();
static int one() { return 1; }

void refused(struct sample *sample) {
#pragma acc serial
  {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: type 'va_list' is not available in device code
    va_list arguments;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: 'one' is defined with 0 parameters, but called with 1
    sample->tag = one(2);
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: a GPU has no address for a label
    void *target = &&end;
  end:;
  }
}

#pragma acc routine vector
void jumps(int *a, int step) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: a GPU has no address for a label
  void *targets[] = {&&again, &&done};
#pragma acc loop vector
  for (int i = 0; i < 64; i++)
    a[i] = 0;
again:
  a[0]++;
  goto *targets[a[step]++ > 0];
done:;
}
