// A scalar that `kernels` assigns is read later through what holds its address.
#include "check.h"

enum { N = 100 };
#define COUNT_INTO(used)                                                       \
  _Pragma("acc kernels") for (int i = 0; i < N; i++) {                         \
    a[i] = 1;                                                                  \
    used = i + 1;                                                              \
  }

struct View {
  const int &value;
  explicit View(const int &value) : value(value) {}
};
static int seen;
struct Report {
  const int &value;
  ~Report() { seen = value; }
};
static const int &either(bool first, const int &a, const int &b) {
  return first ? a : b;
}

int main() {
  int a[N];
  {
    int used = 0;
    const View view(used);
    COUNT_INTO(used)
    CHECK(view.value == N);
  }
  {
    int used = 0;
    Report report{used};
    COUNT_INTO(used)
  }
  CHECK(seen == N);
  {
    int used = 0, other = 0;
    const int &chosen = either(true, used, other);
    COUNT_INTO(used)
    CHECK(chosen == N);
  }
  {
    int used = 0;
    auto get = [&value = used] { return value; };
    COUNT_INTO(used)
    CHECK(get() == N);
  }
  {
    int used = 0, rounds = 0;
    while (const int left = N - used) {
      COUNT_INTO(used)
      if (++rounds > left)
        break;
    }
    CHECK(rounds == 1);
  }
  return finish();
}
