// Case 1 is entered behind the assignment, so t carries a value.
#include <stdio.h>
int main(int argc, char **argv) {
  int t = 0, a[100];
#pragma acc kernels
  for (int i = 0; i < 100; i++)
    switch (i & 1) {
    case 0:
      t = i;
      if (argc) {
      case 1:
        a[i] = t;
      }
    }
  if (!(a[51] == 50 && a[99] == 98))
    return 1;
  puts("ok");
  return 0;
}
