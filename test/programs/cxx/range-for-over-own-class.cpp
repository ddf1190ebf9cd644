// A parallel range-based loop runs from `begin()` to `end()`, whatever else the
// class has.
#include <cstdio>

struct Inner {
  int *first, *last;
  int *begin() const { return first + 1; }
  int *end() const { return last - 1; }
  int *data() const { return first; }
  long size() const { return last - first; }
};

struct Steps {
  int values[40];
  explicit Steps(int from) {
    for (int k = 0; k < 40; k++)
      values[k] = from + k;
  }
  const int *begin() const { return values; }
  const int *end() const { return values + 40; }
};

int main() {
  int a[3][40] = {}, sums[3];
#pragma acc parallel loop gang copy(a) copyout(sums)
  for (int g = 0; g < 3; g++) {
#pragma acc loop vector
    for (int &x : Inner{a[g], a[g] + 40})
      x = g;
    int sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (const int &step : Steps(g))
      sum += step;
    sums[g] = sum;
  }
  if (a[2][0] == 0 && a[2][1] == 2 && a[2][38] == 2 && a[2][39] == 0 &&
      sums[2] == 860)
    std::puts("ok");
}
