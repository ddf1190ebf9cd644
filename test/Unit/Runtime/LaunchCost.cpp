// Measures the runtime's own cost of a launch with four present arrays, against
// a driver that does nothing. A benchmark, not a test.

#include "NullCuda.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <openacc.h>

namespace {

constexpr long long Length = 16;
constexpr int Mappings = 100000;
using Array = std::array<double, Length>;
using Four = std::array<Array *, 4>;

/// What the compiler writes for `parallel loop present(...)`.
void launch(acc2cuda_kernel &Kernel, const Four &Arrays) {
  ACC2CUDA_DIRECTIVE(R, "test.c", 7, 0, 9, 1, 10);
  acc2cuda_offloads(R);
  for (Array *const &A : Arrays)
    acc2cuda_elements(R, ACC2CUDA_PRESENT, "a", A, &A, 0, Length,
                      sizeof(double));
  acc2cuda_enter(R);
  acc2cuda_block(R, 128, 1, 1);
  acc2cuda_cover(R, 0, Length, ACC2CUDA_THREADS_X);
  for (const Array *A : Arrays)
    acc2cuda_arg_address(R, "a", A, ACC2CUDA_DEREFERENCED);
  ACC2CUDA_ARG(R, long long, Length);
  acc2cuda_launch(R, &Kernel);
}

/// The median of several rounds, in nanoseconds of processor time.
double measure(acc2cuda_kernel &Kernel, const Four &Arrays) {
  constexpr int Launches = 200000;
  std::array<double, 9> Rounds{};
  for (double &Time : Rounds) {
    const std::clock_t Start = std::clock();
    for (int I = 0; I < Launches; ++I)
      launch(Kernel, Arrays);
    Time = 1e9 * double(std::clock() - Start) / CLOCKS_PER_SEC / Launches;
  }
  std::ranges::sort(Rounds);
  return Rounds[Rounds.size() / 2];
}

} // namespace

int main() {
  acc2cuda::test::TestModule File;
  std::vector<Array> Data(Mappings);
  const Four Arrays = {&Data[1], &Data[Mappings / 3], &Data[Mappings / 2],
                       &Data[Mappings - 2]};
  for (Array *A : Arrays)
    acc_create(*A);
  std::printf("4 mappings: %.0f ns a launch\n", measure(File.Kernel, Arrays));
  for (Array &A : Data)
    acc_create(A);
  std::printf("%d mappings: %.0f ns a launch\n", Mappings,
              measure(File.Kernel, Arrays));
}
