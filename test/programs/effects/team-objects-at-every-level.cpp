// Each piece of code runs between parallel loops: in a gang, in a worker, in a
// vector routine and on the host. All must leave the same data.
#include <cstdio>
#include <cstring>
#include <initializer_list>

constexpr int Teams = 6, Lanes = 70;

struct Data {
  int log[4];
  int row[Lanes];
};

struct Guard {
  int *count;
  int value = 5;
  explicit Guard(int *to) : count(to) { *count += 1; }
  Guard(const Guard &other) : count(other.count) { *count += 1000; }
  ~Guard() { *count += 100 * value; }
};
struct Ticket {
  int *count;
  int number = ++*count;
};
struct Anchored {
  int cells[Lanes] = {};
  int *first = cells;
};
struct Memo {
  mutable int hits = 0;
  int get() const { return ++hits; }
};
struct Pair {
  int low, high;
};
struct Countdown {
  int *left;
  explicit operator bool() const { return ++*left < 3; }
};
static Pair next_pair(int *count) { return {++*count, 7}; }
static void twice(int &k) { k *= 2; }
static int which(int &) { return 1; }
static int which(const int &) { return 2; }

#define LANES(statement)                                                       \
  _Pragma("acc loop vector") for (int i = 0; i < Lanes; i++) statement

#define CASE(name, ...)                                                        \
  _Pragma("acc routine vector") static void name##_routine(Data &d) {          \
    __VA_ARGS__                                                                \
  }                                                                            \
  static bool name() {                                                         \
    Data gang[Teams] = {}, worker[Teams] = {}, called[Teams] = {}, host = {};  \
    name##_routine(host);                                                      \
    _Pragma("acc parallel loop gang num_gangs(2) copy(gang)")                  \
    for (int t = 0; t < Teams; t++) {                                          \
      Data &d = gang[t];                                                       \
      __VA_ARGS__                                                              \
    }                                                                          \
    _Pragma("acc parallel loop worker num_gangs(1) num_workers(4) copy(worker)") \
    for (int t = 0; t < Teams; t++) {                                          \
      Data &d = worker[t];                                                     \
      __VA_ARGS__                                                              \
    }                                                                          \
    _Pragma("acc parallel loop gang num_gangs(2) copy(called)")                \
    for (int t = 0; t < Teams; t++)                                            \
      name##_routine(called[t]);                                               \
    bool same = true;                                                          \
    for (const Data *all : {gang, worker, called})                             \
      same &= !std::memcmp(&all[Teams - 1], &host, sizeof host);               \
    return same || !std::puts(#name);                                          \
  }

CASE(copies, Guard first(d.log), second = first, more[2] = {Guard(d.log + 1), Guard(d.log + 2)};
     LANES(d.row[i] = first.value + second.value + more[1].value);)
CASE(member_initialiser, Ticket ticket{d.log}; LANES(d.row[i] = ticket.number);)
CASE(pointer_to_itself, Anchored a; LANES(a.first[i] = i); LANES(d.row[i] = a.cells[Lanes - 1 - i]);)
CASE(extended, const Guard &guard = Guard(d.log); Anchored &&a = Anchored{};
     const int &number = d.log[1]++; LANES(a.cells[i] = guard.value + number);
     d.log[2] = a.cells[9];)
CASE(temporary, int seen = Guard(d.log).value; LANES(d.row[i] = seen + Memo().get());)
CASE(mutable_member, const Memo memo; memo.get(); LANES(d.row[i] = memo.hits); d.log[0] = memo.get();)
CASE(cast_away, int cells[Lanes] = {}; const int *seen = cells;
     LANES(const_cast<int *>(seen)[i] = i); LANES(d.row[i] = cells[Lanes - 1 - i]);)
CASE(stays_constant, const int values[2] = {d.log[0]++, 3}; LANES(d.row[i] = which(values[1]));)
CASE(binding, auto [low, high] = next_pair(d.log); twice(high); LANES(d.row[i] = low + high);)
CASE(counter, auto next = [k = 3]() mutable { return ++k; }; d.log[0] = next();
     const int last = next(); LANES(d.row[i] = last);)
CASE(writer, int sum = 0; auto add = [&](int x) { sum += x; d.log[0]++; }; add(3);
     LANES(d.row[i] = sum); add(4); LANES(d.row[i] += sum);)
CASE(moved_address, const int table[3] = {4, 5, 6}; const int *p = table;
     if (!d.log[0]++) p = table + 2; LANES(d.row[i] = *p);)
CASE(headers, for (Guard guard(d.log); guard.value < 8; guard.value++) LANES(d.row[i] += guard.value);
     if (Guard other(d.log + 1); other.value) LANES(d.row[i] += 1);
     while (Countdown{d.log + 2}) LANES(d.row[i] += d.log[2]);)
CASE(left_early, for (int k = 0; k < 4; k++) {
  Guard guard(d.log);
  if (k == 1) continue;
  LANES(d.row[i] += d.log[0]);
  if (k == 2) break;
})
// No variable can stand for these, so a gang is one thread.
CASE(condition, int left = 3; while (int k = left--) { twice(k); LANES(d.row[i] += k); })
CASE(element, const int list[2] = {1, 2}; for (int k : list) { twice(k); LANES(d.row[i] += k); })

int main() {
  if (copies() & member_initialiser() & pointer_to_itself() & extended() &
      temporary() & mutable_member() & cast_away() & stays_constant() &
      binding() & counter() & writer() & moved_address() & headers() &
      left_early() & condition() & int(element()))
    std::puts("ok");
}
