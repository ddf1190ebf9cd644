// Lambdas with directives that stand in no function.
#include <cstdio>

auto sum_to = [](int n) {
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 1; i <= n; i++)
    sum += i;
  return sum;
};

struct Table {
  int first = 2;
  int values[8] = {};
  int last = [this] {
#pragma acc parallel loop
    for (int i = 0; i < 8; i++)
      values[i] = first + i;
    return values[7];
  }();
};

int main() {
  if (Table().last == 9 && sum_to(100) == 5050)
    std::puts("ok");
}
