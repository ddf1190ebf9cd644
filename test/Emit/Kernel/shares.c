// A loop strides only where a thread may have more than one iteration.
// RUN: %acc2cuda --emit=cuda %s | FileCheck %s
// RUN: %acc2cuda --emit=host %s | FileCheck %s --check-prefix=HOST

// CHECK: // k_offset and j_offset are 0 unless the loop needs more than one grid.
// CHECK-LABEL: nest_{{[0-9]+}}_gpu
// CHECK: const int k = 1 + k_offset + blockIdx.z;
// CHECK-NEXT: const int j = j_offset + blockIdx.y * blockDim.y + threadIdx.y;
// CHECK-NEXT: const int i = 1 + blockIdx.x * blockDim.x + threadIdx.x;
// CHECK-NEXT: if (j < n && i < i_end) {
// CHECK-NEXT: a[(k * n + j) * n + i] = 0;
// CHECK-NEXT: }
// CHECK-NEXT: {{^}}}
// HOST: acc2cuda_span(acc2cuda_here, 2,
// HOST: acc2cuda_arg_offset(acc2cuda_here, 2);
void nest(int n, float *a) {
#pragma acc parallel loop collapse(3) present(a)
  for (int k = 1; k < n - 1; k++) {
    for (int j = 0; j < n; j++) {
      for (int i = 1; i < n - 1; i++) {
        a[(k * n + j) * n + i] = 0;
      }
    }
  }
}

// A gang with one tile needs no test, and no barrier after it.
// CHECK-LABEL: tiles_{{[0-9]+}}_gpu
// CHECK-NEXT: const int first = 1024 * blockIdx.x;
// CHECK: for (int j_first = 0; j_first < 32; j_first += 8) {
// CHECK-NEXT: const int j = j_first + threadIdx.x / 32;
// CHECK-NEXT: const int i = threadIdx.x % 32;
// CHECK: __syncthreads();
// CHECK-NEXT: // #pragma acc loop vector
// CHECK-NEXT: {
// CHECK-NEXT: const int v = threadIdx.x;
// CHECK-NOT: __syncthreads
void tiles(int n, float *a) {
#pragma acc parallel loop gang vector_length(256) present(a)
  for (int first = 0; first < n; first += 1024) {
    float tile[32][32];
#pragma acc loop vector collapse(2)
    for (int j = 0; j < 32; j++)
      for (int i = 0; i < 32; i++)
        tile[j][i] = a[first + 32 * j + i];
#pragma acc loop vector
    for (int v = 0; v < 256; v++)
      a[first + v] = tile[v % 32][v / 32];
  }
}

// An index that only subscripts counts itself, in a type that cannot overflow.
// CHECK-LABEL: rows_{{[0-9]+}}_gpu
// CHECK: double sum = 0;
// CHECK-NEXT: const int k_start = start[r];
// CHECK-NEXT: const int k_limit = start[r + 1];
// CHECK-NEXT: // #pragma acc loop vector
// CHECK-NEXT: for (long long k = (long long)k_start + threadIdx.x; k < k_limit;
// CHECK: if (threadIdx.x != 0)
// CHECK-NEXT: sum = 0;
// CHECK: const int k = k_start{{.*}} + k_iter;
void rows(int n, const int *start, double *a, double *y) {
#pragma acc parallel loop gang present(start, a, y)
  for (int r = 0; r < n; r++) {
    double sum = 0;
#pragma acc loop vector reduction(+:sum)
    for (int k = start[r]; k < start[r + 1]; k++)
      sum += a[k];
#pragma acc loop vector reduction(+:sum)
    for (int k = start[r]; k < start[r + 1]; k++)
      sum += a[k] * sizeof k;
    y[r] = sum;
  }
}

// CHECK-LABEL: strides_{{[0-9]+}}_gpu
// CHECK: i += gridDim.x * 128
// CHECK-LABEL: strides_{{[0-9]+}}_gpu
// CHECK: i += gridDim.x * 128
// CHECK-LABEL: strides_{{[0-9]+}}_gpu
// CHECK: i += gridDim.x * 128
void strides(int n, float *a, float sum) {
#pragma acc parallel loop num_gangs(4) present(a)
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma acc parallel loop reduction(+:sum) present(a)
  for (int i = 0; i < n; i++)
    sum += a[i];
#pragma acc parallel loop present(a)
  for (int i = 0; i < n; i++) {
    if (a[i] < 0)
      continue;
    a[i] = sum;
  }
}
