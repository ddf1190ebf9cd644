// A reduction on a section leaves the array's name to its other elements.
// RUN: %acc2cuda -w --emit=cuda %s | FileCheck %s

// CHECK-LABEL: plain_{{[0-9]+}}_gpu
// CHECK: {{^ *}}sums[bin[i]] += 1;
void plain(int n, int *sums, const int *bin) {
#pragma acc parallel loop present(bin) reduction(+:sums[0:8])
  for (int i = 0; i < n; i++)
    sums[bin[i]] += 1;
}

// CHECK-LABEL: beside_{{[0-9]+}}_gpu
// CHECK: a_section[1] += a[0] + acc::either(a_section, a, 1, 1)[k];
void beside(int n, int *a, int k) {
#pragma acc parallel loop present(a[0:4]) reduction(+:a[1:1])
  for (int i = 0; i < n; i++)
    a[1] += a[0] + a[k];
}
