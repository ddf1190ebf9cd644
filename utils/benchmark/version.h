// One implementation of the eleven workloads. A benchmark program is main.c and
// any number of these; the first on the link line is the baseline.
#ifndef ACC2CUDA_BENCHMARK_VERSION_H
#define ACC2CUDA_BENCHMARK_VERSION_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Matrices are a multiple of TILE wide, those of the product one of 128, and
// the bodies one of BODIES_PER_TILE.
enum { TILE = 32, PRODUCT_TILE = 16, BODIES_PER_TILE = 256, BINS = 256 };
#define SOFTENING 0.01f
#define ALPHABET                                                               \
  "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

typedef struct __attribute__((aligned(16))) {
  float x, y, z, mass;
} body;

// Arrays come from `upload`. Each function returns when its work is done.
typedef struct {
  const char *name;
  void *(*upload)(void *host, size_t bytes);
  // Copies the array back and frees it.
  void (*download)(void *host, void *uploaded, size_t bytes);

  void (*triad)(int n, double *a, const double *b, const double *c, double s);
  double (*dot)(int n, const double *a, const double *b);
  // Returns the largest change.
  double (*jacobi)(int n, double *next, const double *old);
  void (*stencil)(int n, double *next, const double *old);
  void (*product)(int n, float *c, const float *a, const float *b);
  void (*transpose)(int n, float *to, const float *from);
  void (*csr)(int rows, double *y, const int *start, const int *column,
              const double *value, const double *x);
  void (*nbody)(int n, body *force, const body *bodies);
  void (*histogram)(int n, unsigned *bins, const unsigned char *bytes);
  void (*base64)(int groups, char *text, const unsigned char *bytes);
  void (*scan)(int n, unsigned *sums, const unsigned *values);
} version;

void add_version(const version *added);

// Ends a file that has defined each function under its member's name.
#define DEFINE_VERSION                                                         \
  __attribute__((constructor)) static void add_this_version(void) {            \
    static const version self = {VERSION, upload,    download, triad,     dot, \
                                 jacobi,  stencil,   product,  transpose, csr, \
                                 nbody,   histogram, base64,   scan};          \
    add_version(&self);                                                        \
  }

#ifdef __cplusplus
}
#endif

#endif
