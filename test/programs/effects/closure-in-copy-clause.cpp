// An explicit copy clause brings a mutable closure's state back.
#include <stdio.h>
int main() {
  int a[100];
  auto gen = [s = 0]() mutable { return s += 2; };
#pragma acc serial copy(gen) copyout(a)
  for (int i = 0; i < 100; i++)
    a[i] = gen();
  if (!(a[99] == 200 && gen() == 202))
    return 1;
  puts("ok");
  return 0;
}
