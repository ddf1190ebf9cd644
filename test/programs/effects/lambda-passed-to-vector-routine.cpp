// A lambda that is made in a gang loop is handed to a vector routine.
#include <cstdio>

#pragma acc routine vector
template <class Body> void each_lane(int count, const Body &body) {
#pragma acc loop vector
  for (int j = 0; j < count; j++) body(j);
}

int main() {
  const int rows = 6, cols = 70;
  int *table = new int[rows * cols];
#pragma acc parallel loop gang copyout(table[0:rows * cols])
  for (int i = 0; i < rows; i++)
    each_lane(cols, [=](int j) { table[i * cols + j] = 1000 * i + j; });
  for (int k = 0; k < rows * cols; k++)
    if (table[k] != 1000 * (k / cols) + k % cols) return printf("wrong at %d\n", k), 1;
  delete[] table;
  puts("ok");
}
