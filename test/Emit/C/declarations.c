// Only the declarations that kernels need come along, with their comments, in
// an order that works and under names that CUDA leaves free.
// RUN: %{emulated} && %t
// RUN: %{cuda} | FileCheck %s --implicit-check-not=unused
// RUN: %{nvcc}
#include <stdio.h>
#include <sys/time.h>

typedef double unused_real;
struct unused_record {
  int a;
};
static int unused_function(void) { return 1; }

// CHECK: // Three bytes, without padding.
// CHECK-NEXT: #pragma pack(push, 1)
#pragma pack(push, 1)
// Three bytes, without padding.
struct packed {
  char a;
  short b;
};
#pragma pack(pop)

// CHECK: acc::opaque<8, 8> log;
// CHECK-NEXT: acc::opaque<16, 16> precise;
// CHECK: static_assert(sizeof(struct settings) == 64
struct settings {
  FILE *log;
  long double precise;
  struct timeval start;
  struct packed small;
};
static struct {
  int gain;
} unnamed = {3};
typedef struct {
  int x, y;
} int2, *int2_pointer;
typedef int row[2], cell;

static const double y1 = 0.5, table[] = {1, 2, y1};
extern const int late[];
static int is_odd(unsigned);

// CHECK: // Mutual recursion needs a prototype.
// Mutual recursion needs a prototype.
static int is_even(unsigned n) { return n == 0 ? late[0] : is_odd(n - 1); }
static int is_odd(unsigned n) { return n == 0 ? 0 : is_even(n - 1); }
const int late[] = {1};

// CHECK: static __device__ int random_(int class_) {
static inline int random(class)
{
  register count = 2;
  static const char new[] = {4, 5};
  return new[class % count] + table[2] * 2;
}

static int twice(int x) { return 2 * x; }
static int apply(int (*function)(int), int x) { return function(x); }

static int first(int *out) {
  typedef short local;
  struct pair {
    local a, b;
  } both = {1, 2};
  enum { STEP = 2 };
#pragma acc serial copyout(out[0 : 1])
  out[0] = both.b * STEP + sizeof(local);
  return *out != 6;
}

int main(void) {
  typedef long local;
  struct pair {
    local a, b;
  } both = {3, 4};
  enum { STEP = 10 };
  struct settings s = {stdout, 1, {5, 6}, {7, 8}};
  int out[8];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 8; i++) {
    int2 v = {i, 1};
    int2_pointer p = &v;
    row r = {p->x, p->y};
    cell c = r[0] + r[1];
    out[i] = is_even(i) + random(i) + s.start.tv_usec + s.small.b + c +
             unnamed.gain + both.b * STEP + sizeof(local) + apply(twice, i);
  }
  for (int i = 0; i < 8; i++)
    if (out[i] != is_even(i) + random(i) + 66 + 3 * i)
      return printf("out[%d] = %d\n", i, out[i]);
  return first(out) + !unused_function();
}
