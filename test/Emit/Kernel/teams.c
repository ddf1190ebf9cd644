// RUN: %acc2cuda --emit=cuda %s | FileCheck %s

#pragma acc routine vector
static void clear(int *row, int n) {
#pragma acc loop vector
  for (int v = 0; v < n; v++)
    row[v] = 0;
}
// CHECK: __device__ {{.*}}void clear(int *row, int n) {
// CHECK: for (int v = threadIdx.x; v < v_count; v += blockDim.x)

// CHECK-LABEL: between_{{[0-9]+}}_gpu
// CHECK: __shared__ int line[64];
// CHECK: const int base = 64 * g;
// CHECK: if (threadIdx.x == 0)
// CHECK-NEXT: last = count[g]++;
// CHECK-NEXT: acc::broadcast<acc::block>(last);
// CHECK: line[v] = base + last;
// CHECK: __syncthreads();
// CHECK: out[base + v] = line[63 - v];
void between(int n, int *count, int *out) {
  int line[64], last;
#pragma acc parallel loop gang private(line) copy(count[0:n], out[0:64 * n])
  for (int g = 0; g < n; g++) {
    const int base = 64 * g;
    last = count[g]++;
#pragma acc loop vector
    for (int v = 0; v < 64; v++)
      line[v] = base + last;
#pragma acc loop vector
    for (int v = 0; v < 64; v++)
      out[base + v] = line[63 - v];
  }
}

// Workers whose lanes must meet are warps: a block's barrier would hang.
// CHECK: // Runs as gang, worker(4), vector(32).
// CHECK-LABEL: rows_{{[0-9]+}}_gpu
// CHECK-NOT: __syncthreads
// CHECK: sum = acc::reduce<acc::add, acc::warp>(sum);
// CHECK-NEXT: if (threadIdx.x == 0)
// CHECK-NEXT: y[r] = sum;
void rows(int n, const double *a, double *y) {
#pragma acc parallel loop copyin(a[0:n * n]) copyout(y[0:n])
  for (int r = 0; r < n; r++) {
    double sum = 0;
#pragma acc loop reduction(+:sum)
    for (int c = 0; c < n; c++)
      sum += a[r * n + c];
    y[r] = sum;
  }
}

// CHECK-LABEL: reductions_{{[0-9]+}}_gpu
// CHECK-DAG: double low = acc::identity<acc::min, double>();
// CHECK-DAG: acc::fill_identity<acc::add>(bins, 8);
// CHECK: low = x[i] < low ? x[i] : low;
// CHECK-DAG: acc::reduce_grid<acc::min>(low_result, low);
// CHECK-DAG: acc::reduce_grid<acc::add>(bins_result, bins, 8);
double reductions(int n, const double *x) {
  double low = 0;
  int bins[8] = {0};
#pragma acc parallel loop copyin(x[0:n]) reduction(min:low) reduction(+:bins)
  for (int i = 0; i < n; i++) {
    low = x[i] < low ? x[i] : low;
    bins[i % 8]++;
  }
  return low + bins[0];
}

// CHECK-LABEL: large_{{[0-9]+}}_gpu
// CHECK: int *work = work_copies + acc::gang_index() * work_length;
// CHECK: acc::copy<acc::block>(work, work_initial, work_length);
// CHECK: clear(work, n);
void large(int n, int *work) {
#pragma acc parallel firstprivate(work[0:n])
  clear(work, n);
}

// CHECK-LABEL: atomics_{{[0-9]+}}_gpu
// CHECK: acc::atomic_update<acc::add>(x[0], 1);
// CHECK: v = acc::atomic_fetch<acc::reversed<acc::subtract>>(x[1], i);
// CHECK: v = acc::atomic_read(x[2]);
// CHECK: acc::atomic_write(x[3], v);
void atomics(int n, short *x) {
#pragma acc parallel loop copy(x[0:4])
  for (int i = 0; i < n; i++) {
    short v;
#pragma acc atomic
    x[0]++;
#pragma acc atomic capture
    { v = x[1]; x[1] = i - x[1]; }
#pragma acc atomic read
    v = x[2];
#pragma acc atomic write
    x[3] = v;
  }
}

// CHECK-LABEL: constant_extent_{{[0-9]+}}_gpu
// CHECK: __shared__ float row[{{n|64}}];
void constant_extent(float *a) {
#pragma acc parallel loop gang present(a)
  for (int g = 0; g < 8; g++) {
    const int n = 64;
    float row[n];
#pragma acc loop vector
    for (int k = 0; k < n; k++)
      row[k] = k;
    a[g] = row[g];
  }
}
