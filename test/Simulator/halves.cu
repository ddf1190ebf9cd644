// Numbers of 16 bits, against the host code in CUDA's own headers.
// RUN: %nvcc -c -arch=sm_90 %s -o %t.o && %acc2cuda -cuda %t.o -o %t
// RUN: %simulate %t | grep -x '0 of 131072 differ'
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr int N = 65536;
struct Results {
  float values[2][20];
};

__host__ __device__ void evaluate(unsigned i, Results &out) {
  const unsigned mixed = i * 2654435761U;
  float f;
  memcpy(&f, &mixed, sizeof f);
  const __half a = __ushort_as_half(i), b = __ushort_as_half(mixed >> 16);
  const __half2 pair = __hmul2(__half2(a, b), __half2(b, b));
  const float halves[] = {a, __hadd(a, b), __hsub(a, b), __hmul(a, b), __hmax(a, b),
      __hmin_nan(a, b), __hneg(a), __hadd_sat(a, b), float(a < b), pair.x, pair.y,
      __float2half_rn(f), __float2half_rz(f), __float2half_rd(f), __float2half_ru(f),
      __int2half_rz(mixed >> 12), float(__half2int_rz(a)), float(__half2ushort_rz(a)),
      __hlt2(pair, __half2(a, a)).y, __floats2half2_rn(1, f).y};
  const __nv_bfloat16 c = __ushort_as_bfloat16(i), d = __ushort_as_bfloat16(mixed >> 16);
  const float brains[20] = {c, __hadd(c, d), __hmul(c, d), __hmin(c, d), __habs(c),
      float(c >= d), __float2bfloat16_rn(f), __float2bfloat16_rz(f),
      __ll2bfloat16_rn(-(long long)mixed * i), float(__bfloat162int_rz(c))};
  memcpy(out.values[0], halves, sizeof halves);
  memcpy(out.values[1], brains, sizeof brains);
}

__global__ void all(Results *out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  evaluate(i, out[i]);
}

int main() {
  Results *got;
  cudaMallocManaged(&got, N * sizeof *got);
  all<<<N / 256, 256>>>(got);
  if (cudaDeviceSynchronize() != cudaSuccess)
    return 1;
  int wrong = 0;
  for (int i = 0; i < 2 * N; ++i) {
    Results wanted;
    evaluate(i / 2, wanted);
    for (int k = 0; k < 20; ++k) {
      const float x = got[i / 2].values[i % 2][k], y = wanted.values[i % 2][k];
      if (memcmp(&x, &y, sizeof x) && (x == x || y == y) && ++wrong < 10)
        std::printf("%#x, type %d, result %d: %a, not %a\n", i / 2, i % 2, k, x, y);
    }
  }
  std::printf("%d of %d differ\n", wrong, 2 * N);
}
