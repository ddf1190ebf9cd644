// A scalar that `kernels` assigns comes back for each kind of later reader.
#include "check.h"

enum { N = 100 };
#define COUNT_INTO(used)                                                       \
  _Pragma("acc kernels") for (int i = 0; i < N; i++) {                         \
    a[i] = 1;                                                                  \
    used = i + 1;                                                              \
  }

static int seen;
static void note(int *value) { seen = *value; }

int main(void) {
  int a[N], b[N] = {0};
  {
    int used = 1;
    COUNT_INTO(used)
    int row[used];
    CHECK(sizeof row == sizeof a);
  }
  {
    int used = 1;
    COUNT_INTO(used)
    CHECK(sizeof(char[used]) == N);
  }
  {
    int used = 1;
    COUNT_INTO(used)
    typedef char row[used];
    CHECK(sizeof(row) == N);
  }
  {
    int used = 1;
    COUNT_INTO(used)
    CHECK((char *)((char (*)[used])a + 1) - (char *)a == N);
  }
  {
    int used = 0;
    COUNT_INTO(used)
#pragma acc parallel loop copy(b[0:used])
    for (int i = 0; i < N; i++)
      b[i] = 2;
    CHECK(b[N - 1] == 2);
  }
  {
    int used = 0;
    COUNT_INTO(used)
#pragma acc data copyin(b)
    {
#pragma acc parallel loop
      for (int i = 0; i < N; i++)
        b[i] = 3;
#pragma acc update self(b) if(used)
    }
    CHECK(b[0] == 3);
  }
  {
    // This assigns a copy.
    int used = 0;
    COUNT_INTO(used)
#pragma acc parallel num_gangs(1)
    used = 7;
    CHECK(used == N);
  }
  {
    __attribute__((cleanup(note))) int used = 0;
    COUNT_INTO(used)
  }
  CHECK(seen == N);
  {
    int used = 0;
    struct {
      const int *count;
    } view = {&used};
    COUNT_INTO(used)
    CHECK(*view.count == N);
  }
  return finish();
}
