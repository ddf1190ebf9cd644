// The host's text is one for all instantiations, so they must treat it alike.
// RUN: not %acc2cuda -gpu=emulate -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
void take(const void *);

template <class T> void mixed(T &a) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'use_device' names a pointer in some instantiations, and a whole array
#pragma acc host_data use_device(a)
  take(&a[sizeof a / sizeof *a - 1]);
}

template <class T> void alike(T *a) {
#pragma acc host_data use_device(a)
  take(a);
}

void call(double *pointer) {
  float array[4];
  mixed(pointer);
  mixed(array);
  alike(pointer);
  alike(array);
}
