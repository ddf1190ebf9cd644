// Checks and times each version of each workload, taking the versions in turn.
//
//   PROGRAM [gpu|cpu|check|simulator [cputime]]
//
// The first word is the size of the problems, gpu by default. `cputime` counts
// the process's CPU time, which other programs disturb less than the clock's.
#include "version.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_VERSIONS = 4, MAX_ARRAYS = 5 };
static const version *versions[MAX_VERSIONS];
static int version_count;

void add_version(const version *added) { versions[version_count++] = added; }

// The workload's arrays. The first is its output, if it has one.
static struct {
  void *host, *uploaded;
  size_t bytes;
} arrays[MAX_ARRAYS];
static int array_count;
static double returned;

#define HOST(type, index) ((type *)arrays[index].host)
#define ON_DEVICE(index) (arrays[index].uploaded)
// Adds an array whose element `i` has the given value.
#define ARRAY(type, count, value)                                              \
  do {                                                                         \
    type *data = add_array((size_t)(count) * sizeof(type));                    \
    for (long i = 0; i < (count); ++i)                                         \
      data[i] = (value);                                                       \
  } while (0)

static void *add_array(size_t bytes) {
  void *data = aligned_alloc(256, (bytes / 256 + 1) * 256);
  if (!data) {
    perror("benchmark");
    exit(EXIT_FAILURE);
  }
  arrays[array_count].bytes = bytes;
  return arrays[array_count++].host = data;
}

static unsigned next_random(void) {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return state >> 40;
}
static double fraction(void) { return next_random() / 0x1p24; }

static bool near(double got, double wanted, double tolerance) {
  return fabs(got - wanted) <= tolerance * (1 + fabs(wanted));
}

// Steps through about 4,000 elements, where checking all would take too long.
static long sample_step(long count) { return count / 4096 | 1; }

static void triad_prepare(int n) {
  for (int k = 0; k < 3; ++k)
    ARRAY(double, n, fraction());
}
static void triad_run(const version *v, int n) {
  v->triad(n, ON_DEVICE(0), ON_DEVICE(1), ON_DEVICE(2), 0.4);
}
static bool triad_check(int n) {
  const double *a = HOST(double, 0), *b = HOST(double, 1), *c = HOST(double, 2);
  bool right = true;
  for (int i = 0; i < n; ++i)
    right &= near(a[i], b[i] + 0.4 * c[i], 1e-14);
  return right;
}

static void dot_run(const version *v, int n) {
  returned = v->dot(n, ON_DEVICE(1), ON_DEVICE(2));
}
static bool dot_check(int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i)
    sum += HOST(double, 1)[i] * HOST(double, 2)[i];
  return near(returned, sum, 1e-10);
}

static void jacobi_prepare(int n) {
  for (int k = 0; k < 2; ++k)
    ARRAY(double, (n * n), fraction());
}
static void jacobi_run(const version *v, int n) {
  returned = v->jacobi(n, ON_DEVICE(0), ON_DEVICE(1));
}
static bool jacobi_check(int n) {
  const double *next = HOST(double, 0), *old = HOST(double, 1);
  double change = 0;
  bool right = true;
  for (int j = 1; j < n - 1; ++j)
    for (int at = j * n + 1; at < (j + 1) * n - 1; ++at) {
      const double sum = old[at - 1] + old[at + 1] + old[at - n] + old[at + n];
      right &= near(next[at], sum / 4, 1e-14);
      change = fmax(change, fabs(sum / 4 - old[at]));
    }
  return right && near(returned, change, 1e-14);
}

static void stencil_prepare(int n) {
  for (int k = 0; k < 2; ++k)
    ARRAY(double, n * n * n, fraction());
}
static void stencil_run(const version *v, int n) {
  v->stencil(n, ON_DEVICE(0), ON_DEVICE(1));
}
static bool stencil_check(int n) {
  bool right = true;
  for (int k = 1; k < n - 1; ++k)
    for (int j = 1; j < n - 1; ++j)
      for (int i = 1; i < n - 1; ++i) {
        const int at = (k * n + j) * n + i;
        const double *c = HOST(double, 1) + at;
        const double around =
            c[-1] + c[1] + c[-n] + c[n] + c[-n * n] + c[n * n];
        right &= near(HOST(double, 0)[at], 0.4 * *c + 0.1 * around, 1e-14);
      }
  return right;
}

static void matrices_prepare(int n) {
  for (int k = 0; k < 3; ++k)
    ARRAY(float, (n * n), fraction());
}
static void product_run(const version *v, int n) {
  v->product(n, ON_DEVICE(0), ON_DEVICE(1), ON_DEVICE(2));
}
static bool product_check(int n) {
  bool right = true;
  for (long at = 0; at < n * n; at += sample_step(n * n)) {
    double sum = 0;
    for (int k = 0; k < n; ++k)
      sum += HOST(float, 1)[at / n * n + k] * HOST(float, 2)[k * n + at % n];
    right &= near(HOST(float, 0)[at], sum, 1e-4);
  }
  return right;
}

static void transpose_run(const version *v, int n) {
  v->transpose(n, ON_DEVICE(0), ON_DEVICE(1));
}
static bool transpose_check(int n) {
  bool right = true;
  for (int at = 0; at < n * n; ++at)
    right &= HOST(float, 0)[at] == HOST(float, 1)[at % n * n + at / n];
  return right;
}

// Rows have 32 to 95 entries, anywhere in the matrix.
static void csr_prepare(int n) {
  ARRAY(double, n, 0);
  ARRAY(int, n + 1, i ? data[i - 1] + 32 + next_random() % 64 : 0);
  ARRAY(int, HOST(int, 1)[n], next_random() % n);
  ARRAY(double, HOST(int, 1)[n], fraction());
  ARRAY(double, n, fraction());
}
static void csr_run(const version *v, int n) {
  v->csr(n, ON_DEVICE(0), ON_DEVICE(1), ON_DEVICE(2), ON_DEVICE(3),
         ON_DEVICE(4));
}
static bool csr_check(int n) {
  bool right = true;
  for (int row = 0; row < n; ++row) {
    double sum = 0;
    for (int k = HOST(int, 1)[row]; k < HOST(int, 1)[row + 1]; ++k)
      sum += HOST(double, 3)[k] * HOST(double, 4)[HOST(int, 2)[k]];
    right &= near(HOST(double, 0)[row], sum, 1e-12);
  }
  return right;
}

static void nbody_prepare(int n) {
  for (int k = 0; k < 2; ++k)
    ARRAY(body, n, ((body){fraction(), fraction(), fraction(), 1.0f / n}));
}
static void nbody_run(const version *v, int n) {
  v->nbody(n, ON_DEVICE(0), ON_DEVICE(1));
}
static bool nbody_check(int n) {
  const body *force = HOST(body, 0), *bodies = HOST(body, 1);
  bool right = true;
  for (int i = 0; i < n; i += 17) {
    double x = 0, y = 0, z = 0;
    for (int j = 0; j < n; ++j) {
      const double dx = bodies[j].x - bodies[i].x,
                   dy = bodies[j].y - bodies[i].y,
                   dz = bodies[j].z - bodies[i].z;
      const double square = dx * dx + dy * dy + dz * dz + SOFTENING;
      const double pull = bodies[j].mass / (square * sqrt(square));
      x += dx * pull, y += dy * pull, z += dz * pull;
    }
    right &= near(force[i].x, x, 1e-4) && near(force[i].y, y, 1e-4) &&
             near(force[i].z, z, 1e-4);
  }
  return right;
}

static void histogram_prepare(int n) {
  ARRAY(unsigned, BINS, 0);
  ARRAY(unsigned char, n, next_random());
}
static void histogram_run(const version *v, int n) {
  v->histogram(n, ON_DEVICE(0), ON_DEVICE(1));
}
static bool histogram_check(int n) {
  unsigned bins[BINS] = {0};
  for (int i = 0; i < n; ++i)
    ++bins[HOST(unsigned char, 1)[i]];
  return memcmp(bins, arrays[0].host, sizeof bins) == 0;
}

static void base64_prepare(int n) {
  ARRAY(char, 4 * n, 0);
  ARRAY(unsigned char, 3 * n, next_random());
}
static void base64_run(const version *v, int n) {
  v->base64(n, ON_DEVICE(0), ON_DEVICE(1));
}
static bool base64_check(int n) {
  bool right = true;
  for (int i = 0; i < 4 * n; ++i) {
    const unsigned char *in = HOST(unsigned char, 1) + i / 4 * 3;
    const int bits = in[0] << 16 | in[1] << 8 | in[2];
    right &= HOST(char, 0)[i] == ALPHABET[bits >> (18 - i % 4 * 6) & 63];
  }
  return right;
}

static void scan_prepare(int n) {
  for (int k = 0; k < 2; ++k)
    ARRAY(unsigned, n, next_random());
}
static void scan_run(const version *v, int n) {
  v->scan(n, ON_DEVICE(0), ON_DEVICE(1));
}
static bool scan_check(int n) {
  unsigned sum = 0;
  bool right = true;
  for (int i = 0; i < n; ++i)
    right &= HOST(unsigned, 0)[i] == (sum += HOST(unsigned, 1)[i]);
  return right;
}

static const char *const size_names[] = {"gpu", "cpu", "check", "simulator"};
enum { FIRST_UNTIMED = 2, SIZE_COUNT = 4 };

#define STEPS(name, data) #name, data##_prepare, name##_run, name##_check
static const struct workload {
  const char *name;
  void (*prepare)(int n);
  void (*run)(const version *v, int n);
  bool (*check)(int n);
  int sizes[SIZE_COUNT];
} workloads[] = {
    {STEPS(triad, triad), {1 << 25, 1 << 23, 1001, 1 << 20}},
    {STEPS(dot, triad), {1 << 25, 1 << 23, 5001, 1 << 20}},
    {STEPS(jacobi, jacobi), {4096, 2048, 45, 1024}},
    {STEPS(stencil, stencil), {384, 160, 13, 98}},
    {STEPS(product, matrices), {2048, 384, 128, 256}},
    {STEPS(transpose, matrices), {8192, 2048, 96, 1024}},
    {STEPS(csr, csr), {1 << 19, 1 << 16, 77, 1 << 13}},
    {STEPS(nbody, nbody), {1 << 16, 1 << 12, 512, 2048}},
    {STEPS(histogram, histogram), {1 << 27, 1 << 22, 5001, 1 << 20}},
    {STEPS(base64, base64), {1 << 25, 1 << 22, 1001, 1 << 18}},
    {STEPS(scan, scan), {1 << 24, 1 << 22, 5001, 1 << 20}},
};
enum { WORKLOAD_COUNT = sizeof workloads / sizeof *workloads };

static clockid_t timer = CLOCK_MONOTONIC;

static double now(void) {
  struct timespec time;
  clock_gettime(timer, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

// The shortest of several runs, or NAN if the result is wrong.
static double measure(const struct workload *w, const version *v, int n,
                      int runs) {
  // No version may pass on what another has left.
  memset(arrays[0].host, 0x7b, arrays[0].bytes);
  returned = NAN;
  for (int k = 0; k < array_count; ++k)
    ON_DEVICE(k) = v->upload(arrays[k].host, arrays[k].bytes);
  double best = INFINITY;
  while (runs--) {
    const double start = now();
    w->run(v, n);
    best = fmin(best, now() - start);
  }
  for (int k = 0; k < array_count; ++k)
    v->download(arrays[k].host, ON_DEVICE(k), arrays[k].bytes);
  return w->check(n) ? best : NAN;
}

int main(int argc, char **argv) {
  int size = 0;
  while (argc > 1 && size < SIZE_COUNT && strcmp(argv[1], size_names[size]))
    ++size;
  if (argc == 3 && strcmp(argv[2], "cputime") == 0)
    timer = CLOCK_PROCESS_CPUTIME_ID, --argc;
  if (size == SIZE_COUNT || argc > 2) {
    fprintf(stderr, "usage: %s [gpu|cpu|check|simulator [cputime]]\n", argv[0]);
    return EXIT_FAILURE;
  }
  const int rounds = size >= FIRST_UNTIMED ? 1 : 3;
  const int runs = size >= FIRST_UNTIMED ? 1 : 10;

  printf("Milliseconds, and speed relative to %s\n%-10s", versions[0]->name,
         "");
  for (int v = 0; v < version_count; ++v)
    printf(" %17s", versions[v]->name);
  double log_speed[MAX_VERSIONS] = {0};
  bool all_right = true;
  for (const struct workload *w = workloads; w < workloads + WORKLOAD_COUNT;
       ++w) {
    w->prepare(w->sizes[size]);
    double best[MAX_VERSIONS];
    for (int round = 0; round < rounds; ++round)
      for (int v = 0; v < version_count; ++v) {
        const double seconds = measure(w, versions[v], w->sizes[size], runs);
        if (round == 0 || isnan(seconds) || seconds < best[v])
          best[v] = seconds;
      }
    printf("\n%-10s", w->name);
    for (int v = 0; v < version_count; ++v) {
      log_speed[v] += log(best[0] / best[v]);
      all_right &= !isnan(best[v]);
      if (isnan(best[v]))
        printf(" %17s", "WRONG");
      else
        printf(" %11.3f %5.2f", 1e3 * best[v], best[0] / best[v]);
    }
    while (array_count)
      free(arrays[--array_count].host);
  }
  printf("\n%-10s", "geo. mean");
  for (int v = 0; v < version_count; ++v)
    printf(" %17.2f", exp(log_speed[v] / WORKLOAD_COUNT));
  puts(all_right ? "\nok" : "\nsome results are wrong");
  return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
