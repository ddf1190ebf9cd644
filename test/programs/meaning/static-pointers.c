// Pointers that initialisers aim at other static objects lead to their copies.
#include <stdio.h>
#include <string.h>

#define CHECK(test) ((test) || (wrong = printf("line %d\n", __LINE__)))

struct node {
  struct node *next;
  int value;
};
extern struct node last;
struct node first = {&last, 1}, last = {&first, 20};

int total;
int *to_total = &total;
char buffer[8] = "";
char *cursor = buffer + 1, *end = buffer + 8;
const char *names[] = {"low", "middle", "high"};
int *primes = (int[]){2, 3, 5};
int row[4] = {1, 2, 3, 4}, other_row[4] = {5, 6, 7, 8};
int *chosen = row;
struct {
  int count;
  short items[];
} flexible = {3, {4, 5, 6}};

struct {
  int count;
  long *items[];
} listed = {2, {&(long){30}, &(long){40}}};
struct {
  double *data;
} numbered = {&(double){0.5}};

static void put(char c) {
  if (cursor < end)
    *cursor++ = c;
}
static int ring(void) { return first.next->value + first.next->next->value; }
static int third(void) { return chosen[2] + primes[2]; }
static int last_item(void) { return flexible.items[flexible.count - 1]++; }

int main(void) {
  int wrong = 0, got = 0, lengths[3];
#pragma acc serial copy(got)
  {
    got = ring();
    *to_total += 5;
    put('a');
  }
  CHECK(got == 21 && total == 5 && to_total == &total && first.next == &last);
  CHECK(cursor == buffer + 2 && buffer[1] == 'a');

  // The pointer moves on from one region to the next, while it stays present.
#pragma acc data copy(cursor, buffer)
  for (int i = 0; i < 2; i++) {
#pragma acc serial async
    put('b' + i);
#pragma acc wait
  }
  CHECK(cursor == buffer + 4 && !strcmp(buffer + 1, "abc"));

  // So does one that the host has aimed at other data.
  char line[4] = "";
  cursor = line, end = line + 2;
#pragma acc serial copy(line)
  for (int i = 0; i < 3; i++)
    put('x');
  CHECK(cursor == line + 2 && !strcmp(line, "xx"));

#pragma acc parallel loop copyout(lengths)
  for (int i = 0; i < 3; i++)
    lengths[i] = strlen(names[i]);
  CHECK(lengths[0] == 3 && lengths[1] == 6 && lengths[2] == 4);

  // One that is only copied keeps the host's address.
  const char *labels[3];
#pragma acc parallel loop copyout(labels)
  for (int i = 0; i < 3; i++)
    labels[i] = names[2 - i];
  CHECK(labels[0] == names[2]);

#pragma acc serial copy(got)
  got = third();
  CHECK(got == 8);
  chosen = other_row;
#pragma acc serial copy(got, other_row)
  got = third();
  CHECK(got == 12 && chosen == other_row);

  static int counts[2] = {7, 9}, *second = counts + 1;
#pragma acc serial copy(got)
  got = last_item() + (*second)++;
#pragma acc serial copy(got)
  got += flexible.items[1];
  CHECK(got == 20 && counts[1] == 10 && flexible.items[2] == 7);

#pragma acc serial copy(got)
  got = *listed.items[1] * *(double *)(unsigned long)numbered.data;
  CHECK(got == 20);
  if (!wrong)
    puts("ok");
}
