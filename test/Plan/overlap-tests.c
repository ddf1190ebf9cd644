// Many pointers are tested from one table, and a pointer that is not followed
// may be absent.
// RUN: %acc2cuda -w --emit=host %s | FileCheck %s
// RUN: %acc2cuda -w -gpu=emulate,racecheck %s -o %t
// RUN: env ACC_DEVICE_TYPE=nvidia NV_ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --check-prefix=LAUNCH
// RUN: %acc2cuda -w -acc=multicore %s -o %t && env ACC_NUM_CORES=4 %t

#define TEN(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9)
#define PARAMETER(k) , int *p##k
#define ADD(k) p##k[i] += 1;

// CHECK: {{^ *}}else
// CHECK-NEXT: ACC2CUDA_NO_CREATE | ACC2CUDA_INFERRED, "p0"
// CHECK-COUNT-10: {{^ *}}ACC2CUDA_RANGE(p
// CHECK-NEXT: acc2cuda_all_apart
static void add(int n TEN(PARAMETER)) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    TEN(ADD)
  }
}

// LAUNCH: add_{{[0-9]+}}_gpu{{[^_]}}
// LAUNCH: add_{{[0-9]+}}_gpu_overlap
int main(void) {
  static int a[1000];
#define APART(k) , a + 100 * k
  add(100 TEN(APART));
#define SHIFTED(k) , a + k
  add(100 TEN(SHIFTED));
  return a[50] != 11 || a[999] != 1;
}
