// With no clause a scalar is firstprivate and a struct is copied, on the host
// too, whichever instantiation of a template comes first.
#include "../runtime/check.h"

struct Box {
  int value;
  void operator=(int given) { value = given; }
};

template <class T> void scalar_first(T &x) {
#pragma acc serial
  x = 7;
}

template <class T> T struct_first(T x) {
#pragma acc serial
  x = 7;
  return x;
}

int main() {
  int number = 1;
  Box box{1};
  scalar_first(number);
  scalar_first(box);
  CHECK(number == 1 && box.value == 7);
  CHECK(struct_first(Box{1}).value == 7);
  CHECK(struct_first(1) == 1);
  puts("ok");
}
