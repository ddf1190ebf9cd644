// Order between queues, and memory that must outlive queued work.
#include "check.h"

enum { N = 100 };
static int a[N], b[N];

static void add(int *to, const int *from, int queue) {
#pragma acc parallel loop present(to[0:N], from[0:N]) async(queue)
  for (int i = 0; i < N; i++)
    to[i] += from[i] + 1;
}

static void order(void) {
#pragma acc enter data copyin(a, b) async(1)
  add(a, b, 1);
#pragma acc wait(1) async(2)
  add(b, a, 2);
  acc_wait_all_async(5000);
  acc_set_default_async(5000);
  add(a, b, acc_async_noval);
#pragma acc update self(a) async
  int queues[] = {acc_async_sync, 5000};
  CHECK(acc_wait_any(2, queues) == 1 && acc_async_test_all());
  CHECK(a[N - 1] == 4);

  // A synchronous directive comes after all that is queued.
  add(b, a, 3);
#pragma acc exit data copyout(b) delete(a)
  CHECK(b[0] == 7);
  acc_set_default_async(acc_async_default);
  CHECK(acc_get_default_async() == 0);
}

static void argumentsAreCopied(void) {
  int table[N], sums[2][20] = {{0}};
  for (int round = 0; round < 20; round++) {
    for (int i = 0; i < N; i++)
      table[i] = round;
    for (int queue = 0; queue < 2; queue++) {
      int *sum = &sums[queue][round];
#pragma acc parallel loop firstprivate(table) reduction(+ : sum[0:1]) async(queue)
      for (int i = 0; i < N; i++)
        sum[0] += table[i] + queue;
    }
  }
#pragma acc wait
  for (int round = 0; round < 20; round++)
    CHECK(sums[0][round] == N * round && sums[1][round] == N * (round + 1));
}

static void sharedStream(void) {
  acc_set_cuda_stream(8, acc_get_cuda_stream(7));
  CHECK(acc_get_cuda_stream(8) == acc_get_cuda_stream(7));
  acc_copyin(a, sizeof a);
  add(a, a, 7);
  acc_copyout_async(a, sizeof a, 8);
  acc_wait(8);
  CHECK(a[0] == 9);
}

int main(void) {
  order();
  argumentsAreCopied();
  sharedStream();
  puts("ok");
}
