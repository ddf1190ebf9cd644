// A template's parameter or a standard class that is named only with `const`.
#include <array>
#include <cstdio>

template <class T> int run() {
  int out = 0;
#pragma acc serial copy(out)
  {
    const T first = 3;
    const std::array<int, 2> rest{1, 2};
    out = first + rest[1];
  }
  return out;
}

int main() {
  if (run<short>() == 5)
    std::puts("ok");
}
