// A gang's object is constructed and destroyed once.
// RUN: %{cuda} | FileCheck %s
// RUN: %{nvcc}

struct Tally {
  int *count;
  explicit Tally(int *to) : count(to) {}
  ~Tally() { ++*count; }
};
// CHECK: explicit Tally(int *to)
// CHECK: ~Tally()

struct Cell {
  int value = 3;
};

struct View {
  const int *data;
  explicit View(const int *first) : data(first) {}
  int operator[](int i) const { return data[i]; }
};

// CHECK-LABEL: shared_{{[0-9]+}}_gpu
// CHECK: __shared__ acc::room<Cell[64]> cells_copy;
// CHECK-NEXT: cells)[64] = cells_copy.object();
// CHECK: __shared__ acc::room<Tally> tally_copy;
// CHECK-NEXT: Tally &tally = tally_copy.object();
// CHECK-NEXT: if (threadIdx.x == 0)
// CHECK-NEXT: ::new (acc::at(tally)) Tally(count + g);
// CHECK-NEXT: acc::destroyer<acc::block, Tally> tally_end(tally);
// CHECK-NEXT: __syncthreads();
void shared(int *count) {
  Cell cells[64];
#pragma acc parallel loop gang present(count) private(cells)
  for (int g = 0; g < 8; g++) {
    Tally tally(count + g);
#pragma acc loop vector
    for (int i = 0; i < 64; i++)
      cells[i].value += *tally.count;
  }
}

// What nothing changes stays in each thread's registers.
// CHECK-LABEL: own_{{[0-9]+}}_gpu
// CHECK-NOT: __shared__
// CHECK: View view(in + 64 * g);
// CHECK-NEXT: auto put = [&](int i) { out[64 * g + i] = view[i]; };
// CHECK-NOT: __shared__
// CHECK: put(i);
void own(const int *in, int *out) {
#pragma acc parallel loop gang present(in, out)
  for (int g = 0; g < 8; g++) {
    View view(in + 64 * g);
    auto put = [&](int i) { out[64 * g + i] = view[i]; };
#pragma acc loop vector
    for (int i = 0; i < 64; i++)
      put(i);
  }
}

// CHECK-LABEL: nameless_{{[0-9]+}}_gpu
// CHECK: auto make_next = [&] {
// CHECK: __shared__ acc::room<decltype(make_next())> next_copy;
// CHECK: ::new (acc::at(next)) auto(make_next());
void nameless(int *out) {
#pragma acc parallel loop gang present(out)
  for (int g = 0; g < 8; g++) {
    auto next = [k = g]() mutable { return ++k; };
    const int first = next();
#pragma acc loop vector
    for (int i = 0; i < 64; i++)
      out[64 * g + i] = first;
  }
}

// RUN: %acc2cuda -Minfo=perf -gpu=emulate -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=REMARK
// CHECK: // A gang is one thread, because on line [[#@LINE+7]] the threads cannot share 'k'.
// CHECK-NEXT: __launch_bounds__(1)
static void twice(int &k) { k *= 2; }
void confined(int *out, int left) {
#pragma acc parallel loop gang present(out)
  for (int g = 0; g < 8; g++)
    // REMARK: [[#@LINE+1]], Each gang has only one thread, because the threads cannot share 'k'
    while (int k = out[g]--) {
      twice(k);
#pragma acc loop vector
      for (int i = 1; i < 64; i++)
        out[64 * g + i] += k;
    }
}
