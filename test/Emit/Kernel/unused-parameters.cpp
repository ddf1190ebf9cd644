// RUN: %acc2cuda --emit=cuda %s | FileCheck %s

// CHECK: reshaped v2
// CHECK: count_{{[0-9]+}}_gpu(acc::reduction<int> trips_result,
int count(int n, int step) {
  int trips = 0;
#pragma acc parallel loop reduction(+ : trips)
  for (int i = 0; i < n; i += step)
    trips++;
  return trips;
}

struct Totals {
  long sum, limit;

  // CHECK: add_{{[0-9]+}}_gpu(acc::reduction<long> sum_result,
  // CHECK: add_{{[0-9]+}}_gpu(Totals *self, acc::reduction<long> sum_result,
  void add(int n) {
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += i;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += i % limit;
  }
};

// CHECK: member_{{[0-9]+}}_gpu(acc::reduction<long> sum_result,
void member(int n, Totals &all) {
  all.add(n);
#pragma acc parallel loop reduction(+ : all.sum)
  for (int i = 0; i < n; i++)
    all.sum += i;
}
