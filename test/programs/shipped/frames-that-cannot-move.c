// Large arrays that must stay in the frame, and a recursive routine's array.
#include <stdio.h>

#pragma acc routine seq
static int sum(int n, int depth) {
  int own[n];
  own[depth] = depth;
  return depth ? sum(n, depth - 1) + own[depth] : 0;
}

int main(void) {
  int out[8] = {0};
#pragma acc parallel loop copy(out)
  for (int i = 0; i < 8; i++) {
    if (i % 2)
      goto next;
    int left[3000], right[3000];
    left[i] = right[i] = i;
    out[i] = left[i] + right[i];
  next:;
  }
#pragma acc parallel loop copy(out)
  for (int i = 0; i < 8; i++) {
    _Alignas(64) char left[12001], right[12001];
    out[i] += (unsigned long)left % 64 + (unsigned long)right % 64 + sum(10, 5);
  }
  if (out[6] == 12 + 15 && out[7] == 15)
    puts("ok");
}
