// RUN: %acc2cuda --emit=cuda %s | FileCheck %s

// CHECK: block(128) reshaped v2
// CHECK-NEXT: // Widened: a thread moves 2 elements of a and b in one access
// CHECK: const acc::striped_packs<2, 2, 128> i_packs(i_strip, &a[i], &b[i]);
// CHECK-NEXT: if (i_packs.fit()) {
// CHECK: a_pack[i_own] += s * b_pack[i_own];
// CHECK: i_packs.store(&a[i], a_pack);
// CHECK-NEXT: continue;
// CHECK: const long i = i_strip[i_at];
// CHECK-NEXT: a[i] += s * b[i];
// CHECK: Launch: grid(i/x) block(128){{$}}
// CHECK: long_index_{{[0-9]+}}_gpu_small(
void long_index(long n, double s, double *a, const double *b) {
#pragma acc parallel loop present(a, b)
  for (long i = 0; i < n; i++)
    a[i] += s * b[i];
}

// CHECK-NOT: ) reshaped
void left_alone(int n, float *a, const float *b) {
#pragma acc parallel loop present(a, b)
  for (int i = 0; i < n; i++)
    a[i] += b[i];
#pragma acc parallel loop present(a, b)
  for (long i = 0; i < 60000; i++)
    a[i] += b[i];
#pragma acc parallel loop present(a, b)
  for (long i = 0; i < n; i++)
    a[i] = b[i] + b[i + 1];
}
