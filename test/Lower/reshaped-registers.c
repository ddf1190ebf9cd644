// ptxas would spill in several of these, to fit one more block.
// REQUIRES: toolkit
// RUN: %acc2cuda --emit=cuda %s -o - | FileCheck %s
// RUN: %acc2cuda -gpu=cc80,cc90,ptxinfo -c %s -o %t.o 2>&1 | grep spill > %t.txt
// RUN: FileCheck %s --check-prefix=SPILLS --implicit-check-not='{{[1-9][0-9]*}} bytes spill' < %t.txt
// SPILLS-COUNT-12: 0 bytes spill stores

#define PRODUCT(T, Index)                                                      \
  _Pragma("acc parallel loop collapse(2) present(a, b, c)")                    \
  for (Index i = 0; i < m; i++)                                                \
    for (Index j = 0; j < n; j++) {                                            \
      T sum = 0;                                                               \
      for (Index k = 0; k < p; k++)                                            \
        sum += a[k * m + i] * b[j * p + k];                                    \
      c[i * n + j] = sum;                                                      \
    }

// CHECK: __launch_bounds__(256){{$}}
// CHECK-NEXT: narrow_{{[0-9]+}}_gpu(
// CHECK: __launch_bounds__(256, 1)
// CHECK-NEXT: narrow_{{[0-9]+}}_gpu_small(
void narrow(int m, int n, int p, const float *restrict a,
            const float *restrict b, float *restrict c) {
  PRODUCT(float, int)
}

// CHECK: __launch_bounds__(256, 1)
// CHECK-NEXT: wide_values_{{[0-9]+}}_gpu(
// CHECK: wide_values_{{[0-9]+}}_gpu_small(
void wide_values(int m, int n, int p, const double *restrict a,
                 const double *restrict b, double *restrict c) {
  PRODUCT(double, int)
}

// CHECK: __launch_bounds__(256, 1)
// CHECK-NEXT: wide_indices_{{[0-9]+}}_gpu(
void wide_indices(long m, long n, long p, const float *restrict a,
                  const float *restrict b, float *restrict c) {
  PRODUCT(float, long)
}
