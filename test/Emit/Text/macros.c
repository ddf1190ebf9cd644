// Macros stay as written, with the definitions that they had at each use.
// RUN: %{emulated} -DSCALE=3 && %t
// RUN: %{cuda} -DSCALE=3 | FileCheck %s --implicit-check-not=UNUSED
// RUN: %{nvcc} -DSCALE=3
#include <stdio.h>

struct cell {
  int WIDTH, x;
};

// CHECK-DAG: #define SCALE 3
// CHECK-DAG: #define COUNT (WIDTH * 2) // cells in all
#define UNUSED 1
#define WIDTH 4
#define COUNT (WIDTH * 2) // cells in all
#define max(a, b) ((a) > (b) ? (a) : (b))
#define GLUE(a, b) a##b
#define NAME(word) #word
#define TRACE(...)
#define EACH(i) for (int i = 0; i < COUNT; i++)
#define PARALLEL(...) _Pragma(NAME(acc parallel loop __VA_ARGS__))
#define UNROLL 2
#define DEFINE_SHIFT(type)                                                     \
  static type shift_##type(type value) { return value + WIDTH; }
DEFINE_SHIFT(int)
static int offset = 5;
#define offset (offset + 1)
#define x 100

int main(void) {
  int out[COUNT], gain2 = 2;
  PARALLEL(copyout(out)) EACH(i) {
    // CHECK: // The larger of the two.
    // CHECK-NEXT: out[i] = max(i, WIDTH) * SCALE; /* scaled */
    // The larger of the two.
    out[i] = max(i, WIDTH) * SCALE; /* scaled */
    TRACE("i = %d", i);
#ifdef UNUSED
    out[i] += GLUE(gain, 2) + sizeof NAME(class) + shift_int(offset) + x;
#else
    // UNUSED branch
    out[i] = 0;
#endif
#undef WIDTH
#define WIDTH 1
    // CHECK: #pragma unroll 2
    // CHECK-NEXT: #undef WIDTH
    // CHECK-NEXT: #define WIDTH 1
    // CHECK-NEXT: for (int k = 0; k < COUNT; k++)
#pragma unroll UNROLL
    for (int k = 0; k < COUNT; k++)
      out[i] += sizeof(struct cell) + __LINE__;
  }
  const int line = __LINE__ - 2;
  for (int i = 0; i < 8; i++)
    if (out[i] != max(i, 4) * 3 + 118 + 2 * (8 + line))
      return printf("out[%d] = %d\n", i, out[i]);
  return 0;
}
