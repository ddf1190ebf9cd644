// RUN: %acc2cuda -Minfo=perf -gpu=emulate -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=coalesced --implicit-check-not=transfers

enum { N = 64 };
float grid[N][N];

void columns(int n, float *restrict flat) {
#pragma acc parallel loop gang vector present(flat)
  for (int i = 0; i < N; ++i) {
    // CHECK: [[@LINE+1]], grid[i][3] is not coalesced: neighbouring threads differ in i
    grid[i][3] = 0;
    // CHECK: [[@LINE+1]], flat[i * n + 1] is not coalesced
    flat[i * n + 1] = 0;
  }
}

void rows(int n, float *restrict flat) {
#pragma acc parallel loop collapse(2) present(flat)
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j)
      flat[i * n + j] = grid[i][j] + grid[i][N - 1 - j];
}

void steps(float *a) {
  for (int step = 0; step < 10; ++step) {
    // CHECK: [[@LINE+1]], Each iteration of the host loop on line [[@LINE-1]] transfers a, grid
#pragma acc parallel loop copy(a[0:N])
    for (int j = 0; j < N; ++j)
      a[j] += grid[0][j];
  }
#pragma acc data copy(a[0:N], grid)
  for (int step = 0; step < 10; ++step) {
#pragma acc parallel loop copy(a[0:N])
    for (int j = 0; j < N; ++j)
      a[j] += grid[0][j];
  }
}

struct body {
  double x, y, z, mass;
};

void members(struct body *restrict bodies) {
#pragma acc parallel loop present(bodies)
  for (int i = 0; i < N; ++i)
    // CHECK: [[@LINE+1]], bodies[i] is not coalesced: {{.*}}; keep each member in an array of its own
    bodies[i].x += bodies[i].mass;
}
