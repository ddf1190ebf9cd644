#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// <math.h> would take longer to parse in C++ than several cases.
#ifdef __cplusplus
extern "C" double fmin(double, double) noexcept;
extern "C" double fmax(double, double) noexcept;
#define NAN __builtin_nanf("")
#else
#include <math.h>
#endif

enum { FEW = 3, ROW = 40, POOL = 600 };
struct pair {
  unsigned x, y;
};
struct line {
  unsigned row[ROW], tag;
};
struct link {
  unsigned *to;
};
union word {
  unsigned whole;
  unsigned char bytes[4];
};

static unsigned pool[POOL];
static const unsigned *watched;
static unsigned long long checksum;

static inline unsigned mix(unsigned a, unsigned b) {
  return (a ^ b >> 3) * 31 + b;
}
static inline unsigned *unconst(const unsigned *p) { return (unsigned *)p; }
static inline unsigned bump(unsigned *p) { return (*p)++; }
static inline unsigned bump_const(const unsigned *p) {
  return *unconst(p) += 2;
}
static inline unsigned half(double *p) { return (unsigned)(*p /= 2); }
static inline void put(unsigned *to, unsigned value) { *to = value; }
static inline void aim(const unsigned **p, const unsigned *at) { *p = at; }
static inline void release(unsigned **p) { **p += 9; }
static inline void watch(const unsigned *p) { watched = p; }
static inline struct pair make_pair(unsigned x) {
  struct pair made = {x, x + 1};
  return made;
}
static inline void ramp(unsigned *row, unsigned first) {
  for (int k = 0; k < ROW; k++)
    row[k] = first + k;
}
static inline unsigned total(const unsigned *row) {
  unsigned sum = 0;
  for (int k = 0; k < ROW; k++)
    sum = sum * 3 + row[k];
  return sum;
}

static void keep(unsigned long long value) {
  checksum = checksum * 1000003 + value;
}

static void keep_later(const unsigned **p) { keep(**p); }

static void reset(void) {
  checksum = 0;
  for (unsigned k = 0; k < POOL; k++)
    pool[k] = k * 2654435761u >> 7;
}

static void report(int number) {
  for (int k = 0; k < POOL; k++)
    keep(pool[k]);
  printf("%d %llx\n", number, checksum);
  fflush(stdout);
}
