// Clang shows no destructor for the object that a conversion gives a reference.
#include <cstdio>

int ended;
struct Guard {
  int amount;
  Guard(int value) : amount(value) {}
  ~Guard() { ended += amount; }
};

static int held(int value) {
  const Guard &guard = value;
  return guard.amount;
}

int main() {
  int got;
#pragma acc serial copyout(got)
  got = held(3);
  if (got == 3 && ended == 3)
    std::puts("ok");
}
