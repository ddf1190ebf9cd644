// With these flags a block of 1,024 threads needs more registers than a multiprocessor has.
// RUN: %acc2cuda -gpu=cc90,maxregcount:128 %s -o %t && %simulate %t | grep -x ok
// RUN: %acc2cuda -gpu=cc90,maxregcount:128,nollvm %s -o %t && %simulate %t | grep -x ok
#include <stdio.h>
#include <stdlib.h>

enum { TERMS = 48 };

int main(void) {
  int n = 4096;
  double *in = malloc(sizeof *in * n * TERMS), *out = calloc(n, sizeof *out);
  for (int i = 0; i < n * TERMS; i++)
    in[i] = 1;
#pragma acc parallel loop gang vector vector_length(1024) copyin(in[0:n * TERMS]) copy(out[0:n])
  for (int i = 0; i < n; i++) {
    double terms[TERMS], sum = 0;
    for (int k = 0; k < TERMS; k++)
      terms[k] = in[k * n + i];
    for (int round = 0; round < n / 1024; round++) {
#pragma unroll
      for (int k = 0; k < TERMS; k++)
        terms[k] *= terms[(k + 7) % TERMS];
    }
    for (int k = 0; k < TERMS; k++)
      sum += terms[k];
    out[i] = sum;
  }
  for (int i = 0; i < n; i++)
    if (out[i] != TERMS)
      return puts("differs"), 1;
  puts("ok");
}
