// CHECK(condition) reports a failure and goes on; finish() gives the verdict.
#include <stdio.h>

static int failures;
#define CHECK(...)                                                             \
  ((__VA_ARGS__) ? 0 : (++failures, printf("line %d is wrong\n", __LINE__)))

static int finish(void) {
  puts(failures ? "failed" : "ok");
  return failures != 0;
}
