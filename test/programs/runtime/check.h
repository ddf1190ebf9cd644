#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                       \
  do {                                                                         \
    if (!(condition)) {                                                        \
      printf("line %d: %s\n", __LINE__, #condition);                           \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

/* For what holds only if the device has memory of its own. */
#define CHECK_SEPARATE(condition)                                              \
  CHECK(acc_get_device_type() == acc_device_host || (condition))
