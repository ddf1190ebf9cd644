// Static pointers in classes, in namespaces and in a template's region.
#include <cstdio>

namespace tables {
double weights[3] = {1, 2, 4};
struct View {
  double *data;
  int size;
};
struct Named : View {
  const char *name;
};
Named all = {{weights, 3}, "weights"};
} // namespace tables

struct Counter {
  static int count;
  static int *where;
  static void add(int more) { *where += more; }
};
int Counter::count = 1;
int *Counter::where = &count;

// Its initialiser is no constant as a whole.
struct {
  tables::View *view;
  int late;
} partly = {&tables::all, Counter::count};

int through(int tables::View::*member) {
  int got = 0;
#pragma acc serial copy(got)
  got = partly.view->*member + partly.late;
  return got;
}

template <class T> T sum() {
  T total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < tables::all.size; i++)
    total += tables::all.data[i] + (tables::all.name[i] == 'e');
  return total;
}

int main() {
#pragma acc serial
  Counter::add(2);
  if (sum<int>() == 8 && sum<float>() == 8 && Counter::count == 3 &&
      Counter::where == &Counter::count && through(&tables::View::size) == 4)
    std::puts("ok");
}
