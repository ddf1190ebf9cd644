// An object that may be absent is loaded only where the program reads it.
// REQUIRES: toolkit
// RUN: %acc2cuda -gpu=cc90 --emit=llvm %s | FileCheck %s --check-prefix=IR
// RUN: %acc2cuda -gpu=cc90 --emit=ptx %s | FileCheck %s

// IR-NOT: dereferenceable

struct Options {
  double weight;
  __attribute__((noinline)) double pick(bool wanted) const {
    return wanted ? weight : 1.0;
  }
};

// CHECK-LABEL: .entry {{.*}}direct_
// CHECK-NOT: selp.f64
// CHECK: ret;
void direct(double *totals, const Options &options, bool weighted, int n) {
#pragma acc parallel loop present(totals) no_create(options)
  for (int i = 0; i < 64; i++) {
    double total = 0;
    for (int j = 0; j < n; j++)
      total += weighted ? options.weight : 1.0;
    totals[i] = total + options.pick(weighted);
  }
}
