// Initialisers and jumps that C allows and C++ refuses.
// RUN: %{emulated} && %t
// RUN: %{cuda} | FileCheck %s
// RUN: %{nvcc}
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define N 40
typedef struct {
  float x, y; // a position
  int tag[3];
} point;
struct shape {
  enum kind { ROUND, SQUARE = 5 } kind;
  struct corner {
    short a, b;
  } corner;
  union {
    int whole;
    float part;
  };
  unsigned low : 3, : 2, high : 4;
};
typedef struct node *node;
struct node {
  node next;
  int value;
};
static const unsigned char decode[128] = {['a' ... 'c'] = 7, ['A'] = 1};

static int sum(const int *values, int n) {
  int total = 0;
  while (n--)
    total += values[n];
  return total;
}
static float norm1(const point *p) { return p->x + p->y; }

static int body(int i) {
  // CHECK: point p = {.x = float(i), .y = float(i * 0.5), .tag = {0, 0, 4}};
  point p = {.tag[2] = 4, .y = i * 0.5, .x = i};
  // CHECK: unsigned char bytes[] = {(unsigned char)i, 200, (unsigned char)-1};
  unsigned char bytes[] = {i, 200, -1};
  struct shape s = {SQUARE, {i, 2}, .part = 1.5f, .high = 9};
  struct corner c = s.corner;
  enum kind k = s.kind - 5;
  struct node last = {NULL, 3}, first = {&last, 2};
  node at = &first;
  char word[3] = "abc";
  bool flag = false;
  flag++;
  int total = 0;
  p = (point){p.x + 1, p.y};
  const int *list = (int[]){i, 2, 3};
  total += sum(list, 3) + norm1(&(point){.y = 2}) + at->next->value;
  if (i % 2)
    goto done;
  int extra = 100, pair[2] = {1, i};
  total += extra + pair[1];
done:
  switch (i % 3) {
  case 0:;
    int twice = 2 * i;
    total += twice;
    break;
  default:
    total++;
  }
  return total + p.x + p.y + p.tag[2] + bytes[0] + bytes[2] + c.a + k + s.high +
         2 * s.part + word[2] + flag + decode['b'] + decode['A'] +
         _Generic(p.x, float: 1, default: 2) + strlen("four");
}

int main(void) {
  int out[N];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < N; i++) {
    double wide[2] = {[1] = i};
    enum { ONE = 1 } one = ONE;
    out[i] = body(i) + sum((int[]){wide[1], one}, 2);
  }
  for (int i = 0; i < N; i++)
    if (out[i] != body(i) + i + 1)
      return printf("out[%d] = %d, expected %d\n", i, out[i], body(i) + i + 1);
  return 0;
}
