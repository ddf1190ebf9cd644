// Compilers move an access through a `restrict` pointer across a barrier.
// RUN: %{cuda} | FileCheck %s --implicit-check-not=restrict__
// RUN: %{nvcc}

#define ONLY __restrict
// CHECK: typedef double *row_t;
typedef double *restrict row_t;
// CHECK: double *cells;
struct view {
  double *restrict cells;
};

// With no barrier inside, a function keeps the promise.
// CHECK: void clear(double *__restrict__ row, int n)
#pragma acc routine vector
static void clear(double *restrict row, int n) {
#pragma acc loop vector
  for (int j = 0; j < n; j++)
    row[j] = 0;
}

// CHECK: void bump(row_t row, double *out, double *more,
// CHECK: double *first = row;
#pragma acc routine vector
static void bump(row_t row, double *ONLY out, double more[restrict],
                 struct view v) {
  double *restrict first = row;
  *first += 1;
#pragma acc loop vector
  for (int j = 0; j < 64; j++)
    out[j] = *first + more[j] + v.cells[j];
}

// The barriers are in what it calls.
// CHECK: void both(double *a, double *b)
#pragma acc routine worker
static void both(double *restrict a, double *restrict b) {
  clear(b, 64);
  bump(a, b, a + 64, (struct view){a + 128});
}

// CHECK: __global__
// CHECK: double *row = a + 256 * g;
void run(double *a, double *b) {
#pragma acc parallel loop gang present(a, b)
  for (int g = 0; g < 4; g++) {
    double *restrict row = a + 256 * g;
    both(row, b + 64 * g);
  }
}
