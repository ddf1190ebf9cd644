// Lambdas that are handed to vector and worker routines, and that call them.
#include <cstdio>

constexpr int Gangs = 3, Rows = 5, Lanes = 70;

#pragma acc routine vector
template <class Body> void each_lane(Body &&body) {
#pragma acc loop vector
  for (int i = 0; i < Lanes; i++)
    body(i);
}

#pragma acc routine worker
template <class Body> void each_row(Body body) {
#pragma acc loop worker
  for (int r = 0; r < Rows; r++)
    body(r);
}

// One instantiation's `first` writes memory, and the other's does not.
#pragma acc routine vector
template <class First, class Body> int staged(First first, Body body) {
  const int value = first();
#pragma acc loop vector
  for (int i = 0; i < Lanes; i++)
    body(i, value);
  return value;
}

#pragma acc routine vector
static void add(int *row, int amount) {
#pragma acc loop vector
  for (int i = 0; i < Lanes; i++)
    row[i] += amount;
}

template <class Action> void call(Action action) { action(); }

struct Collector {
  int cells[Lanes];
  void operator()(int i) { cells[i] = i; }
};

int out[Gangs][Rows][Lanes], calls[Gangs];

static bool holds(const char *name, int expected, int expected_calls = 0) {
  bool same = out[Gangs - 1][0][Lanes - 1] == expected && calls[Gangs - 1] == expected_calls;
  for (int g = 0; g < Gangs; g++)
    calls[g] = out[g][0][Lanes - 1] = 0;
  return same || !std::puts(name);
}

int main() {
  int right = 1;
#pragma acc parallel loop gang copy(out)
  for (int g = 0; g < Gangs; g++) {
    int turned[Lanes];
    each_lane([&](int i) { turned[i] = g + i; });
    each_lane([&](int i) { out[g][0][i] = turned[Lanes - 1 - i]; });
  }
  right &= holds("by reference", Gangs - 1);

#pragma acc parallel loop gang worker collapse(2) copy(out)
  for (int g = 0; g < Gangs; g++)
    for (int r = 0; r < Rows; r++) {
      Collector collector;
      each_lane(collector);
      auto put = [&](int i) { out[g][r][i] = collector.cells[Lanes - 1 - i] + 4; };
      each_lane(put);
    }
  right &= holds("in a worker", 4);

#pragma acc parallel loop gang copy(out, calls)
  for (int g = 0; g < Gangs; g++) {
    int total = 0;
    auto bump = [&](int amount) {
      calls[g]++;
      total += amount;
      add(out[g][0], total);
    };
    bump(1);
    bump(2);
    call([&] { bump(total); });
  }
  right &= holds("calls a routine", 1 + 3 + 6, 3);

#pragma acc parallel loop gang copy(out)
  for (int g = 0; g < Gangs; g++) {
    auto &plane = out[g];
    each_row([&](auto r) { add(plane[r], 7); });
    each_row([&](int r) { each_lane([&](int i) { plane[r][i] += 1; }); });
  }
  right &= holds("nested", 8);

#pragma acc parallel loop gang copy(out, calls)
  for (int g = 0; g < Gangs; g++) {
    auto put = [&](int i, int value) { out[g][0][i] += value; };
    staged([&] { return ++calls[g]; }, put);
    staged([] { return 5; }, put);
  }
  right &= holds("instantiations", 6, 1);

  if (right)
    std::puts("ok");
}
