// A structured binding calls `get`, and a pointer from outside the region calls
// a member. What those do counts, though the region never names them.
#include <cstdio>
#include <utility>

int bonus = 40, rate = 7;

struct Counter {
  int calls;
  template <size_t> int get() { return ++calls + bonus; }
  int scaled(int x) { return x * rate; }
};
template <> struct std::tuple_size<Counter> {
  static constexpr size_t value = 1;
};
template <size_t I> struct std::tuple_element<I, Counter> {
  using type = int;
};

static int next(Counter *counter) {
  auto &[value] = *counter;
  return value;
}

int main() {
  int seen[64], product;
#pragma acc parallel num_gangs(1) copyout(seen)
  {
    Counter counter{0};
    const int value = next(&counter);
#pragma acc loop vector
    for (int i = 0; i < 64; i++)
      seen[i] = 100 * counter.calls + value;
  }
  constexpr auto member = &Counter::scaled;
#pragma acc serial copyout(product)
  product = (Counter{}.*member)(3);
  for (int each : seen)
    if (each != 141 || product != 21)
      return std::printf("%d and %d\n", each, product), 1;
  std::puts("ok");
}
