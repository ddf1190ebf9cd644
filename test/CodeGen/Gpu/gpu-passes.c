// REQUIRES: toolkit
// RUN: %acc2cuda -gpu=cc90 --emit=ptx %s | FileCheck %s

typedef struct __attribute__((aligned(16))) {
  float x, y, z, mass;
} body;

// A thread's own body is loaded once, and each tile in one piece.
// CHECK-LABEL: .entry tiles_
// CHECK: ld.global.nc.b32
// CHECK: $L__BB0_
// CHECK: ld.global.nc.v{{2.b64|4.b32}}
// CHECK: bar.sync
// CHECK-NOT: ld.global
// CHECK: ret;
void tiles(int n, float *restrict out, const body *restrict bodies) {
#pragma acc parallel loop gang present(out, bodies)
  for (int own = 0; own < n; own += 128) {
    body tile[128];
#pragma nounroll
    for (int first = 0; first < n; first += 128) {
#pragma acc loop vector
      for (int i = 0; i < 128; i++)
        tile[i] = bodies[first + i];
#pragma acc loop vector
      for (int i = 0; i < 128; i++)
        out[own + i] =  tile[127 - i].mass * bodies[own + i].x;
    }
  }
}

// A short loop is unrolled, though it holds an atomic.
// CHECK-LABEL: .entry counts_
// CHECK-NOT: isspacep
// CHECK-COUNT-5: {{atom|red}}.{{.*}}add
void counts(int n, const int *start, int *restrict bins, const int *restrict bin) {
#pragma acc parallel loop gang present(start, bins, bin)
  for (int g = 0; g < n; g++) {
#pragma acc loop vector
    for (int i = start[g]; i < start[g + 1]; i++) {
#pragma acc atomic
      bins[bin[i]]++;
    }
  }
}
