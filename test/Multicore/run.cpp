// RUN: %acc2cuda++ -acc=multicore %s -o %t
// RUN: env ACC_NUM_CORES=3 %t | FileCheck %s

extern "C" int printf(const char *, ...);

template <class T> T least(const T (&values)[4]) {
  T result = 9;
#pragma acc parallel loop reduction(min : result)
  for (T value : values)
    result = value < result ? value : result;
  return result;
}

int main() {
  const float floats[] = {4, 2.5f, 7, 3};
  const double doubles[] = {4, 8, 7, 1.5};
  _Complex double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += i;
  // CHECK: 2.5 1.5 4950
  printf("%g %g %g\n", least(floats), least(doubles), __real__ sum);
}
