// Reference counters, sections, and clauses that name the same memory.
#include "check.h"

#include <sys/mman.h>

enum { N = 40 };

static void fill(int *a, int value) {
  for (int i = 0; i < N; i++)
    a[i] = value;
}

static void increment(int *a, int first, int count) {
#pragma acc parallel loop present(a[first:count])
  for (int i = first; i < first + count; i++)
    a[i]++;
}

static void counters(int *a) {
  fill(a, 1);
#pragma acc enter data copyin(a[0:N])
#pragma acc enter data copyin(a[5:5])
#pragma acc data copy(a[0:N])
  {
    increment(a, 0, N);
#pragma acc exit data delete(a[0:N]) finalize
#pragma acc exit data copyout(a[0:N])
    CHECK_SEPARATE(a[0] == 1);
  }
  CHECK(a[0] == 2 && a[N - 1] == 2);
  CHECK_SEPARATE(!acc_is_present(a, 1));

#pragma acc enter data copyin(a[0:N]) create(a[0:N])
  increment(a, 0, N);
#pragma acc exit data copyout(a[3:2])
  CHECK(a[3] == 3 && a[4] == 3);
  CHECK_SEPARATE(a[2] == 2 && a[5] == 2 && !acc_is_present(a, 1));
}

static void shift(const int *from, int *to) {
#pragma acc serial copyout(to[0:10]) copyin(from[0:10])
  for (int i = 9; i >= 0; i--)
    to[i] = from[i] + 1;
}

static void halves(int *low, int *high) {
#pragma acc parallel loop copy(high[10:10]) copyin(low[0:10])
  for (int i = 0; i < 10; i++)
    high[10 + i] += low[i];
}

static void aliases(int *a) {
  fill(a, 1);
  shift(a, a);
  shift(a, a + 5);
  CHECK(a[4] == 2 && a[5] == 3 && a[14] == 3 && a[15] == 1);
  halves(a, a);
  CHECK(a[10] == 5 && a[19] == 4);
}

static void offsetSection(int *a) {
  fill(a, 0);
#pragma acc enter data copyin(a[7:3])
#pragma acc parallel loop
  for (int i = 7; i < 10; i++)
    a[i] = i;
#pragma acc exit data copyout(a[7:3])
  CHECK(a[6] == 0 && a[7] == 7 && a[9] == 9);
}

static void emptySections(int *a, int none) {
  int *null = NULL;
#pragma acc parallel loop copy(a[0:none]) present(null[0:none])
  for (int i = 0; i < none; i++)
    a[i] = null[i];
#pragma acc update self(a[0:none])
#pragma acc update device(a[0:N]) if_present
  CHECK_SEPARATE(!acc_is_present(a, 0));
}

static void gaps(void) {
  int m[4][5][6] = {0};
#pragma acc data copyin(m)
  {
#pragma acc parallel loop collapse(3)
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 5; j++)
        for (int k = 0; k < 6; k++)
          m[i][j][k] = 1;
#pragma acc update self(m[1:2][1:3][2:2], m[3:1][0:2][0:6])
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 5; j++)
      for (int k = 0; k < 6; k++) {
        int box = i >= 1 && i < 3 && j >= 1 && j < 4 && k >= 2 && k < 4;
        CHECK_SEPARATE(m[i][j][k] == (box || (i == 3 && j < 2)));
      }
}

static int sumOfCopy(const char *text) {
  int sum = 0;
#pragma acc parallel loop copy(text[0:3]) reduction(+ : sum)
  for (int i = 0; i < 3; i++)
    sum += text[i];
  return sum;
}

static void readOnly(void) {
  CHECK(sumOfCopy("\1\2\3") == 6);
  char *page = mmap(NULL, 3, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(sumOfCopy(page) == 0);
}

static void deviceMemory(int *a) {
  if (acc_get_device_type() == acc_device_host)
    return;
  int b[N];
  int *block = acc_malloc(2 * sizeof b);
  fill(b, 4);
  acc_memcpy_to_device(block, b, sizeof b);
  acc_memcpy_device(block + N, block, sizeof b);
  acc_map_data(a, block + N, sizeof b);
  CHECK(acc_deviceptr(a + 1) == block + N + 1);
  CHECK(acc_hostptr(block + N + 1) == a + 1 && !acc_hostptr(block));
  acc_delete_finalize(a, sizeof b);
  increment(a, 0, N);
  acc_unmap_data(a);
  acc_memcpy_from_device(b, block + N, sizeof b);
  CHECK(b[0] == 5 && b[N - 1] == 5 && !acc_deviceptr(a));
  acc_free(block);
}

int main(void) {
  int *a = malloc(N * sizeof *a);
  counters(a);
  aliases(a);
  offsetSection(a);
  emptySections(a, 0);
  gaps();
  readOnly();
  deviceMemory(a);
#pragma acc data copyin(a[0:N])
  {
#pragma acc shutdown
  }
  counters(a);
  puts("ok");
}
