// The workloads in hand-written CUDA. The kernel of `f` is `f_kernel`.
#include "version.h"

#include <cstdio>
#include <cstdlib>
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

constexpr int THREADS = 256;

static void check(cudaError_t error) {
  if (error != cudaSuccess) {
    std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
    std::exit(EXIT_FAILURE);
  }
}

static void finish() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

static unsigned cover(int count, int each) { return (count + each - 1) / each; }

// As many blocks as the device holds at once.
template <auto kernel> static int resident_blocks() {
  static const int count = [] {
    int multiprocessors, each;
    check(cudaDeviceGetAttribute(&multiprocessors,
                                 cudaDevAttrMultiProcessorCount, 0));
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, THREADS,
                                                        0));
    return multiprocessors * each;
  }();
  return count;
}

// One result for each block, in host memory that kernels write directly.
static double *partials() {
  static double *const memory = [] {
    double *pinned;
    check(cudaMallocHost(&pinned, 65536 * sizeof(double)));
    return pinned;
  }();
  return memory;
}

static void *upload(void *host, size_t bytes) {
  void *device;
  check(cudaMalloc(&device, bytes));
  check(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
  return device;
}

static void download(void *host, void *uploaded, size_t bytes) {
  check(cudaMemcpy(host, uploaded, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(uploaded));
}

#define KERNEL extern "C" __global__ void __launch_bounds__(THREADS)

KERNEL triad_kernel(int n, double *__restrict__ a, const double *__restrict__ b,
                    const double *__restrict__ c, double s) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < n)
    a[i] = b[i] + s * c[i];
}

static void triad(int n, double *a, const double *b, const double *c,
                  double s) {
  triad_kernel<<<cover(n, THREADS), THREADS>>>(n, a, b, c, s);
  finish();
}

KERNEL dot_kernel(int n, const double *__restrict__ a,
                  const double *__restrict__ b, double *__restrict__ partial) {
  double sum = 0;
#pragma unroll 4
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n;
       i += gridDim.x * THREADS)
    sum += a[i] * b[i];
  sum = cub::BlockReduce<double, THREADS>().Sum(sum);
  if (threadIdx.x == 0)
    partial[blockIdx.x] = sum;
}

static double dot(int n, const double *a, const double *b) {
  const int blocks = resident_blocks<dot_kernel>();
  dot_kernel<<<blocks, THREADS>>>(n, a, b, partials());
  finish();
  double sum = 0;
  for (int i = 0; i < blocks; ++i)
    sum += partials()[i];
  return sum;
}

KERNEL jacobi_kernel(int n, double *__restrict__ next,
                     const double *__restrict__ old,
                     double *__restrict__ partial) {
  double change = 0;
  const int i = 1 + blockIdx.x * THREADS + threadIdx.x;
  if (i < n - 1)
    for (int j = 1 + blockIdx.y; j < n - 1; j += gridDim.y) {
      const int at = j * n + i;
      next[at] = 0.25 * (old[at - 1] + old[at + 1] + old[at - n] + old[at + n]);
      change = fmax(change, fabs(next[at] - old[at]));
    }
  change = cub::BlockReduce<double, THREADS>().Reduce(
      change, [](double a, double b) { return fmax(a, b); });
  if (threadIdx.x == 0)
    partial[blockIdx.y * gridDim.x + blockIdx.x] = change;
}

static double jacobi(int n, double *next, const double *old) {
  const unsigned columns = cover(n - 2, THREADS);
  const dim3 grid(columns, max(resident_blocks<jacobi_kernel>() / columns, 1U));
  jacobi_kernel<<<grid, THREADS>>>(n, next, old, partials());
  finish();
  double change = 0;
  for (unsigned i = 0; i < grid.x * grid.y; ++i)
    change = fmax(change, partials()[i]);
  return change;
}

KERNEL stencil_kernel(int n, double *__restrict__ next,
                      const double *__restrict__ old) {
  const int i = 1 + blockIdx.x * 64 + threadIdx.x;
  const int j = 1 + blockIdx.y * 4 + threadIdx.y;
  const int k = 1 + blockIdx.z;
  if (i < n - 1 && j < n - 1) {
    const int at = (k * n + j) * n + i;
    next[at] =
        0.4 * old[at] + 0.1 * (old[at - 1] + old[at + 1] + old[at - n] +
                               old[at + n] + old[at - n * n] + old[at + n * n]);
  }
}

static void stencil(int n, double *next, const double *old) {
  const dim3 grid(cover(n - 2, 64), cover(n - 2, 4), n - 2);
  stencil_kernel<<<grid, dim3(64, 4)>>>(n, next, old);
  finish();
}

KERNEL product_kernel(int n, float *__restrict__ c, const float *__restrict__ a,
                      const float *__restrict__ b) {
  constexpr int T = PRODUCT_TILE;
  __shared__ float a_tile[T][T], b_tile[T][T];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * T + y, column = blockIdx.x * T + x;
  float sum = 0;
  for (int first = 0; first < n; first += T) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < T; ++k)
      sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

static void product(int n, float *c, const float *a, const float *b) {
  constexpr int T = PRODUCT_TILE;
  product_kernel<<<dim3(n / T, n / T), dim3(T, T)>>>(n, c, a, b);
  finish();
}

KERNEL transpose_kernel(int n, float *__restrict__ to,
                        const float *__restrict__ from) {
  __shared__ float tile[TILE][TILE + 1];
  const int row = blockIdx.y * TILE, column = blockIdx.x * TILE;
  const int x = threadIdx.x, y = threadIdx.y;
  for (int j = 0; j < TILE; j += THREADS / TILE)
    tile[y + j][x] = from[(row + y + j) * n + column + x];
  __syncthreads();
  for (int j = 0; j < TILE; j += THREADS / TILE)
    to[(column + y + j) * n + row + x] = tile[x][y + j];
}

static void transpose(int n, float *to, const float *from) {
  const dim3 grid(n / TILE, n / TILE), block(TILE, THREADS / TILE);
  transpose_kernel<<<grid, block>>>(n, to, from);
  finish();
}

KERNEL csr_kernel(int rows, double *__restrict__ y,
                  const int *__restrict__ start, const int *__restrict__ column,
                  const double *__restrict__ value,
                  const double *__restrict__ x) {
  using Reduce = cub::WarpReduce<double>;
  __shared__ Reduce::TempStorage storage[THREADS / 32];
  const int row = blockIdx.x * (THREADS / 32) + threadIdx.y;
  if (row >= rows)
    return;
  double sum = 0;
  for (int k = start[row] + threadIdx.x; k < start[row + 1]; k += 32)
    sum += value[k] * x[column[k]];
  sum = Reduce(storage[threadIdx.y]).Sum(sum);
  if (threadIdx.x == 0)
    y[row] = sum;
}

static void csr(int rows, double *y, const int *start, const int *column,
                const double *value, const double *x) {
  csr_kernel<<<cover(rows, THREADS / 32), dim3(32, THREADS / 32)>>>(
      rows, y, start, column, value, x);
  finish();
}

// Like the other versions it divides by an exact square root.
KERNEL nbody_kernel(int n, body *__restrict__ force,
                    const body *__restrict__ bodies) {
  static_assert(BODIES_PER_TILE == THREADS);
  __shared__ body tile[THREADS];
  const int i = blockIdx.x * THREADS + threadIdx.x;
  const body self = bodies[i];
  body sum = {};
  for (int first = 0; first < n; first += THREADS) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < THREADS; ++j) {
      const float dx = tile[j].x - self.x, dy = tile[j].y - self.y,
                  dz = tile[j].z - self.z;
      const float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
      const float pull = tile[j].mass * inverse * inverse * inverse;
      sum.x += dx * pull, sum.y += dy * pull, sum.z += dz * pull;
    }
    __syncthreads();
  }
  force[i] = sum;
}

static void nbody(int n, body *force, const body *bodies) {
  nbody_kernel<<<n / THREADS, THREADS>>>(n, force, bodies);
  finish();
}

KERNEL histogram_kernel(int n, unsigned *__restrict__ bins,
                        const unsigned char *__restrict__ bytes) {
  static_assert(BINS == THREADS);
  __shared__ unsigned own[BINS];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n;
       i += gridDim.x * THREADS)
    atomicAdd(&own[bytes[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

static void histogram(int n, unsigned *bins, const unsigned char *bytes) {
  check(cudaMemsetAsync(bins, 0, BINS * sizeof *bins));
  histogram_kernel<<<resident_blocks<histogram_kernel>(), THREADS>>>(n, bins,
                                                                     bytes);
  finish();
}

KERNEL base64_kernel(int groups, char4 *__restrict__ text,
                     const unsigned char *__restrict__ bytes) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i >= groups)
    return;
  const unsigned bits =
      bytes[3 * i] << 16 | bytes[3 * i + 1] << 8 | bytes[3 * i + 2];
  text[i] = make_char4(ALPHABET[bits >> 18], ALPHABET[bits >> 12 & 63],
                       ALPHABET[bits >> 6 & 63], ALPHABET[bits & 63]);
}

static void base64(int groups, char *text, const unsigned char *bytes) {
  base64_kernel<<<cover(groups, THREADS), THREADS>>>(
      groups, reinterpret_cast<char4 *>(text), bytes);
  finish();
}

DEFINE_VERSION
