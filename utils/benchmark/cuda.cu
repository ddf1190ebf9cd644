// The workloads in hand-written CUDA. The kernel of `f` is `f_kernel`, or
// CUB's. With WITH_CUBLAS the product is cuBLAS's, which only a GPU can run.
#include "version.h"

#include <cstdio>
#include <cstdlib>
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#ifdef WITH_CUBLAS
#include <cublas_v2.h>
#endif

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

#ifdef WITH_CUBLAS
static void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    std::fprintf(stderr, "cuBLAS: %s\n", cublasGetStatusString(status));
    std::exit(EXIT_FAILURE);
  }
}

// cuBLAS goes by columns, so it is given the product of the transposes.
static void product(int n, float *c, const float *a, const float *b) {
  static cublasHandle_t handle;
  if (!handle)
    check(cublasCreate(&handle));
  const float one = 1, zero = 0;
  check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n,
                    &zero, c, n));
  finish();
}
#else
// A block takes 128 x 128 results, and a thread four squares of 4 x 4.
KERNEL product_kernel(int n, float *__restrict__ c, const float *__restrict__ a,
                      const float *__restrict__ b) {
  constexpr int T = 128, DEPTH = 8;
  __shared__ __align__(16) float a_tile[DEPTH][T + 4], b_tile[DEPTH][T];
  const int rank = threadIdx.x, x = rank % 16 * 4, y = rank / 16 * 4;
  a += (blockIdx.y * T + rank / 2) * n + rank % 2 * 4;
  b += rank / 32 * n + blockIdx.x * T + rank % 32 * 4;
  c += (blockIdx.y * T + y) * n + blockIdx.x * T + x;
  float sum[8][8] = {};
  for (int first = 0; first < n; first += DEPTH, a += DEPTH, b += DEPTH * n) {
    const float4 row = *reinterpret_cast<const float4 *>(a);
    float (*to)[T + 4] = a_tile + rank % 2 * 4;
    to[0][rank / 2] = row.x, to[1][rank / 2] = row.y;
    to[2][rank / 2] = row.z, to[3][rank / 2] = row.w;
    *reinterpret_cast<float4 *>(&b_tile[rank / 32][rank % 32 * 4]) =
        *reinterpret_cast<const float4 *>(b);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < DEPTH; ++k)
#pragma unroll
      for (int i = 0; i < 8; ++i)
#pragma unroll
        for (int j = 0; j < 8; ++j)
          sum[i][j] += a_tile[k][y + i / 4 * 64 + i % 4] *
                       b_tile[k][x + j / 4 * 64 + j % 4];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; ++i)
#pragma unroll
    for (int j = 0; j < 8; j += 4)
      *reinterpret_cast<float4 *>(c + (i / 4 * 64 + i % 4) * n + j * 16) = {
          sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]};
}

static void product(int n, float *c, const float *a, const float *b) {
  product_kernel<<<dim3(n / 128, n / 128), THREADS>>>(n, c, a, b);
  finish();
}
#endif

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

// Asks an algorithm of CUB's for the room that it needs, and then runs it.
template <class Algorithm> static void run_cub(Algorithm algorithm) {
  static void *room;
  static size_t room_bytes;
  size_t needed = 0;
  check(algorithm(nullptr, needed));
  if (needed > room_bytes) {
    check(cudaFree(room));
    check(cudaMalloc(&room, room_bytes = needed));
  }
  check(algorithm(room, needed));
  finish();
}

static void histogram(int n, unsigned *bins, const unsigned char *bytes) {
  run_cub([&](void *room, size_t &size) {
    return cub::DeviceHistogram::HistogramEven(room, size, bytes, bins,
                                               BINS + 1, 0, int(BINS), n);
  });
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

static void scan(int n, unsigned *sums, const unsigned *values) {
  run_cub([&](void *room, size_t &size) {
    return cub::DeviceScan::InclusiveSum(room, size, values, sums, n);
  });
}

DEFINE_VERSION
