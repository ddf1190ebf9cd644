// A lambda that a launcher calls from its gang loop calls a vector routine.
#include <cstdio>

template <class Team> void each_team(int teams, Team team) {
#pragma acc parallel loop gang
  for (int t = 0; t < teams; t++) team(t);
}

#pragma acc routine vector
void ramp(float *row, int count, float start) {
#pragma acc loop vector
  for (int j = 0; j < count; j++) row[j] = start + 2 * j;
}

int main() {
  const int teams = 4, width = 50;
  float *cells = new float[teams * width];
#pragma acc data copyout(cells[0:teams * width])
  each_team(teams, [=](int t) { ramp(cells + t * width, width, t); });
  for (int k = 0; k < teams * width; k++)
    if (cells[k] != k / width + 2 * (k % width)) return printf("wrong at %d\n", k), 1;
  delete[] cells;
  puts("ok");
}
