// A parameter is __restrict__ only if nothing else is based on it.
// RUN: %acc2cuda -w --emit=cuda %s | FileCheck %s

void keep(double *);
struct holder {
  double *data;
};

// CHECK-LABEL: plain_{{[0-9]+}}_gpu(
// CHECK-SAME: double *__restrict__ to, const double *__restrict__ from
void plain(double *restrict to, const double *from) {
#pragma acc parallel loop present(to, from)
  for (int i = 0; i < 64; i++)
    to[i] = from[i];
}

// CHECK-LABEL: based_{{[0-9]+}}_gpu(
// CHECK-SAME: double *a, double *__restrict__ b, double *next)
void based(double *restrict a, double *restrict b) {
  double *next = a + 1;
#pragma acc parallel loop present(a, b)
  for (int i = 0; i < 64; i++) {
    next[i] = 1;
    b[i] = a[i + 1];
  }
}

// CHECK-LABEL: assigned_{{[0-9]+}}_gpu(
// CHECK-SAME: double *a, double *other)
void assigned(double *restrict a, double *other) {
  other = &a[0];
#pragma acc parallel loop present(a)
  for (int i = 0; i < 64; i++)
    other[i] = a[i] + 1;
}

// CHECK-LABEL: member_{{[0-9]+}}_gpu(
// CHECK-SAME: double *a, {{.*}}holder &h)
void member(double *restrict a) {
  struct holder h = {a};
#pragma acc parallel loop present(a)
  for (int i = 0; i < 64; i++)
    h.data[i] = a[i] + 1;
}

double *kept;
// CHECK-LABEL: handed_{{[0-9]+}}_gpu(
// CHECK-SAME: double *a,
// CHECK-NEXT: double *kept)
void handed(double *restrict a) {
  keep(a);
#pragma acc parallel loop present(a)
  for (int i = 0; i < 64; i++)
    kept[i] = a[i] + 1;
}

// The kernel's own copy is based on its parameter too.
// CHECK-LABEL: rows_{{[0-9]+}}_gpu(
// CHECK-SAME: double *__restrict__ a, double *__restrict__ b)
void rows(double *restrict a, double *b) {
#pragma acc parallel loop present(a, b)
  for (int i = 0; i < 64; i++) {
    const double *row = a + 2 * i;
    b[i] = row[0] + row[1];
  }
}
