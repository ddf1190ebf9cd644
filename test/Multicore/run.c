// RUN: %acc2cuda -acc=multicore -O2 %s -o %t
// RUN: env ACC_NUM_CORES=3 %t 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=acc2cuda
// RUN: %acc2cuda -acc=gpu,multicore -gpu=emulate %s -o %t
// RUN: env ACC_NUM_CORES=3 ACC_DEVICE_TYPE=multicore %t | FileCheck %s --match-full-lines

#include <math.h>
#include <stdio.h>

enum { N = 3000 };
int a[N + 1];

#pragma acc routine seq
int noThread(void) { return 0; }
int omp_get_thread_num(void);
#pragma acc routine(omp_get_thread_num) seq bind(noThread)

void threads(int wanted) {
  int seen = 0;
#pragma acc parallel loop reduction(| : seen) if (wanted)
  for (int i = 0; i < N; i++)
    seen |= 1 << omp_get_thread_num();
  printf("threads %d\n", seen);
}

void shift(int *to, int *from) {
#pragma acc kernels
  for (int i = 0; i < N; i++)
    to[i] = from[i] + 1;
}

void headers(int step) {
  long sum = 0;
  int i, j;
#pragma acc parallel loop reduction(+ : sum)
  for (i = 0, j = 100; i + 1 < 50; i += step, j--)
    sum += i * j;
#pragma acc parallel loop reduction(+ : sum)
  for (int *p = a + 9; p >= a; p = p - 3)
    sum += p - a;
  printf("headers %ld\n", sum);
}

void lastValues(void) {
  int i, last = -1;
#pragma acc kernels
  for (i = 0; i < N; i += 7) {
    last = 2 * i;
    a[i] = last;
  }
  printf("last %d %d\n", i, last);
}

void privates(int *scratch, int length) {
  int fixed[4], wrong = 0;
#pragma acc parallel private(fixed)
#pragma acc loop gang private(scratch[0:length]) reduction(+ : wrong)
  for (int i = 0; i < 100 * N; i++) {
    for (int k = 0; k < 4; k++)
      ((volatile int *)scratch)[k] = ((volatile int *)fixed)[k] = i;
    for (int k = 0; k < 4; k++)
      wrong += ((volatile int *)scratch)[k] + ((volatile int *)fixed)[k] != 2 * i;
  }
  printf("privates %d\n", wrong);
}

void reductions(void) {
  int bins[3] = {0}, count = 0;
  double most = -INFINITY;
#pragma acc parallel loop reduction(+ : bins) reduction(max : most) copy(count)
  for (int i = 0; i < 100 * N; i++) {
    bins[i % 3]++;
    most = fmax(most, -INFINITY);
#pragma acc atomic
    count++;
  }
  printf("reductions %d %d %g\n", bins[2], count, most);
}

int main(void) {
  threads(1); // CHECK: threads 7
  threads(0); // CHECK: threads 1
  shift(a + 1, a);
  printf("overlap %d\n", a[N]); // CHECK: overlap 3000
  headers(7);                   // CHECK: headers 14081
  lastValues();                 // CHECK: last 3003 5992
  privates(a, 4);               // CHECK: privates 0
  reductions();                 // CHECK: reductions 100000 300000 -inf
}
