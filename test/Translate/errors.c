// RUN: split-file --leading-lines %s %t
// RUN: not %acc2cuda -c %t/plan.c -o %t/o 2>&1 | FileCheck %t/plan.c
// RUN: not %acc2cuda -c %t/levels.c -o %t/o 2>&1 | FileCheck %t/levels.c
// RUN: not %acc2cuda -c %t/host.c -o %t/o 2>&1 | FileCheck %t/host.c

//--- plan.c
struct flags { int on : 1; };
void f(int n, int *a, int *work, struct flags *s) {
#pragma acc parallel loop
  // CHECK: plan.c:[[#@LINE+1]]:{{.*}} error: this loop cannot run in parallel, because its body changes 'i'
  for (int i = 0; i < n; i++)
    a[i++] = 0;

#pragma acc parallel loop default(none) copy(a[0:n])
  // CHECK: plan.c:[[#@LINE+1]]:{{.*}} error: 'n' needs a data clause, because of 'default(none)'
  for (int i = 0; i < n; i++)
    a[i] = 0;

#pragma acc parallel loop gang
  for (int i = 0; i < n; i++)
    // CHECK: plan.c:[[#@LINE+1]]:{{.*}} error: the size of the private 'work' must be known before
#pragma acc loop vector private(work[0:i])
    for (int j = 0; j < i; j++)
      work[j] = 0;

#pragma acc serial
  {
    // CHECK: plan.c:[[#@LINE+1]]:{{.*}} error: this directive cannot run on a GPU
#pragma acc update self(a[0:n])
#pragma acc atomic write
    // CHECK: plan.c:[[#@LINE+1]]:{{.*}} error: a GPU cannot access a bit-field atomically
    s->on = 0;
  }
}

//--- host.c
extern double unsized[];
void g(void) {
  // CHECK: host.c:[[#@LINE+1]]:{{.*}} error: {{.*}}unsized
#pragma acc enter data copyin(unsized)
}

//--- levels.c
#pragma acc routine vector
void clear(int *row);
// CHECK: levels.c:[[#@LINE+1]]:{{.*}} error: {{.*}}routine
static void helper(int *row) { clear(row); }
void h(int a[8][8]) {
#pragma acc parallel loop
  for (int i = 0; i < 8; i++)
    helper(a[i]);
}
