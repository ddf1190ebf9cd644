// A limit on registers is in the PTX, for the driver's JIT, and lets a block fit.
// RUN: %acc2cuda -gpu=maxregcount:100 --emit=ptx %s | FileCheck %s
// RUN: %acc2cuda -gpu=maxregcount:100,nollvm --emit=ptx %s | FileCheck %s
// RUN: %acc2cuda -gpu=maxregcount:100 %s -o %t && %simulate %t
// RUN: %acc2cuda -gpu=maxregcount:100,nollvm %s -o %t.nvcc && %simulate %t.nvcc

// A routine that is compiled apart has no more registers than its callers.
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: %acc2cuda -DAPART -keepgpu -c %s 2>&1 | count 0
// RUN: echo 'double bias;' > bias.c && echo '#pragma acc declare create(bias)' >> bias.c
// RUN: %acc2cuda -DAPART -gpu=nollvm,cc80 %s bias.c && %simulate ./a.out

// With no bound, ptxas takes more registers than this block has.
// RUN: %acc2cuda --emit=cuda %s | sed 's/__launch_bounds__(1024)//' > free.cu
// RUN: %acc2cuda -gpu=use:free.cu %s && %simulate not ./a.out 2>&1 | FileCheck %s --check-prefix=WIDE
// WIDE: error: cannot launch kernel main_{{[0-9]+}}_gpu with 1024 threads in a block: its registers allow

#ifdef APART
extern double bias;
#pragma acc declare create(bias)
#else
#define bias 0
#endif

enum { TERMS = 48, N = 2048 };
double in[N + TERMS], out[N];

#pragma acc routine seq
__attribute__((noinline)) double stir(const double *from, int rounds) {
  double v[TERMS], total = bias;
#pragma unroll
  for (int k = 0; k < TERMS; k++)
    v[k] = from[k];
  for (int r = 0; r < rounds; r++)
#pragma unroll
    for (int k = 0; k < TERMS; k++)
      v[k] += v[(k + 5) % TERMS];
#pragma unroll
  for (int k = 0; k < TERMS; k++)
    total += v[k];
  return total;
}

int main(int argc, char **argv) {
  for (int k = 0; k < N + TERMS; k++)
    in[k] = k % 9;
  // CHECK: .maxntid 1024
  // CHECK-NEXT: .maxnreg 64
#pragma acc parallel loop vector_length(1024) copyin(in) copy(out)
  for (int k = 0; k < N; k++)
    out[k] = stir(in + k, argc);
  // CHECK: .maxntid 128
  // CHECK-NEXT: .maxnreg 100
#pragma acc parallel loop copyin(in) copy(out)
  for (int k = 0; k < N; k++)
    out[k] += stir(in + k, argc);
  for (int k = 0; k < N; k++)
    if (out[k] != 2 * stir(in + k, argc))
      return 1;
}
