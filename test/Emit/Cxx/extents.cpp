// Arrays are declared with the extents that the user wrote.
// RUN: %{emulated} && %t
// RUN: %{cuda} | FileCheck %s
// RUN: %{nvcc}

// CHECK: #define COLS 8
#define COLS 8
#define PADDED(n) ((n) + 1)
constexpr int species = 3;
double field[2][species][PADDED(COLS)];

// CHECK: __device__ double weights[COLS];
double weights[COLS];
#pragma acc declare create(weights)

static double global() {
  double row[2 * COLS];
  // CHECK: field)[species][PADDED(COLS)]
  // CHECK: double row[2 * COLS];
#pragma acc parallel loop private(row)
  for (int i = 0; i < 2; i++) {
    row[0] = weights[i] = i;
    field[i][1][COLS] = row[0];
  }
  return field[1][1][COLS];
}

template <int order> static double local() {
  constexpr int width = 5, depth = 2;
  enum { halo = 1 };
  double a[2][order + 1], b[2][width];
  // CHECK-DAG: a)[order + 1]
  // CHECK-DAG: b)[width]
#pragma acc parallel loop
  for (int i = 0; i < 2; i++) {
    // These two are named only by a type.
    double stack[depth] = {1, 2}, border[halo] = {3};
    a[i][order] = stack[i];
    b[i][4] = border[0];
  }
  return a[1][order] + b[1][4];
}

static double hidden() {
  double c[2][species];
  {
    constexpr int species = 7;
    // CHECK: c)[3]
#pragma acc parallel loop
    for (int i = 0; i < 2; i++)
      c[i][2] = species;
  }
  return c[1][2];
}

int main() { return global() != 1 || local<3>() != 5 || hidden() != 7; }
