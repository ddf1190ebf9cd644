// Each piece of code runs between parallel loops: in a gang, in a worker, in a
// worker routine and on the host. All must leave the same data.
#include <stdio.h>
#include <string.h>

enum { TEAMS = 6, WIDTH = 70 };

struct data {
  int log[4];
  int row[WIDTH];
};

#define LANES(statement)                                                       \
  _Pragma("acc loop vector") for (int i = 0; i < WIDTH; i++) statement

// Adds to each element, and returns the sum.
#pragma acc routine vector
static int add(int *row, int amount) {
  int sum = 0;
#pragma acc loop vector reduction(+ : sum)
  for (int i = 0; i < WIDTH; i++)
    sum += row[i] += amount;
  return sum;
}

#pragma acc routine vector
static void reverse(int *row) {
  int copy[WIDTH];
  LANES(copy[i] = row[i]);
  LANES(row[i] = copy[WIDTH - 1 - i] + i);
}

// The first thread moves the pointer that all were given.
#pragma acc routine vector
static void weigh(int *row, const int *weights) {
  if (row[0]++ >= 0)
    weights++;
  LANES(row[i] += *weights);
}

static void step(int *k) { ++*k; }
static void release(int **count) { **count += 10; }

#define CASE(name, ...)                                                        \
  _Pragma("acc routine worker") static void name##_routine(struct data *d) {   \
    __VA_ARGS__                                                                \
  }                                                                            \
  static int name(void) {                                                      \
    struct data all[3][TEAMS] = {0}, host = {0};                               \
    name##_routine(&host);                                                     \
    _Pragma("acc parallel loop gang num_gangs(2) copy(all)")                   \
    for (int t = 0; t < TEAMS; t++) {                                          \
      struct data *d = &all[0][t];                                             \
      __VA_ARGS__                                                              \
    }                                                                          \
    _Pragma("acc parallel loop worker num_gangs(1) num_workers(4) copy(all)")  \
    for (int t = 0; t < TEAMS; t++) {                                          \
      struct data *d = &all[1][t];                                             \
      __VA_ARGS__                                                              \
    }                                                                          \
    _Pragma("acc parallel loop gang num_gangs(2) copy(all)")                   \
    for (int t = 0; t < TEAMS; t++)                                            \
      name##_routine(&all[2][t]);                                              \
    int same = 1;                                                              \
    for (int level = 0; level < 3; level++)                                    \
      same &= !memcmp(&all[level][TEAMS - 1], &host, sizeof host);             \
    return same || !puts(#name);                                               \
  }

CASE(literals, int *a, *b = &(int){3}; a = (int[WIDTH]){[2] = 9}; LANES(a[i] += i + *b);
     *b += add((int[WIDTH]){1}, 2); LANES(d->row[i] = a[WIDTH - 1 - i] + *b);)
CASE(cleanup, __attribute__((cleanup(release))) int *count = d->log; LANES(d->row[i] = *count);)
CASE(header, for (int k = d->log[0]; k < 3; step(&k)) { d->log[0] += 5; LANES(d->row[i] += k); })
CASE(condition, int k = 0, j; do LANES(d->row[i] += k); while (j = k++, d->log[0]++ < 2);
     LANES(d->row[i] += j);)
CASE(argument_read, add(d->row, d->row[0] + 1); add(d->row, d->row[9]);)
CASE(argument_written, add(d->row, ++d->log[0]);)
CASE(nested_calls, d->log[0] = add(d->row, add(d->row, 1));)
CASE(calls_in_order, int sum = add(d->row, 1), first = d->row[0];
     reverse(d->row), reverse(d->row); d->log[0] = sum + first;)
CASE(calls_in_header, while (add(d->row, 1) < 900 && d->log[0]++ < 5) d->row[3] += 50;)
CASE(lent_table, const int weights[2] = {3, 4}; weigh(d->row, weights);)
CASE(conditional_call, d->log[0] = d->log[1]++ ? 0 : add(d->row, 2);)
CASE(into_loop, int k = 0; d->log[0] = 2; switch (d->log[0]) {
  for (; k < 2; k++) {
  case 1:
    LANES(d->row[i] += d->log[0]);
  case 2:
    d->log[0]++;
  }
})

// A label is known in its whole function, so this one cannot be a case.
static int into_block(void) {
  int log[TEAMS] = {0}, out[TEAMS][WIDTH];
#pragma acc parallel loop gang copy(log) copyout(out)
  for (int t = 0; t < TEAMS; t++) {
    if (t % 2)
      goto inside;
    {
      log[t] += 1;
    inside:
      log[t] += 10;
    }
    LANES(out[t][i] = log[t]);
  }
  return (out[0][WIDTH - 1] == 11 && out[1][WIDTH - 1] == 10) || !puts("into_block");
}

int main(void) {
  if (literals() & cleanup() & header() & condition() & argument_read() &
      argument_written() & nested_calls() & calls_in_order() &
      calls_in_header() & lent_table() & conditional_call() & into_loop() &
      into_block())
    puts("ok");
}
