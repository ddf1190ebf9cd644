// A scalar that one launch sets is lent by the next, whose threads each get a
// copy. The copies start from the device's value: the host has none.
#include <stdio.h>

static void watch(const int *p, const int **seen) { *seen = p; }
static void bump(int *p) { *p += 1; }

int main(void) {
  int in[2] = {30, 12}, read[200], changed[200];
#pragma acc kernels copyin(in) copyout(read, changed)
  {
    int base = in[0] + in[1];
    int other = in[0] - in[1];
#pragma acc loop independent
    for (int i = 0; i < 200; i++) {
      const int *seen;
      watch(&base, &seen);
      read[i] = *seen + i;
    }
#pragma acc loop independent
    for (int i = 0; i < 200; i++) {
      if (i == 7)
        bump(&other);
      changed[i] = i == 7 ? other : 0;
    }
  }
  for (int i = 0; i < 200; i++)
    if (read[i] != 42 + i || changed[i] != (i == 7 ? 19 : 0))
      return 1;
  puts("ok");
  return 0;
}
