// Some instantiations of one text call a vector routine, and others do not.
#include <cstdio>

constexpr int Gangs = 3, Lanes = 70;

#pragma acc routine vector
static void add(int *row, int amount) {
#pragma acc loop vector
  for (int i = 0; i < Lanes; i++)
    row[i] += amount;
}

template <class Action> void counted(int *count, Action action) {
  ++*count;
  action();
}

template <class Team> void each_team(int (*out)[Lanes], Team team) {
#pragma acc parallel loop gang copy(out[0:Gangs])
  for (int g = 0; g < Gangs; g++)
    team(out[g]);
}

int main() {
  int out[Gangs][Lanes] = {}, counts[Gangs][Lanes] = {};
#pragma acc parallel loop collapse(2) copy(out, counts)
  for (int g = 0; g < Gangs; g++)
    for (int i = 0; i < Lanes; i++)
      counted(&counts[g][i], [&] { out[g][i] += 1; });
#pragma acc parallel loop gang copy(out, counts)
  for (int g = 0; g < Gangs; g++)
    counted(counts[g], [&] { add(out[g], 10); });
  each_team(out, [](auto *row) {
    row[0] += 100;
    add(row, row[0]);
  });
  if (counts[2][0] == 2 && counts[2][9] == 1 && out[2][0] == 222 &&
      out[2][Lanes - 1] == 122)
    std::puts("ok");
}
