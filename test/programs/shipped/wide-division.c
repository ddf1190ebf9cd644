// nvcc divides 128 bits with a chain of carries that mixes subc and addc.
#include <stdio.h>

int main(void) {
  unsigned __int128 in[64], quotient[64], remainder[64];
  for (int i = 0; i < 64; i++)
    in[i] = ((unsigned __int128)0xf123456789abcdefULL << 64 | 0x8edcba9876543211ULL) >> i;
#pragma acc parallel loop
  for (int i = 0; i < 64; i++) {
    quotient[i] = in[i] / (1000003 + i);
    remainder[i] = in[i] % in[63 - i];
  }
  for (int i = 0; i < 64; i++)
    if (quotient[i] != in[i] / (1000003 + i) || remainder[i] != in[i] % in[63 - i])
      return puts("differs"), 1;
  puts("ok");
}
