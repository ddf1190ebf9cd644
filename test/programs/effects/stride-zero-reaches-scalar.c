// With a stride of 0, as BLAS allows, p[i * inc] is the scalar.
#include <stdio.h>
int total;
static void f(int n, const int *p, int inc, int *out) {
#pragma acc kernels copyin(p[0:1]) copy(total, out[0:n])
  for (int i = 0; i < n; i++) {
    total = i;
    out[i] = p[i * inc];
  }
}
int main(int argc, char **argv) {
  int a[100];
  f(100, &total, argc - 1, a);
  if (!(a[7] == 7 && a[98] == 98))
    return 1;
  puts("ok");
  return 0;
}
