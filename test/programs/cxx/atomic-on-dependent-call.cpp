// In a template, nothing tells that these calls give references.
#include <stdio.h>

struct view {
  int *data;
  int &operator()(int i) const { return data[i]; }
  int &at(int i) const { return data[i]; }
};

template <class View> void count(View v, int n, int *tickets) {
#pragma acc parallel loop firstprivate(v) copyout(tickets[0 : n])
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    v(0) += 2;
    if (i % 2)
#pragma acc atomic update
      v(1)++;
#pragma acc atomic write
    v.at(2) = 9;
#pragma acc atomic capture
    {
      tickets[i] = v(3);
      v(3) = v(3) + 1;
    }
    [&](auto &same) {
#pragma acc atomic
      same(4) -= 1;
    }(v);
  }
}

int main() {
  int cells[5] = {}, tickets[300];
#pragma acc data copy(cells)
  {
    view v;
#pragma acc host_data use_device(cells)
    v.data = cells;
    count(v, 300, tickets);
  }
  long sum = 0;
  for (int ticket : tickets)
    sum += ticket;
  if (cells[0] != 600 || cells[1] != 150 || cells[2] != 9 || cells[3] != 300 ||
      cells[4] != -300 || sum != 299 * 150)
    return 1;
  puts("ok");
}
