// The loop changes its limit, a member, through a pointer with a subscript that varies.
#include <stdio.h>
struct S { int limit; };
static void f(struct S *s, int *p, const int *at, int *out) {
#pragma acc kernels copy(s[0:1], out[0:100]) copyin(at[0:100], p[0:1])
  for (int i = 0; i < s->limit; i++) {
    out[i] = 5;
    if (i == 3)
      p[at[i]] = 10;
  }
}
int main(void) {
  int at[100] = {0}, out[100] = {0};
  struct S s = {100};
  f(&s, &s.limit, at, out);
  if (!(out[9] == 5 && out[10] == 0 && out[99] == 0))
    return 1;
  puts("ok");
  return 0;
}
