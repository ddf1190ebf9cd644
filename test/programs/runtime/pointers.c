// Attached pointers: members of structs, and arrays of rows.
#include "check.h"

struct vector {
  int before;
  int *data;
  int after;
};

static int *pointerOnDevice(int **pointer) {
  int *value;
  acc_memcpy_from_device(&value, acc_deviceptr(pointer), sizeof value);
  return value;
}

static void members(void) {
  int storage[8] = {0};
  struct vector v = {1, storage, 2};
#pragma acc parallel loop copy(v.data[2:6], v)
  for (int i = 2; i < 8; i++)
    v.data[i] = v.before + v.after;
  CHECK(v.data == storage && storage[1] == 0 && storage[7] == 3);

#pragma acc enter data copyin(v)
#pragma acc enter data copyin(v.data[0:8])
#pragma acc enter data attach(v.data)
  v.after = 9;
#pragma acc update device(v)
#pragma acc serial present(v)
  v.before = v.data[0] = v.after;
#pragma acc update self(v)
  CHECK(v.before == 9 && v.data == storage);

#pragma acc exit data detach(v.data)
  CHECK(pointerOnDevice(&v.data) == acc_deviceptr(storage));
  acc_attach((void **)&v.data);
  acc_detach_finalize((void **)&v.data);
  CHECK(pointerOnDevice(&v.data) == storage);

  // The struct goes first, with its pointer attached.
  acc_attach((void **)&v.data);
#pragma acc exit data copyout(v)
#pragma acc exit data copyout(v.data[0:8])
  CHECK(v.data == storage && storage[0] == 9);
}

static void rows(void) {
  enum { Rows = 5, Columns = 7 };
  int **m = malloc(Rows * sizeof *m);
  for (int i = 0; i < Rows; i++)
    m[i] = calloc(Columns, sizeof **m);
  int *second = m[1];
#pragma acc parallel loop collapse(2) copyout(m[1:4][2:3])
  for (int i = 1; i < 5; i++)
    for (int j = 2; j < 5; j++)
      m[i][j] = 10 * i + j;
  CHECK(m[1] == second && m[1][1] == 0 && m[1][2] == 12 && m[4][4] == 44);

#pragma acc enter data create(m[0:Rows][0:Columns]) async(1)
#pragma acc update device(m[0:Rows][0:Columns]) async(1)
#pragma acc parallel loop present(m[0:Rows][0:Columns]) async(1)
  for (int i = 0; i < Rows; i++)
    m[i][0] = m[i][3] + 1;
#pragma acc exit data copyout(m[0:Rows][0:Columns]) async(1)
#pragma acc wait(1)
  CHECK(m[1] == second && m[0][0] == 1 && m[4][0] == 44);
  CHECK_SEPARATE(!acc_is_present(m, 1) && !acc_is_present(second, 1));
}

static void threeLevels(void) {
  int cells[4][2] = {{0}};
  int *lines[2][2] = {{cells[3], cells[1]}, {cells[2], cells[0]}};
  int **planes[2] = {lines[0], lines[1]};
#pragma acc parallel loop copy(planes[0:2][0:2][0:2])
  for (int i = 0; i < 8; i++)
    planes[i / 4][i / 2 % 2][i % 2] = i;
  CHECK(cells[3][1] == 1 && cells[1][0] == 2 && cells[0][1] == 7);
}

int main(void) {
  members();
  rows();
  threeLevels();
  puts("ok");
}
