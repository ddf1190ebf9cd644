// A variable that moves to shared memory is still a local to the language.
#include <cstdio>

constexpr int Gangs = 3, Lanes = 70;

static void twice(int &k) { k *= 2; }

struct Job {
  int base = 100;
  // The closure is shared, and must not hold one thread's `self`.
  int run() const {
    int out[Gangs][Lanes];
#pragma acc parallel loop gang copyout(out)
    for (int g = 0; g < Gangs; g++) {
      auto next = [&, calls = 0]() mutable { return base + ++calls; };
      next();
#pragma acc loop vector
      for (int i = 0; i < Lanes; i++) {
        auto own = next;
        out[g][i] = own();
      }
    }
    return out[2][Lanes - 1];
  }
};

int main() {
  int out[Gangs][Lanes], numbers[Gangs] = {};
#pragma acc parallel loop gang copyout(out) copy(numbers)
  for (int g = 0; g < Gangs; g++) {
    int k = 1;
    alignas(64) char row[Lanes];
    twice(k);
    auto before = [=] { return k; };
    auto named = [&row](int i) { return row[i]; };
    decltype(k) copy = k;
    twice(k);
    copy += 10;
    const int table[2] = {5, 6};
    const auto address = numbers[g]++ + (unsigned long)table;
#pragma acc loop vector
    for (int i = 0; i < Lanes; i++)
      row[i] = (unsigned long)row % 64 + 1;
#pragma acc loop vector
    for (int i = 0; i < Lanes; i++)
      out[g][i] = before() + k + copy + named(0) + *(const int *)address;
  }
  if (out[2][Lanes - 1] == 2 + 4 + 12 + 1 + 5 && Job().run() == 102)
    std::puts("ok");
}
