// `copy(a)` on a parameter `a[n]` takes the extent that it had on entry.
#include "../runtime/check.h"

static void changed(int n, int a[n]) {
  const int all = n;
  n /= 2;
#pragma acc parallel loop copy(a)
  for (int i = 0; i < all; i++)
    a[i] = n;
}

static void hidden(int n, int a[n]) {
  const int all = n;
  for (int n = 1; n < 2; n++)
#pragma acc parallel loop copyout(a)
    for (int i = 0; i < all; i++)
      a[i] = n;
}

static void through_pointer(int *n, int a[*n]) {
  const int all = (*n)--;
#pragma acc parallel loop copy(a[1:])
  for (int i = 1; i < all; i++)
    a[i] = 9;
}

int main(void) {
  int a[8] = {0}, n = 8;
  changed(8, a);
  CHECK(a[7] == 4);
  hidden(8, a);
  CHECK(a[7] == 1);
  through_pointer(&n, a);
  CHECK(a[0] == 1 && a[7] == 9);
  puts("ok");
}
