// RUN: %acc2cuda --emit=cuda %s | FileCheck %s
// RUN: %acc2cuda -gpu=emulate %s -o %t -lstdc++
// RUN: env ACC_DEVICE_TYPE=nvidia %t
// RUN: %if toolkit %{ %acc2cuda -gpu=nollvm --emit=ptx %s -o %t.ptx %}

#define TWICE (2 * WAYS)
constexpr int WAYS = 3;

// CHECK-LABEL: int routine(
// CHECK: #pragma unroll N{{$}}
// CHECK-NEXT: for (
// CHECK: #pragma unroll half{{$}}
// CHECK-NEXT: for (
// CHECK: #pragma unroll 2 * 3{{$}}
// CHECK-NEXT: while (
template <int N> int routine(int n) {
  constexpr int half = N / 2;
  int sum = 0;
#pragma unroll(N)
  for (int k = 0; k < n; k++)
    sum += k;
#pragma acc loop seq
#pragma unroll half
  for (int k = 0; k < n; k++)
    sum += k;
#pragma unroll TWICE
  while (n--)
    sum++;
  return sum;
}

// CHECK-LABEL: int member(
// CHECK: #pragma unroll Width + 1{{$}}
template <int Width> struct Row {
  static int member(int n) {
    int sum = 0;
#pragma unroll(Width + 1)
    for (int k = 0; k < n; k++)
      sum += k;
    return sum;
  }
};

// CHECK: constexpr int N = 4;
// CHECK-LABEL: kernel_{{[0-9]+}}_gpu_4(
// CHECK: #pragma unroll N{{$}}
// CHECK: #pragma unroll 5{{$}}
// CHECK: #pragma unroll 8{{$}}
template <int N> void kernel(int n, int *out) {
  enum { MORE = N + 1 };
#pragma acc parallel loop copyout(out[ : n])
  for (int i = 0; i < n; i++) {
    int sum = routine<2>(i) + routine<4>(i) + Row<2>::member(i);
#pragma unroll(N)
#pragma acc loop seq
    for (int k = 0; k < i; k++)
      sum++;
#pragma acc loop seq
#pragma unroll MORE
    for (int k = 0; k < i; k++)
      sum++;
#pragma unroll(2 * N)
    for (int k = 0; k < i; k++)
      sum++;
    out[i] = sum;
  }
}

int main() {
  int out[11];
  kernel<4>(11, out);
  return out[10] != 5 * 45 + 5 * 10;
}
