// What only looks like a pointer or a subscript is left alone.
// RUN: %acc2cuda++ -w -gpu=emulate,boundscheck %s -o %t
// RUN: %t | grep -x 15
// RUN: not %t beyond 2>&1 | FileCheck %s
// RUN: %if toolkit %{ %acc2cuda -w -gpu=boundscheck,nollvm -c %s -o %t.o %}

#include <cstdio>

struct Base { int b; };
struct Item : Base { unsigned bits : 3; };
struct Handle {
  Item *p;
  Item *operator->() const { return p; }
  Item &operator*() const { return *p; }
  Item &operator[](int i) const { return p[i]; }
};

template <class Iterator> int twice(Iterator at) { return (*at).b + at[0].b; }

int main(int argc, char **) {
  Item items[4] = {}, *p = items;
#pragma acc parallel loop copy(p[0:3])
  for (int i = 0; i < 3; i++) {
    // CHECK: boundscheck.cpp:[[@LINE+1]]: error: index 3 of 'p' is outside its section p[0:3]
    (p + i + (argc > 1 && i == 2))->b = 1;
    (*(i + p)).bits = 2;
    Handle h{p + i};
    int local[2] = {twice(h), twice(p + i)};
    auto [x, y] = local;
    for (int each : local)
      h->b += each * x + y + 1;
  }
  std::printf("%d\n", items[2].b);
}
