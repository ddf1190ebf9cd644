// With pooled memory, as on a GPU, the emulator itself sees none of these.
// RUN: %acc2cuda -gpu=emulate,boundscheck %s -o %t
// RUN: export ACC2CUDA_POOL=1
// RUN: %t 0 | grep -x ok
// RUN: not %t 1 2>&1 | FileCheck %s --check-prefix=END
// RUN: not %t 2 2>&1 | FileCheck %s --check-prefix=START
// RUN: not %t 3 2>&1 | FileCheck %s --check-prefix=NEIGHBOUR
// RUN: not %t 4 2>&1 | FileCheck %s --check-prefix=MATRIX
// RUN: not %t 5 2>&1 | FileCheck %s --check-prefix=ROW
// RUN: not %t 6 2>&1 | FileCheck %s --check-prefix=ROUTINE
// RUN: not %t 7 2>&1 | FileCheck %s --check-prefix=STAR
// RUN: not %t 8 2>&1 | FileCheck %s --check-prefix=ARROW
// RUN: not %t 9 2>&1 | FileCheck %s --check-prefix=FIRST
// RUN: %acc2cuda -gpu=boundscheck --emit=cuda %s | FileCheck %s --check-prefix=TEXT
// RUN: %if toolkit %{ %acc2cuda -gpu=boundscheck -c %s -o %t.o %}
// RUN: %if toolkit %{ %acc2cuda -gpu=boundscheck,nollvm -c %s -o %t.o %}

#include <stdio.h>
#include <stdlib.h>

#pragma acc routine seq
int get(const int *from, int k) {
  // ROUTINE: boundscheck.c:[[@LINE+1]]: error: index 8 of 'from' is outside its section from[0:8]
  return from[k];
}

int main(int argc, char **argv) {
  int fault = atoi(argv[1]);
  int *a = calloc(100, sizeof *a), *b = calloc(100, sizeof *b);
  int m[3][4] = {{0}}, r0[2] = {0}, r1[2] = {0}, *rows[2] = {r0, r1};
#pragma acc parallel loop copy(a[2:6], b[0:8], m, rows[0:2][0:2])
  for (int i = 2; i < 8; i++) {
    // END: boundscheck.c:[[@LINE+3]]: error: index 8 of 'a' is outside its section a[2:6], in kernel main_
    // START: index 1 of 'a' is outside its section a[2:6]
    // TEXT: acc::checked(&a[0], &a[0],
    a[i + (fault == 1) - (fault == 2)] = i;
    // NEIGHBOUR: boundscheck.c:[[@LINE+1]]: error: index {{-?[0-9]+}} of 'a' is outside
    a[fault == 3 ? b - a : i] += 1;
    // MATRIX: boundscheck.c:[[@LINE+1]]: error: index 13 of 'm' is outside its section m[0:12]
    int local[2] = {m[2 + (fault == 4)][1], 0};
    // ROW: boundscheck.c:[[@LINE+1]]: error: index 2 of 'rows[1]' is outside its section rows[1][0:2]
    local[1] = rows[1][1 + (fault == 5)];
    int *end = &b[8], *shifted = b - 20;
    a[i] += local[0] + local[1] + end[-1] + shifted[20] + get(b, i + (fault == 6));
  }

  struct pair { int x, y; } *p = calloc(4, sizeof *p), *part = p + 3;
#pragma acc serial copy(a[2:6], p[0:2], part->y)
  {
    // STAR: boundscheck.c:[[@LINE+1]]: error: index 8 of 'a' is outside its section a[2:6]
    *(a + 7 + (fault == 7)) += 1;
    // ARROW: boundscheck.c:[[@LINE+1]]: error: index 2 of 'p' is outside its section p[0:2]
    (p + 1 + (fault == 8))->y = 1;
    // FIRST: boundscheck.c:[[@LINE+1]]: error: index 0 of 'a' is outside its section a[2:6]
    p->x = fault == 9 ? *a : 0;
    int *end = &(p + 2)->x;
    part->y = part[0].y + *(end - 1);
  }
  puts(a[7] == 9 && part->y == 1 ? "ok" : "wrong");
}
