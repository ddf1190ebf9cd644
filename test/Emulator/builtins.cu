// CUDA's vocabulary and the C library mean the same on all three routes.
// RUN: %{emulate}
// RUN: %t 2 64 warps math
// RUN: %t 1 1 print | FileCheck %s --match-full-lines --strict-whitespace
// RUN: %if toolkit %{ %{for-gpus} %}
// RUN: %if toolkit %{ %{simulate-both} 2 64 warps math %}
// RUN: %if toolkit %{ %{simulate-both} 1 1 print | FileCheck %s --match-full-lines --strict-whitespace %}
#include <acc2cuda/device.cuh>
#define KERNEL extern "C" __global__ void

KERNEL warps() {
  const int lane = threadIdx.x % 32;
  assert(__shfl_sync(~0U, lane, 3, 8) == lane / 8 * 8 + 3);
  assert(__shfl_up_sync(~0U, lane, 2, 16) == (lane % 16 < 2 ? lane : lane - 2));
  assert(__shfl_down_sync(~0U, lane + 0.1, 5) ==
         (lane > 26 ? lane : lane + 5) + 0.1);
  assert(__shfl_xor_sync(~0U, 1LL << lane << 30, 1) == 1LL << (lane ^ 1) << 30);
  assert(__ballot_sync(~0U, lane < 4) == 15);
  assert(__any_sync(~0U, lane == 9) && !__all_sync(~0U, lane != 9));
  const unsigned half = lane < 16 ? 0xffff : 0xffff0000;
  assert(__popc(__ballot_sync(half, 1)) == 16);
  assert(__syncthreads_count(lane < 5) == 10);
  assert(__syncthreads_and(1) && !__syncthreads_and(lane));
  assert(dim3(blockDim).x == 64 && warpSize == 32);
}

__device__ double twice(double x) { return 2 * x; }

KERNEL math(double *device) {
  const int four = blockDim.x / 16;
  const float half = 2.0f / four;
  static_assert(sizeof sqrt(half) == 4 && sizeof sqrt(four) == 8);
  static_assert(sizeof sin(half) == 4 && sizeof fmax(half, 1.0) == 8);
  assert(sqrt(four) == 2 && pow(four, half) == 2 && fmax(0, -half) == 0);
  assert(fabs(sin(M_PI / four) - M_SQRT1_2) < 4 * DBL_EPSILON);
  assert(fabsf(rsqrtf(four) - half) < 1e-6f && fma(half, four, 1) == 3);
  assert(lround(2 + half) == 3 && lrint(2 + half) == 2 && ldexp(1, four) == 16);
  int exponent;
  assert(frexp(12.0 * half, &exponent) == 0.75 && exponent == 3);
  assert(modf(four + 0.25, device) == 0.25 && *device == 4);
  assert(isnan(NAN) && isinf(-HUGE_VAL) && !isfinite(INFINITY));
  assert(signbit(-half) && abs(-half) == half && labs(-four) == 4);
  assert(min(four, 3) == 3 && max(half, 1.0) == 1 && INT32_MAX == INT_MAX);
  assert(acc_on_device(acc_device_nvidia) && !acc_on_device(acc_device_host));
  double (*volatile function)(double) = twice;
  assert(function(four) == 8);
}

KERNEL print(char *device) {
  memcpy(device, "abc", 3);
  // CHECK:-1 1099511627776 x  2.50 100% ab|abc|  7|ffff 1e+00
  printf("%d %lld %c %5.2f 100%% %.2s|%.3s|%*lu|%hx %.0e\n", -1, 1LL << 40,
         'x', 2.5f, device, device, 3, size_t(7), -1, 1.0);
}

// RUN: not %t 1 1 size_t_length 2>&1 | FileCheck %s --check-prefix=FORMAT -DBAD=%%zu
// RUN: not %t 1 1 given_precision 2>&1 | FileCheck %s --check-prefix=FORMAT '-DBAD=%%.*f'
// FORMAT: .cu:{{[0-9]+}}: error: a GPU's printf does not take '[[BAD]]'
KERNEL size_t_length() { printf("%zu", sizeof(int)); }
KERNEL given_precision() { printf("%.*f", 2, 0.5); }
