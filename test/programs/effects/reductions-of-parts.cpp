// A reduction takes all of its variable's members, and only its own section.
#include "check.h"

struct Empty {};
struct Left {
  int value;
};
struct Right {
  double value;
};
struct Both : Empty, Left, Right {
  long value;
};
struct Pair : Left {
  int other;
};

static void part(int *a, int first, int k) {
#pragma acc parallel loop copy(a[0:110]) reduction(+:a[first:2])
  for (int i = 0; i < 100; i++) {
    a[first + i % 2] += a[k];
    a[10 + i] = i;
  }
}

int main() {
  Both both = {{}, {1}, {2}, 3};
  Pair pairs[2] = {};
#pragma acc parallel loop reduction(+:both, pairs, both)
  for (int i = 0; i < 300; i++) {
    both.Left::value += 1;
    both.Right::value += 2;
    both.value += 3;
    pairs[i % 2].value += 1;
    pairs[1].other += 1;
  }
  CHECK(both.Left::value == 301 && both.Right::value == 602 && both.value == 903);
  CHECK(pairs[0].value == 150 && pairs[1].other == 300);

  int a[110] = {5};
  part(a, 2, 0);
  CHECK(a[2] == 250 && a[3] == 250 && a[109] == 99);

  int table[2][3] = {{2, 0, 0}, {3, 0, 0}};
#pragma acc parallel loop copy(table) reduction(+:table[0:2][1:2])
  for (int i = 0; i < 100; i++)
    table[i % 2][1] += table[i % 2][0];
  CHECK(table[0][1] == 100 && table[1][1] == 150);

  int rows[4][2];
#pragma acc parallel loop gang copyout(rows)
  for (int g = 0; g < 4; g++) {
    int own[2] = {g, 0};
#pragma acc loop vector reduction(+:own[1])
    for (int i = 0; i < 100; i++)
      own[1] += own[0];
    rows[g][1] = own[1];
  }
  CHECK(rows[3][1] == 300);
  return finish();
}
