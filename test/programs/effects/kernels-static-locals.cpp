// A static local of `kernels` keeps its value from one run to the next.
#include "check.h"

static int a[100];

static void only_read() {
#pragma acc kernels
  {
    static double scale = 3;
    for (int i = 0; i < 100; i++)
      a[i] = i * scale;
  }
}

static void counted() {
#pragma acc kernels
  {
    static int runs = 10;
    runs++;
    for (int i = 0; i < 100; i++)
      a[i] = runs;
  }
}

static void shifted(int *to, const int *from) {
#pragma acc kernels present(to[0:40], from[0:40])
  {
    static int runs[1];
    runs[0]++;
    const int step = runs[0];
    for (int i = 0; i < 40; i++)
      to[i] = from[i] + step;
  }
}

static void in_lambda() {
#pragma acc kernels
  {
    static int offset = 5;
    for (int i = 0; i < 100; i++)
      a[i] = [](int x) { return x + offset; }(i);
  }
}

int main() {
  only_read();
  CHECK(a[99] == 297);
  counted();
  counted();
  CHECK(a[0] == 12 && a[99] == 12);
#pragma acc enter data copyin(a)
  shifted(a, a + 50);
  shifted(a + 1, a);
#pragma acc exit data copyout(a)
  CHECK(a[0] == 13 && a[40] == 93);
  in_lambda();
  CHECK(a[99] == 104);
  return finish();
}
