// Atomic updates compute what C does, on every scalar, in every memory.
// RUN: %{emulate} -gpu=racecheck
// RUN: %t 1 1 meanings
// RUN: %t 3 32 start contend check
// RUN: %if toolkit %{ %{for-gpus} %}
// RUN: %if toolkit %{ %{simulate-both} 1 1 meanings %}
// RUN: %if toolkit %{ %{simulate-both} 3 32 start contend check %}
#include <acc2cuda/device.cuh>
#define KERNEL extern "C" __global__ void

template <class T> struct Complex {
  __device__ Complex operator+(Complex z) const { return {re + z.re, im + z.im}; }
  __device__ bool operator==(Complex z) const { return re == z.re && im == z.im; }
  T re, im;
};

template <class Op, class T, class V>
__device__ void expect(void *device, T before, V v, T after) {
  __shared__ T shared;
  T local;
  T *places[] = {(T *)device, &shared, &local};
  for (T *x : places) {
    acc::atomic_write(*x, before);
    assert(acc::atomic_fetch<Op>(*x, v) == before);
    assert(acc::atomic_exchange(*x, before) == after);
    assert(acc::atomic_update<Op>(*x, v) == after);
    assert(acc::atomic_read(*x) == after);
  }
}

// An iteration stores its copy of a variable only if it changed the bits.
__device__ void write_back(double &x) {
  x = NAN;
  {
    acc::write_back<double> idle(x);
    x = 0;
  }
  assert(x == 0);
  {
    acc::write_back<double> busy(x);
    busy.value = -0.0;
  }
  assert(signbit(x));
}

KERNEL meanings(char *device) {
  write_back(*(double *)device);
  using namespace acc;
  expect<add>(device + 4095, (unsigned char)250, 10, (unsigned char)4);
  expect<shift_right>(device + 4094, short(-8), 1, short(-4));
  expect<add>(device, false, 2, true);
  expect<add>(device, 5, -0.5, 4);
  expect<subtract>(device, 1L, 3U, -2L);
  expect<bit_and>(device, -1L, 6U, 6L);
  expect<bit_xor>(device, 6U, 3, 5U);
  expect<divide>(device, -8, 2U, int(-8 / 2U));
  expect<reversed<subtract>>(device, 3, 10, 7);
  expect<reversed<shift_left>>(device, 3, 1, 8);
  expect<subtract>(device, 1.0, 2U, -1.0);
  expect<multiply>(device, 1.5f, 3, 4.5f);
  // Rounding the operand to float first would lose its last bit, and the tie.
  expect<add>(device, 1.0f, 0x1p-24 + 0x1p-50, 1 + 0x1p-23f);
  expect<add>(device, device, 2, device + 2);
  const Complex<float> f{1, 2};
  expect<add>(device, f, f, f + f);
  expect<add>(device + 4, f, f, f + f);
  const Complex<double> d{1, 2};
  expect<add>(device, d, d, d + d);
}

struct Counters {
  char bytes[2];
  float real;
  Complex<double> z;
};
KERNEL start(Counters &c) {
  if (blockIdx.x + threadIdx.x == 0)
    c = {};
}
KERNEL contend(Counters &c) {
  acc::atomic_update<acc::add>(c.bytes[threadIdx.x % 2], 1);
  acc::atomic_update<acc::add>(c.real, 0.5);
  acc::atomic_update<acc::add>(c.z, Complex<double>{1, 2});
}
KERNEL check(Counters &c) {
  assert(c.bytes[0] == 48 && c.bytes[1] == 48 && c.real == 48);
  assert(c.z.re == 96 && c.z.im == 192);
}
