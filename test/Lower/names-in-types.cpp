// A variable that only a type names is still declared there.
// RUN: %acc2cuda --emit=cuda %s | FileCheck %s
// RUN: %acc2cuda -gpu=emulate %s -o %t -lstdc++
// RUN: env ACC_DEVICE_TYPE=nvidia %t

constexpr int N = 32;
int a[N][N], c[N][N];

// CHECK-LABEL: count_{{[0-9]+}}_gpu(
// CHECK: const int i =
int count(int n, int step) {
  int bytes = 0;
#pragma acc parallel loop reduction(+ : bytes)
  for (int i = 0; i < n; i += step)
    bytes += sizeof(decltype(i));
  return bytes;
}

// CHECK: Tiled as a product
// CHECK: sweeps_{{[0-9]+}}_gpu(
int sweeps() {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      int first = 0, second = 0;
      for (int k = 0; k < N; k++) {
        decltype(i) term = a[i][k] * a[k][j];
        first += term;
      }
      for (int k = 0; k < N; k++) {
        decltype(first) more = a[i][k] + a[k][j];
        second += more;
      }
      c[i][j] = first - second;
    }
  return c[3][4];
}

// CHECK-NOT: Tiled as a product
// CHECK: extent_{{[0-9]+}}_gpu(
int extent() {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      constexpr int width = 2;
      int sum = 0;
      for (int k = 0; k < N; k++) {
        int terms[width] = {a[i][k] * a[k][j]};
        sum += terms[0];
      }
      c[i][j] = sum;
    }
  return c[3][4];
}

int main() {
  for (auto &row : a)
    for (int &each : row)
      each = 3;
  return count(10, 3) != 16 || sweeps() != 3 * N || extent() != 9 * N;
}
