// RUN: %acc2cuda --emit=cuda %s | FileCheck %s

#define SCALE(x) (2 * (x))

// CHECK: #define SCALE(x) (2 * (x))
// CHECK: // loops.c:[[#@LINE+9]]: #pragma acc parallel loop copy(y[0:n])
// CHECK-NEXT: // Runs as gang, vector(128).
// CHECK-NEXT: extern "C" __global__ void __launch_bounds__(128)
// CHECK-NEXT: scale_[[#@LINE+6]]_gpu(int n, float *__restrict__ y) {
// CHECK-NEXT: const int i = blockIdx.x * 128 + threadIdx.x;
// CHECK-NEXT: if (i < n) {
// CHECK-NEXT: // The user's comment.
// CHECK-NEXT: y[i] = SCALE(y[i]);
void scale(int n, float *y) {
#pragma acc parallel loop copy(y[0:n])
  for (int i = 0; i < n; i++) {
    // The user's comment.
    y[i] = SCALE(y[i]);
  }
}

// An index that could overflow is computed from an iteration number.
// CHECK-LABEL: downwards_{{[0-9]+}}_gpu
// CHECK: const unsigned i_iter = blockIdx.x * 128 + threadIdx.x;
// CHECK: const int i = high - step * i_iter;
void downwards(int low, int high, int step, float *y) {
#pragma acc parallel loop present(y)
  for (int i = high; i >= low; i -= step)
    y[i] = 0;
}

// The loop that walks through memory gets threadIdx.x, wherever it stands.
// CHECK-LABEL: columns_first_{{[0-9]+}}_gpu
// CHECK: const int c = blockIdx.x * blockDim.x + threadIdx.x;
// CHECK: const int r = r_offset + blockIdx.y * blockDim.y + threadIdx.y;
void columns_first(int n, float (*a)[64]) {
#pragma acc parallel loop collapse(2) copyout(a[0:n])
  for (int c = 0; c < 64; c++)
    for (int r = 0; r < n; r++)
      a[r][c] = 1;
}

// With the gangs given, collapsed loops share one counter.
// CHECK-LABEL: folded_{{[0-9]+}}_gpu
// CHECK: r_c_iter < r_count * c_count
// CHECK: const int r = r_c_iter / c_count;
// CHECK: const int c = r_c_iter % c_count;
void folded(int n, int m, float *a) {
#pragma acc parallel loop collapse(2) num_gangs(8) copyout(a[0:n * m])
  for (int r = 0; r < n; r++)
    for (int c = 0; c < m; c++)
      a[r * m + c] = 1;
}

// A tight nest has no barrier, and sizes are clamped to a block.
// CHECK: // Runs as gang, worker(16), vector(64).
// CHECK-LABEL: levels_{{[0-9]+}}_gpu
// CHECK-NOT: sync
// CHECK: const int g = blockIdx.x;
// CHECK-NOT: sync
// CHECK: for (int w = threadIdx.y; w < 8; w += 16)
// CHECK-NOT: sync
// CHECK: const int v = threadIdx.x;
// CHECK-NOT: sync
void levels(float a[8][8][64]) {
#pragma acc parallel loop gang num_workers(100) vector_length(48) copy(a)
  for (int g = 0; g < 8; g++)
#pragma acc loop worker
    for (int w = 0; w < 8; w++)
#pragma acc loop vector
      for (int v = 0; v < 64; v++)
        a[g][w][v] += 1;
}

// The first size of a tile is the innermost loop's.
// CHECK: // Runs as gang, worker(4), vector(64).
// CHECK-LABEL: tiled_{{[0-9]+}}_gpu
// CHECK: r = blockIdx.y * 4 + threadIdx.y
// CHECK: c = blockIdx.x * 64 + threadIdx.x
void tiled(float a[256][256]) {
#pragma acc parallel loop tile(64, 4) copy(a)
  for (int r = 0; r < 256; r++)
    for (int c = 0; c < 256; c++)
      a[r][c] += 1;
}

// CHECK-LABEL: dimensions_{{[0-9]+}}_gpu
// CHECK: r = blockIdx.y;
// CHECK: acc::static_iteration(c_turn, 4, blockIdx.x,
void dimensions(float a[256][256]) {
#pragma acc parallel loop gang(dim:2) num_gangs(4, 4) copy(a)
  for (int r = 0; r < 256; r++)
#pragma acc loop gang(static:4)
    for (int c = 0; c < 256; c++)
      a[r][c] += 1;
}

// CHECK: // Runs as seq.
// CHECK-NEXT: __launch_bounds__(1)
// CHECK: for (int i = 1; i < n; i++)
void in_order(int n, float *y) {
#pragma acc serial loop copy(y[0:n])
  for (int i = 1; i < n; i++)
    y[i] += y[i - 1];
}
