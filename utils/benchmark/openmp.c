// The workloads in OpenMP for the host, by the same algorithms.
#include "version.h"

#include <math.h>

static void *upload(void *host, size_t bytes) {
  (void)bytes;
  return host;
}

static void download(void *host, void *uploaded, size_t bytes) {
  (void)host, (void)uploaded, (void)bytes;
}

static void triad(int n, double *restrict a, const double *restrict b,
                  const double *restrict c, double s) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i)
    a[i] = b[i] + s * c[i];
}

static double dot(int n, const double *restrict a, const double *restrict b) {
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += a[i] * b[i];
  return sum;
}

static double jacobi(int n, double *restrict next, const double *restrict old) {
  double change = 0;
#pragma omp parallel for reduction(max : change)
  for (int j = 1; j < n - 1; ++j)
#pragma omp simd reduction(max : change)
    for (int i = 1; i < n - 1; ++i) {
      const int at = j * n + i;
      next[at] = 0.25 * (old[at - 1] + old[at + 1] + old[at - n] + old[at + n]);
      change = fmax(change, fabs(next[at] - old[at]));
    }
  return change;
}

static void stencil(int n, double *restrict next, const double *restrict old) {
#pragma omp parallel for collapse(2)
  for (int k = 1; k < n - 1; ++k)
    for (int j = 1; j < n - 1; ++j)
#pragma omp simd
      for (int i = 1; i < n - 1; ++i) {
        const int at = (k * n + j) * n + i;
        next[at] = 0.4 * old[at] +
                   0.1 * (old[at - 1] + old[at + 1] + old[at - n] +
                          old[at + n] + old[at - n * n] + old[at + n * n]);
      }
}

static void product(int n, float *restrict c, const float *restrict a,
                    const float *restrict b) {
  enum { T = PRODUCT_TILE };
#pragma omp parallel for collapse(2)
  for (int row = 0; row < n; row += T)
    for (int column = 0; column < n; column += T) {
      float a_tile[T][T], b_tile[T][T], c_tile[T][T] = {0};
      for (int first = 0; first < n; first += T) {
        for (int j = 0; j < T; ++j)
#pragma omp simd
          for (int i = 0; i < T; ++i) {
            a_tile[j][i] = a[(row + j) * n + first + i];
            b_tile[j][i] = b[(first + j) * n + column + i];
          }
        for (int j = 0; j < T; ++j)
#pragma omp simd
          for (int i = 0; i < T; ++i) {
            float sum = c_tile[j][i];
            for (int k = 0; k < T; ++k)
              sum += a_tile[j][k] * b_tile[k][i];
            c_tile[j][i] = sum;
          }
      }
      for (int j = 0; j < T; ++j)
#pragma omp simd
        for (int i = 0; i < T; ++i)
          c[(row + j) * n + column + i] = c_tile[j][i];
    }
}

static void transpose(int n, float *restrict to, const float *restrict from) {
#pragma omp parallel for collapse(2)
  for (int row = 0; row < n; row += TILE)
    for (int column = 0; column < n; column += TILE) {
      float tile[TILE][TILE + 1];
      for (int j = 0; j < TILE; ++j)
#pragma omp simd
        for (int i = 0; i < TILE; ++i)
          tile[j][i] = from[(row + j) * n + column + i];
      for (int j = 0; j < TILE; ++j)
#pragma omp simd
        for (int i = 0; i < TILE; ++i)
          to[(column + j) * n + row + i] = tile[i][j];
    }
}

static void csr(int rows, double *restrict y, const int *restrict start,
                const int *restrict column, const double *restrict value,
                const double *restrict x) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int k = start[row]; k < start[row + 1]; ++k)
      sum += value[k] * x[column[k]];
    y[row] = sum;
  }
}

static void nbody(int n, body *restrict force, const body *restrict bodies) {
  enum { T = BODIES_PER_TILE };
#pragma omp parallel for
  for (int own = 0; own < n; own += T) {
    body total[T] = {0};
    for (int first = 0; first < n; first += T) {
      const body *tile = bodies + first;
#pragma omp simd
      for (int i = 0; i < T; ++i) {
        const body self = bodies[own + i];
        body sum = total[i];
        for (int j = 0; j < T; ++j) {
          const float dx = tile[j].x - self.x, dy = tile[j].y - self.y,
                      dz = tile[j].z - self.z;
          const float inverse =
              1 / sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
          const float pull = tile[j].mass * inverse * inverse * inverse;
          sum.x += dx * pull, sum.y += dy * pull, sum.z += dz * pull;
        }
        total[i] = sum;
      }
    }
    for (int i = 0; i < T; ++i)
      force[own + i] = total[i];
  }
}

static void histogram(int n, unsigned *restrict bins,
                      const unsigned char *restrict bytes) {
  for (int bin = 0; bin < BINS; ++bin)
    bins[bin] = 0;
#pragma omp parallel for reduction(+ : bins[ : BINS])
  for (int i = 0; i < n; ++i)
    ++bins[bytes[i]];
}

static void base64(int groups, char *restrict text,
                   const unsigned char *restrict bytes) {
#pragma omp parallel for
  for (int i = 0; i < groups; ++i) {
    const unsigned bits =
        bytes[3 * i] << 16 | bytes[3 * i + 1] << 8 | bytes[3 * i + 2];
    for (int k = 0; k < 4; ++k)
      text[4 * i + k] = ALPHABET[bits >> (18 - 6 * k) & 63];
  }
}

// In order, as -acc=multicore runs it.
static void scan(int n, unsigned *restrict sums,
                 const unsigned *restrict values) {
  unsigned sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += values[i];
    sums[i] = sum;
  }
}

DEFINE_VERSION
