// The workloads as plain loops in standard OpenACC, which GCC compiles too.
#include "version.h"

#include <math.h>
#include <openacc.h>

static void *upload(void *host, size_t bytes) {
  acc_copyin(host, bytes);
  return host;
}

static void download(void *host, void *uploaded, size_t bytes) {
  (void)uploaded;
  acc_copyout(host, bytes);
}

static void triad(int n, double *restrict a, const double *restrict b,
                  const double *restrict c, double s) {
#pragma acc parallel loop present(a[ : n], b[ : n], c[ : n])
  for (int i = 0; i < n; ++i)
    a[i] = b[i] + s * c[i];
}

static double dot(int n, const double *restrict a, const double *restrict b) {
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum) present(a[ : n], b[ : n])
  for (int i = 0; i < n; ++i)
    sum += a[i] * b[i];
  return sum;
}

static double jacobi(int n, double *restrict next, const double *restrict old) {
  double change = 0;
#pragma acc parallel loop collapse(2) reduction(max : change)                  \
    present(next[ : n * n], old[ : n * n])
  for (int j = 1; j < n - 1; ++j)
    for (int i = 1; i < n - 1; ++i) {
      const int at = j * n + i;
      next[at] = 0.25 * (old[at - 1] + old[at + 1] + old[at - n] + old[at + n]);
      change = fmax(change, fabs(next[at] - old[at]));
    }
  return change;
}

static void stencil(int n, double *restrict next, const double *restrict old) {
#pragma acc parallel loop collapse(3)                                          \
    present(next[ : n * n * n], old[ : n * n * n])
  for (int k = 1; k < n - 1; ++k)
    for (int j = 1; j < n - 1; ++j)
      for (int i = 1; i < n - 1; ++i) {
        const int at = (k * n + j) * n + i;
        next[at] = 0.4 * old[at] +
                   0.1 * (old[at - 1] + old[at + 1] + old[at - n] +
                          old[at + n] + old[at - n * n] + old[at + n * n]);
      }
}

#ifdef TILED_BY_HAND
#include "tiled.h"
#else
static void product(int n, float *restrict c, const float *restrict a,
                    const float *restrict b) {
#pragma acc parallel loop collapse(2)                                          \
    present(c[ : n * n], a[ : n * n], b[ : n * n])
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      float sum = 0;
      for (int k = 0; k < n; ++k)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

static void transpose(int n, float *restrict to, const float *restrict from) {
#pragma acc parallel loop collapse(2) present(to[ : n * n], from[ : n * n])
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      to[j * n + i] = from[i * n + j];
}

static void csr(int rows, double *restrict y, const int *restrict start,
                const int *restrict column, const double *restrict value,
                const double *restrict x) {
#pragma acc parallel loop present(y[ : rows], start[ : rows + 1],              \
                                  column[ : 1], value[ : 1], x[ : rows])
  for (int row = 0; row < rows; ++row) {
    double sum = 0;
#pragma acc loop reduction(+ : sum)
    for (int k = start[row]; k < start[row + 1]; ++k)
      sum += value[k] * x[column[k]];
    y[row] = sum;
  }
}

static void nbody(int n, body *restrict force, const body *restrict bodies) {
#pragma acc parallel loop present(force[ : n], bodies[ : n])
  for (int i = 0; i < n; ++i) {
    const body self = bodies[i];
    body sum = {0, 0, 0, 0};
    for (int j = 0; j < n; ++j) {
      const body other = bodies[j];
      const float dx = other.x - self.x, dy = other.y - self.y,
                  dz = other.z - self.z;
      const float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
      const float pull = other.mass * inverse * inverse * inverse;
      sum.x += dx * pull, sum.y += dy * pull, sum.z += dz * pull;
    }
    force[i] = sum;
  }
}

static void histogram(int n, unsigned *restrict bins,
                      const unsigned char *restrict bytes) {
#pragma acc parallel loop present(bins[ : BINS])
  for (int bin = 0; bin < BINS; ++bin)
    bins[bin] = 0;
#ifdef WITHOUT_ARRAY_REDUCTIONS
#pragma acc parallel loop present(bins[ : BINS], bytes[ : n])
  for (int i = 0; i < n; ++i) {
#pragma acc atomic update
    ++bins[bytes[i]];
  }
#else
#pragma acc parallel loop reduction(+ : bins[ : BINS])                         \
    present(bins[ : BINS], bytes[ : n])
  for (int i = 0; i < n; ++i)
    ++bins[bytes[i]];
#endif
}
#endif

static void base64(int groups, char *restrict text,
                   const unsigned char *restrict bytes) {
#pragma acc parallel loop present(text[ : 4 * groups], bytes[ : 3 * groups])
  for (int i = 0; i < groups; ++i) {
    const unsigned bits =
        bytes[3 * i] << 16 | bytes[3 * i + 1] << 8 | bytes[3 * i + 2];
    for (int k = 0; k < 4; ++k)
      text[4 * i + k] = ALPHABET[bits >> (18 - 6 * k) & 63];
  }
}

static void scan(int n, unsigned *restrict sums,
                 const unsigned *restrict values) {
  unsigned sum = 0;
#pragma acc kernels present(sums[ : n], values[ : n])
  for (int i = 0; i < n; ++i) {
    sum += values[i];
    sums[i] = sum;
  }
}

DEFINE_VERSION
