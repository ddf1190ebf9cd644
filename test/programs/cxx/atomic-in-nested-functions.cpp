// `atomic` holds in every function that device code can contain.
#include <stdio.h>

struct narrow {
  int *to;
  int &operator()() const { return *to; }
};
struct wide {
  long *to;
  long &operator()() const { return *to; }
};

template <class Cell> void by_width(Cell cell) {
  if constexpr (sizeof(cell()) == 4) {
#pragma acc atomic
    cell() += 1;
  } else {
#pragma acc atomic
    cell() += 2;
  }
#pragma acc atomic
  cell()++;
}

struct counted {
  int ticket;
  counted(int *count)
      : ticket([count] {
          int mine;
#pragma acc atomic capture
          mine = ++*count;
          return mine;
        }()) {}
};

static void with_local_class(int *count) {
  struct adder {
    void add(int *to) {
#pragma acc atomic
      *to += 1;
    }
  };
  adder().add(count);
}

int main() {
  int counts[5] = {};
  long sums[2] = {};
#pragma acc parallel loop copy(counts, sums)
  for (int i = 0; i < 300; i++) {
    auto add = [](auto cell) {
#pragma acc atomic
      cell() += 1;
    };
    add(narrow{counts});
    add(wide{sums});
    by_width(narrow{counts + 1});
    by_width(wide{sums + 1});
    counted(counts + 2);
    with_local_class(counts + 3);
    struct local {
      static void add(int &to) {
#pragma acc atomic
        to += 1;
      }
    };
    local::add(counts[4]);
  }
  if (counts[0] != 300 || counts[1] != 600 || counts[2] != 300 ||
      counts[3] != 300 || counts[4] != 300 || sums[0] != 300 || sums[1] != 900)
    return 1;
  puts("ok");
}
