// RUN: %{cuda} -std=gnu89 -Wno-return-mismatch | FileCheck %s
// RUN: %{emulated} -std=gnu89 -Wno-return-mismatch && %t
// RUN: %{nvcc} -std=gnu89 -Wno-return-mismatch

struct pair {
  int low, high;
};

// CHECK-LABEL: int store(
// CHECK: cells[i] = i;
// CHECK-NEXT: return {};
static int store(int *cells, int i) { cells[i] = i; }

// CHECK-LABEL: early(
// CHECK: if (i % 2)
// CHECK-NEXT: return {};
// CHECK: cells[i] += 100;
// CHECK-NEXT: return {};
static struct pair early(int *cells, int i) {
  if (i % 2)
    return;
  cells[i] += 100;
}

// CHECK-LABEL: void valued(
// CHECK: return void(cells[i] += 1000);
static void valued(int *cells, int i) { return cells[i] += 1000; }

// CHECK-LABEL: int some_cases(
// CHECK: return {};
static int some_cases(int i) {
  switch (i) {
  case 0:
    return 1;
  }
}

// CHECK-LABEL: int every_path(
// CHECK-NOT: return {};
// CHECK: __global__
static int every_path(int i) {
  if (i > 3)
    return 0;
  else
    for (;;)
      if (++i > 3)
        return 0;
}

int main(void) {
  int cells[64], i;
#pragma acc parallel loop copyout(cells)
  for (i = 0; i < 64; i++) {
    store(cells, i);
    early(cells, i);
    some_cases(i);
    valued(cells, i + every_path(i));
  }
  return !(cells[4] == 1104 && cells[5] == 1005);
}
