// The heap needs no data clauses, however it is allocated and whoever frees it.
// RUN: %acc2cuda++ -gpu=emulate,managed %s -o %t
// RUN: %t | grep -x ok
// RUN: env ACC2CUDA_POOL=1 %t | grep -x ok
// RUN: env ACC_DEVICE_TYPE=host %t | grep -x ok

#include "../../programs/runtime/check.h"

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

struct Node {
  int value;
  Node *next;
};

struct alignas(512) Aligned {
  int value;
};

// The kernel follows pointers that no clause could describe.
static void incrementThrough(int *target) {
  int **table = new int *[1]{target};
#pragma acc serial
  ++*table[0];
  delete[] table;
}

int main() {
  Node *list = nullptr;
  for (int i = 1; i <= 100; i++)
    list = new Node{i, list};
  int sum = 0;
#pragma acc serial copy(sum)
  for (Node *node = list; node; node = node->next)
    sum += node->value;
  CHECK(sum == 5050);

  int *grown = static_cast<int *>(calloc(2, sizeof(int)));
  incrementThrough(grown + 1);
  grown = static_cast<int *>(realloc(grown, 5000 * sizeof(int)));
  acc_shutdown(acc_device_nvidia);
#pragma acc data create(grown[0:5000])
  incrementThrough(grown + 1);
  CHECK(grown[0] == 0 && grown[1] == 2 && acc_deviceptr(grown) == grown);
  free(grown);

  std::vector<Aligned> values(3);
  incrementThrough(&values[2].value);
  CHECK(values[2].value == 1 && std::uintptr_t(values.data()) % 512 == 0);

  // The C and C++ libraries resize and free our blocks, and we free theirs.
  char text[] = "a line that is longer than its buffer\n";
  size_t size = 2;
  char *line = static_cast<char *>(malloc(size));
  CHECK(getline(&line, &size, fmemopen(text, sizeof text, "r")) > 2);
  std::string copy(line, line + 30);
  copy.append(1000, '.');
  free(line);
  free(strdup(text));

  // Other memory still has a device copy.
  int local[2] = {1, 2};
  acc_copyin(local);
  CHECK_SEPARATE(acc_is_present(local) && acc_deviceptr(local) != local);
  puts("ok");
}
