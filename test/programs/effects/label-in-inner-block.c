// A jump into an inner block passes the assignment by, so t is firstprivate.
#include <stdio.h>
int main(int argc, char **argv) {
  int t = 42, c[1];
#pragma acc parallel num_gangs(1) copyout(c)
  {
    if (argc)
      goto in;
    t = 1;
    {
    in:
      c[0] = t;
    }
  }
  if (!(c[0] == 42))
    return 1;
  puts("ok");
  return 0;
}
