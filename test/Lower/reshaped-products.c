// RUN: %acc2cuda --emit=cuda %s | FileCheck %s

// Only the outer loop is marked, and the parallel one stands inside the sweep.
// CHECK: block(32, 8) reshaped v2
// CHECK-NEXT: // Tiled as a product
// CHECK: across_{{[0-9]+}}_gpu(
// CHECK-SAME: const float *__restrict__ a,
// CHECK-NEXT: float *__restrict__ c) {
// CHECK: float c_own[8][4] = {};
// CHECK-NOT: ] = 0;
// CHECK: c_own[i_own][j_own] += a_tile(i_at, k_at) * b_tile(k_at, j_at);
void across(int n, const float *restrict a, const float *restrict b,
            float *restrict c) {
#pragma acc parallel loop present(a, b, c)
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      c[i * n + j] = 0;
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
}

// The addresses of the loads are not kept for the stores.
// CHECK-LABEL: added_{{[0-9]+}}_gpu(
// CHECK: c_own[i_own][j_own] = c[i * n + j];
// CHECK: i_strip.forget_addresses();
// CHECK: c[i * n + j] = c_own[i_own][j_own];
void added(int n, const float *restrict a, const float *restrict b,
           float *restrict c) {
#pragma acc parallel loop collapse(2) present(a, b, c)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// Each sweep has its tiles, and only a start other than zero is written out.
// CHECK-LABEL: siblings_{{[0-9]+}}_gpu(
// CHECK: float first_own[4] = {};
// CHECK-NOT: float first =
// CHECK: k_strip(0, m)
// CHECK: first += a_tile(i_at, k_at) * b_tile(k_at, threadIdx.x);
// CHECK: float second = -0.0f;
// CHECK: k_strip(0, n)
// CHECK: second += p_tile(i_at, k_at) * q_tile(k_at, threadIdx.x);
// CHECK: c[i][j] = first - second;
void siblings(int m, int n, float (*a)[64], float (*b)[64], float (*p)[64],
              float (*q)[64], float (*c)[64]) {
#pragma acc parallel loop collapse(2) present(a, b, p, q, c)
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++) {
      const int row = i;
      float first = 0;
      for (int k = 0; k < m; k++)
        first += a[row][k] * b[k][j];
      float second = -0.0f;
      for (int k = 0; k < n; k++)
        second += p[i][k] * q[k][j];
      c[i][j] = first - second;
    }
}

// CHECK-LABEL: short_sibling_{{[0-9]+}}_gpu(
// CHECK: sum += a_tile(i_at, k_at) * b_tile(k_at, threadIdx.x);
// CHECK: for (int k = 0; k < 3; k++)
// CHECK-NEXT: sum *= a[k][k];
void short_sibling(float (*a)[64], float (*b)[64], float (*c)[64]) {
#pragma acc parallel loop collapse(2) present(a, b, c)
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++) {
      float sum = 0;
      for (int k = 0; k < 64; k++)
        sum += a[i][k] * b[k][j];
      for (int k = 0; k < 3; k++)
        sum *= a[k][k];
      c[i][j] = sum;
    }
}

// One thread loads an element that another then writes, after a barrier.
// CHECK-LABEL: moved_{{[0-9]+}}_gpu(
// CHECK-SAME: float (*from)[64], float (*__restrict__ to)[64])
void moved(float (*restrict from)[64], float (*restrict to)[64]) {
#pragma acc parallel loop collapse(2) present(from, to)
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++) {
      to[j][i] = from[i][j];
      to[j][i] += 1;
      from[i][j] = 0;
    }
}
