// Lambdas and pointers made in `kernels` lead to a scalar's second name.
#include "check.h"

template <class T> void captured(unsigned *a) {
  T v[2] = {1, 2};
  unsigned &r = v[1];
#pragma acc data copy(a[0:40], v)
#pragma acc kernels
  for (int i = 0; i < 40; i++) {
    auto f = [&](unsigned x) { return x + r; };
    a[i] = f(v[0]);
  }
}

static void pointers(unsigned *__restrict a, unsigned *b, int n) {
  unsigned &first = b[0];
#pragma acc kernels copy(a[0:40], b[0:2])
  {
    unsigned v = first + b[1];
    [&] { a[0] = v; }();
    for (int i = 1; i < n; i++)
      a[i] = [=] { return n; }();
    const unsigned *q;
    [](const unsigned **p, const unsigned *at) { *p = at; }(&q, b);
    a[1] += *q;
  }
}

struct Memo {
  mutable unsigned hits;
};

int main() {
  unsigned a[40] = {}, b[2] = {1, 2};
  captured<unsigned>(a);
  CHECK(a[39] == 3);
  pointers(a, b, 40);
  CHECK(a[0] == 3 && a[1] == 41 && a[39] == 40);

  const Memo memo{5};
  unsigned &hits = memo.hits, x = 0;
#pragma acc data copy(memo)
#pragma acc kernels
  {
    unsigned *p = hits % 2 ? &memo.hits : &x;
    for (int i = 0; i < 3; i++) {
      *p = i + 10;
      a[i] = hits;
    }
  }
  CHECK(memo.hits == 12 && a[1] == 11);
  return finish();
}
