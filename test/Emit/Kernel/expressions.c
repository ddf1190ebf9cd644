// Side effects and parallel calls inside the expressions of a gang's code.
// RUN: %{cuda} | FileCheck %s
// RUN: %{nvcc}

#pragma acc routine vector
int add(int *row, int amount);

// CHECK-LABEL: header_{{[0-9]+}}_gpu
// CHECK: for (int k = acc::once<acc::block>([&] { return next[g]++; }); k < 3;
// CHECK-NEXT: acc::once<acc::block>([&] { k++, steps[g]++; }, k))
void header(int *next, int *steps, int *out) {
#pragma acc parallel loop gang present(next, steps, out)
  for (int g = 0; g < 8; g++)
    for (int k = next[g]++; k < 3; k++, steps[g]++)
#pragma acc loop vector
      for (int i = 0; i < 64; i++)
        out[64 * g + i] += k;
}

// CHECK-LABEL: calls_{{[0-9]+}}_gpu
// CHECK: add(rows[g], acc::synced<acc::block>(rows[g][0]));
// CHECK: while (acc::fenced<acc::block>([&] { return add(rows[g], 1); }) < 99)
// CHECK: auto &&add_result = add(rows[g], 2);
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: if (threadIdx.x == 0)
// CHECK-NEXT: sums[g] = add_result;
void calls(int (*rows)[64], int *sums) {
#pragma acc parallel loop gang present(rows, sums)
  for (int g = 0; g < 8; g++) {
    add(rows[g], rows[g][0]);
    while (add(rows[g], 1) < 99)
      sums[g]++;
    sums[g] = add(rows[g], 2);
  }
}

// CHECK-LABEL: literal_{{[0-9]+}}_gpu
// CHECK: __shared__ int team_literal[64];
// CHECK: acc::initialize(team_literal, {1})
void literal(void) {
#pragma acc parallel loop gang
  for (int g = 0; g < 8; g++)
    add((int[64]){1}, g);
}

// A block that one thread runs keeps its own variables.
// CHECK-LABEL: block_{{[0-9]+}}_gpu
// CHECK-NOT: __shared__
// CHECK: if (threadIdx.x == 0) {
// CHECK-NEXT: if (g) {
// CHECK-NEXT: int part = g;
static void halve(int *k) { *k /= 2; }
void block(int (*rows)[64]) {
#pragma acc parallel loop gang present(rows)
  for (int g = 0; g < 8; g++) {
    if (g) {
      int part = g;
      halve(&part);
      rows[g][0] = part;
    }
    add(rows[g], 1);
  }
}
