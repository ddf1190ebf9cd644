// private needs a default constructor only.
#include <stdio.h>
struct W {
  int v;
  W() : v(0) {}
  W(const W &) = delete;
};
int main() {
  int a[100];
  W w;
#pragma acc parallel loop private(w)
  for (int i = 0; i < 100; i++) {
    w.v = i;
    a[i] = w.v * 2;
  }
  if (!(a[99] == 198))
    return 1;
  puts("ok");
  return 0;
}
