// What is reached as `const` comes back if it is written all the same.
#include "check.h"

enum { N = 64 };
struct Cache {
  mutable int values[N];
};
struct Plain {
  int values[N];
  void force() const {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      const_cast<Plain *>(this)->values[i] = 4;
  }
  void alias() {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      int &value = values[i];
      value = 5;
    }
  }
};
static void poke(const int *p) { *const_cast<int *>(p) = 3; }
static void through(const Plain &plain) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    poke(&plain.values[i]);
}
static const Plain fixed = {{9}};
static int first(const Plain &plain) {
  int out[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    out[i] = plain.values[0];
  return out[N - 1];
}

int main() {
  const Cache cache = {};
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    cache.values[i] = 1;
  CHECK(cache.values[N - 1] == 1);
  auto store = [&](int i) { cache.values[i] = 2; };
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    store(i);
  CHECK(cache.values[N - 1] == 2);
  Plain plain = {};
  through(plain);
  CHECK(plain.values[N - 1] == 3);
  plain.force();
  CHECK(plain.values[N - 1] == 4);
  plain.alias();
  CHECK(plain.values[N - 1] == 5);
  CHECK(first(fixed) == 9);
  return finish();
}
