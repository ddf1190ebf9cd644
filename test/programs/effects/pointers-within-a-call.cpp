// A function that writes through pointers to its own locals has no effect that
// its caller can see. One that can come by its caller's address has.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct Guard {
  int *to;
  explicit Guard(int *to) : to(to) {}
  ~Guard() { *to += 1; }
};
struct Heir : Guard {
  using Guard::Guard;
};
static void aim(const int **from, const int *at) { *from = at; }

static int confined(int x) {
  { Heir guard(&x); }
  return x;
}
static void by_number(uintptr_t at) { *(int *)at += 1; }
static void by_union(uintptr_t at) {
  union { uintptr_t number; int *pointer; } both = {at};
  *both.pointer += 1;
}
static void by_bytes(uintptr_t at) {
  int *pointer;
  memcpy(&pointer, &at, sizeof at);
  *pointer += 1;
}
static void by_void(void *at) { **(int **)at += 1; }
static void by_guard(int &x) { Heir guard(&x); }
static void by_recursion(int *first, int *second, int turns) {
  if (turns)
    by_recursion(second, first, turns - 1);
  else
    *first += 1;
}
static void by_alias(int *at) {
  int &same = *at;
  same += 1;
}
static void by_closure(int *at) {
  auto add = [&] { *at += 1; };
  add();
}
static void by_cast(const int &x) {
  const int *seen = &x;
  *const_cast<int *>(seen) += 1;
}
static void by_block_value(int *at) {
  *({
    int *same = at;
    same;
  }) += 1;
}
static void by_extent(int *at) {
  int *same = at, room[++*same > 0 ? 1 : 2];
  room[0] = 0;
}

int main() {
  int rows[4][64] = {}, calls[4] = {}, extras[4] = {1, 1, 1, 1}, width = 54;
#pragma acc parallel loop gang copy(rows, calls)
  for (int g = 0; g < 4; g++) {
    auto limit = [&] {
      const int *read;
      aim(&read, &width);
      return *read;
    };
    // These give what they read a second name, but only to read it.
    const int *extra = &extras[g];
    auto aliased = [&](int x) {
      const int &more = *extra;
      Guard guard(&x);
      return x + more;
    };
    auto nested = [&](int x) {
      auto read = [&] { return *extra; };
      int parts[2] = {x, read()};
      for (int &part : parts)
        part += 1;
      return parts[0] + parts[1];
    };
    int *count = &calls[g], own = 0, other = 0;
    by_number((uintptr_t)count);
    by_union((uintptr_t)count);
    by_bytes((uintptr_t)count);
    by_void(&count);
    by_guard(calls[g]);
    by_alias(count);
    by_closure(count);
    by_cast(calls[g]);
    by_recursion(&other, count, 1);
    by_recursion(&other, &own, 1);
    by_block_value(count);
    by_extent(count);
#pragma acc loop vector
    for (int i = 0; i < limit() + confined(3) + aliased(1) + nested(1); i++)
      rows[g][i] = calls[g] + own;
  }
  for (int g = 0; g < 4; g++)
    for (int i = 0; i < 64; i++)
      if (rows[g][i] != 12)
        return printf("rows[%d][%d] is %d\n", g, i, rows[g][i]), 1;
  puts("ok");
}
