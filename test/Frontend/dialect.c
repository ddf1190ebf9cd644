// The forms of docs/dialect.md that the programs in test/programs do not use.
// RUN: %acc2cuda -gpu=emulate -Minfo %s -o %t 2>&1 | FileCheck %s --check-prefix=INFO
// RUN: %t | FileCheck %s
// RUN: %acc2cuda -acc=strict -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: not %acc2cuda -acc=verystrict -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=REFUSE
#include <openacc.h>
#include <stdio.h>

enum { N = 40, M = 50 };
struct holder {
  int *p;
};

static void fill(int A[N][M], int size) {
  // STRICT: dialect.c:[[@LINE+2]]:{{.*}} warning: a tile size that is not constant is not standard OpenACC
  // REFUSE: error: {{.*}} is not standard OpenACC
#pragma acc parallel loop tile(size, 4) copyout(A)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      A[i][j] = i * j;
}

int main(void) {
  static int m[N][M], row[M];
  int scratch[2], total = 0;
  fill(m, 8);

  // INFO: Reading [n] as [0:n] in m[N][M]
#pragma acc kernels copyin(m[N][M]) reduction(+ : total) private(scratch)
#pragma unroll 2
#pragma acc loop independent device_type(radeon) seq device_type(nvidia) gang
  for (int i = 0; i < N; i++) {
#pragma acc cache(m)
    total += m[i][M - 1];
  }
  // CHECK: 38220
  printf("%d\n", total);

  struct holder h = {row};
  int same = 0;
  void *expected = acc_create(row, sizeof row);
#pragma acc data
#pragma acc host_data use_device(h.p)
  same = h.p == expected;
  // CHECK-NEXT: 1 1
  printf("%d %d\n", same, h.p == row);
}
