// A body without braces keeps its line and its comment when its loop loses the
// `for`.
// RUN: %acc2cuda --emit=cuda %s | FileCheck %s --check-prefix=TEXT
// RUN: %acc2cuda --emit=listing %s | FileCheck %s
// REQUIRES: toolkit

void turn(float (*to)[32], const float (*from)[32]) {
#pragma acc parallel loop gang vector_length(32) present(to, from)
  for (int j = 0; j < 32; j++)
#pragma acc loop vector
    for (int i = 0; i < 32; i++)
      // Turned.
      to[i][j] = from[j][i];
}
// TEXT: {
// TEXT: const int i = threadIdx.x;
// TEXT-NEXT: // Turned.
// TEXT-NEXT: to[i][j] = from[j][i];

// CHECK: to[i][j] = from[j][i];
// CHECK: st.global
