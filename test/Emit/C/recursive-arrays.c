// A recursive routine keeps no part of a variable-length array on the stack.
// RUN: %{cuda} | FileCheck %s

// CHECK: acc::vla_storage<int> once_storage(n);
#pragma acc routine seq
void plain(int n, int *out) {
  int once[n];
  *out = once[0] = n;
}

// CHECK: acc::vla_storage<int, 0> named_storage(n);
#pragma acc routine seq
int by_name(int n) {
  int named[n];
  return named[0] = n > 1 ? by_name(n - 1) : 1;
}

// CHECK: acc::vla_storage<long, 0> aimed_storage(n);
#pragma acc routine seq
long by_pointer(long n) {
  long aimed[n], (*again)(long) = by_pointer;
  return aimed[0] = n > 1 ? again(n - 1) : 1;
}
