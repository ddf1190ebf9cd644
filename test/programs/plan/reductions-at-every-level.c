// Reductions over workers and lanes, on members, elements and mixed structs.
#include "check.h"

enum { G = 9, W = 13, V = 77, N = 5003 };
struct totals {
  int count;
  double weight[2];
};
static long plane[G], row[G][W], y[G];

int main(void) {
  long all = 5;
#pragma acc parallel loop gang num_workers(100) vector_length(48) reduction(+ : all)
  for (int g = 0; g < G; g++) {
    long sum = g;
#pragma acc loop worker reduction(+ : sum)
    for (int w = 0; w < W; w++) {
      int high = -1;
#pragma acc loop vector reduction(max : high) reduction(+ : sum)
      for (int v = 0; v < V - w; v++) {
        high = v > high ? v : high;
        sum++;
      }
      row[g][w] = high;
      sum += 1000;
    }
    plane[g] = sum;
    all += sum;
  }
  long each = W * V - W * (W - 1) / 2 + 1000 * W;
  for (int g = 0; g < G; g++) {
    EXPECT(plane[g], g + each);
    EXPECT(row[g][W - 1], V - W);
  }
  EXPECT(all, 5 + G * each + G * (G - 1) / 2);

  struct totals t = {1, {2, 3}}, other = {0, {0, 7}};
#pragma acc parallel loop reduction(+ : t) reduction(+ : other.count)
  for (int i = 0; i < N; i++) {
    t.count++;
    t.weight[i % 2] += 0.5;
    other.count += 2;
  }
  EXPECT(t.count, N + 1);
  EXPECT(t.weight[0] + t.weight[1], 5 + 0.5 * N);
  EXPECT(other.count, 2 * N);

#pragma acc parallel loop gang
  for (int g = 0; g < G; g++) {
    y[g] = g;
#pragma acc loop vector reduction(+ : y[g])
    for (int i = 0; i < N; i++)
      y[g] += 2;
  }
  for (int g = 0; g < G; g++)
    EXPECT(y[g], g + 2 * N);

  // With one gang, the result is there as soon as the loop ends.
  long sum = 99, copy = 0;
#pragma acc parallel copy(sum, copy)
  {
    sum = 1;
#pragma acc loop vector reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += 2;
    copy = sum;
  }
  EXPECT(copy, 1 + 2 * N);

  // The gangs' results are added when the region ends.
#pragma acc parallel copy(sum)
  {
    for (int round = 0; round < 3; round++)
#pragma acc loop gang reduction(+ : sum)
      for (int i = 0; i < N; i++)
        sum += round;
  }
  EXPECT(sum, 1 + 5 * N);
  puts("ok");
}
