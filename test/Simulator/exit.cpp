// The driver ends before the destructors of globals that are older than it.
// RUN: %acc2cuda++ %s -o %t
// RUN: %simulate %t nothing | FileCheck %s
// CHECK: present 1 1, after delete 0 0

// RUN: %simulate not %t update 2>&1 | FileCheck %s --check-prefix=LOST
// RUN: %simulate not %t launch 2>&1 | FileCheck %s --check-prefix=LOST
// LOST: exit.cpp:{{[0-9]+}}: error: cannot {{.*}}driver shutting down
// LOST-NEXT: call acc_init before
// RUN: %simulate EARLY=1 %t launch | FileCheck %s
#include <cstdio>
#include <cstdlib>
#include <openacc.h>

static int a[100], b[100];
static char wish;
static void *block;

static struct Owner {
  Owner() {
    if (std::getenv("EARLY"))
      acc_init(acc_device_nvidia);
  }
  ~Owner() {
    if (wish == 'l') {
#pragma acc parallel loop present(a)
      for (int i = 0; i < 100; i++)
        a[i] = 0;
    }
#pragma acc update self(a) if(wish == 'u')
    std::printf("present %d %d", acc_is_present(a, sizeof a),
                acc_hostptr(acc_deviceptr(b)) == b);
#pragma acc update device(a) async(7)
#pragma acc wait(7) async(8)
#pragma acc data present(a)
    acc_wait_all();
    if (!acc_async_test(3) || !acc_async_test_all())
      std::abort();
    acc_set_device_num(0, acc_device_nvidia);
#pragma acc exit data delete(a)
    acc_delete_async(b, sizeof b, 1);
    acc_free(block);
    std::printf(", after delete %d %d\n", acc_is_present(a, sizeof a),
                acc_is_present(b, sizeof b));
    acc_shutdown(acc_device_nvidia);
  }
} owner;

int main(int, char **argv) {
  wish = argv[1][0];
  block = acc_malloc(8);
#pragma acc enter data copyin(a, b) async(3)
#pragma acc wait
}
