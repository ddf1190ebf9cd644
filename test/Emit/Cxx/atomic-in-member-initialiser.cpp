// A lambda in a member's initialiser stays there, with its atomic.
// RUN: %{emulated} && %t | grep -x ok
// RUN: %{cuda} | FileCheck %s
#include <cstdio>

// CHECK-NOT: struct lambda_
// CHECK: int number = [this] {
// CHECK: mine = {{.*}}atomic
struct Ticket {
  int *counter;
  int number = [this] {
    int mine;
#pragma acc atomic capture
    mine = ++*counter;
    return mine;
  }();
};

int main() {
  int counter = 0, sum = 0;
#pragma acc parallel loop copy(counter) reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += Ticket{&counter}.number;
  if (counter == 100 && sum == 5050)
    std::puts("ok");
}
