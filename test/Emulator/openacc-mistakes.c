// The usual mistakes in OpenACC fail on the emulator, at the user's lines.
// RUN: %acc2cuda -gpu=emulate %s -o %t
// RUN: %acc2cuda -gpu=emulate,racecheck %s -o %t.races
#include <stdio.h>
#include <string.h>

enum { N = 100 };
static int a[N], b[N];

// RUN: %t no_copyout | FileCheck %s --check-prefix=OLD
// RUN: %t no_wait | FileCheck %s --check-prefix=OLD
// OLD: a[7] = 0
static void no_copyout(void) {
#pragma acc parallel loop copyin(a)
  for (int i = 0; i < N; ++i)
    a[i] = i;
}

static void no_wait(void) {
#pragma acc enter data create(a)
#pragma acc parallel loop present(a) async(1)
  for (int i = 0; i < N; ++i)
    a[i] = i;
#pragma acc update self(a) async(1)
}

// RUN: %t no_copyin | FileCheck %s --check-prefix=POISON
// RUN: not %t.races no_copyin 2>&1 | FileCheck %s --check-prefix=UNWRITTEN
// POISON: a[7] = 2071690107
static void no_copyin(void) {
#pragma acc parallel loop create(b) copyout(a)
  for (int i = 0; i < N; ++i)
    // UNWRITTEN: mistakes.c:[[#@LINE+1]]: error: read {{.*}} which nothing has written
    a[i] = b[i];
}

// RUN: not %t host_pointer 2>&1 | FileCheck %s --check-prefix=HOST
static void host_pointer(void) {
  struct {
    int *values;
  } shallow = {a};
#pragma acc parallel loop copy(shallow)
  for (int i = 0; i < N; ++i)
    // HOST: mistakes.c:[[#@LINE+2]]: error: write of 4 bytes {{.*}} is in host memory
    // HOST-NEXT: in kernel host_pointer_{{[0-9]+}}_gpu
    shallow.values[i] = i;
}

// RUN: not %t overrun 2>&1 | FileCheck %s --check-prefix=BEYOND
static void overrun(void) {
  int *p = a;
#pragma acc parallel loop copyout(p[0:50])
  for (int i = 0; i <= 50; ++i)
    // BEYOND: mistakes.c:[[#@LINE+1]]: error: write of 4 bytes at offset 200 is past the end of a device allocation of 200 bytes
    p[i] = i;
}

// RUN: not %t.races dependence 2>&1 | FileCheck %s --check-prefix=RACE
static void dependence(void) {
#pragma acc parallel loop copy(a)
  for (int i = 1; i < N; ++i) {
    // RACE-DAG: mistakes.c:[[#@LINE+1]]: {{error: read .* data race|note: with this read}}
    const int before = a[i - 1];
    // RACE-DAG: mistakes.c:[[#@LINE+1]]: {{error: write .* data race|note: with this write}}
    a[i] = before + 1;
  }
}

int main(int argc, char **argv) {
#define CASE(name) if (argc > 1 && !strcmp(argv[1], #name)) name()
  CASE(no_copyout);
  CASE(no_wait);
  CASE(no_copyin);
  CASE(host_pointer);
  CASE(overrun);
  CASE(dependence);
  printf("a[7] = %d\n", a[7]);
}
