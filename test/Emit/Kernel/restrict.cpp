// RUN: %{cuda} | FileCheck %s --implicit-check-not=__restrict
// RUN: %{nvcc}

template <class T> using Only = T *__restrict;

struct Row {
  double cells[64];
#pragma acc routine vector
  void spread(double &__restrict pivot) __restrict;
};

// CHECK: void Row::spread(double &pivot) {
void Row::spread(double &__restrict pivot) __restrict {
  pivot += cells[0];
#pragma acc loop vector
  for (int j = 0; j < 64; j++)
    cells[j] = pivot;
}

// CHECK: void shift(Only<T> to, T *from)
#pragma acc routine vector
template <class T> void shift(Only<T> to, T *__restrict from) {
  *from += 1;
#pragma acc loop vector
  for (int j = 0; j < 64; j++)
    to[j] = *from;
}

void run(Row *rows, double *pivots) {
#pragma acc parallel loop gang present(rows, pivots)
  for (int g = 0; g < 4; g++) {
    rows[g].spread(pivots[g]);
    shift<double>(rows[g].cells, pivots + g);
  }
}
