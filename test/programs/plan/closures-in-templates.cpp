// Lambdas from different instantiations print alike but get their own kernels,
// and what they capture reaches the device.
#include "check.h"

constexpr int N = 1201;

template <typename Body> void forall(int n, Body body) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    body(i);
}

template <typename T> void run(T step) {
  T *data = new T[N];
  int seen = 0;
#pragma acc data copyout(data[0 : N])
  {
    forall(N, [=](int i) { data[i] = i * step; });
    forall(N, [&](int i) {
      data[i] += step / 2;
      if (i == 7)
        seen = 1;
    });
  }
  EXPECT(data[N - 1], (N - 1) * step + step / 2);
  EXPECT(seen, 1);
  delete[] data;
}

struct Counter {
  long total = 3;
  void add(int n) {
#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < n; i++)
      total += i;
  }
};

int main() {
  run(3);
  run(0.5);
  Counter counter;
  counter.add(N);
  EXPECT(counter.total, 3 + N * (N - 1) / 2);
  puts("ok");
}

// RUN: %acc2cuda -gpu=emulate -fno-rtti -O2 -fPIC %s -o %t -lstdc++
// RUN: env ACC_DEVICE_TYPE=nvidia %t | grep -x ok
