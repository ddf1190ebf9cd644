// Broadcasts and reductions, on blocks of each shape, free of races.
// RUN: %{emulate} -gpu=racecheck
// RUN: %t 1 1 identities in_block in_vector start scalar small large check
// RUN: %t 3,2,2 96 in_block in_vector start scalar small large check
// RUN: %t 35 32,2 in_block in_vector in_warp start scalar small large check
// RUN: %t 1 1024 in_block
// RUN: %if toolkit %{ %{for-gpus} %}
// RUN: %if toolkit %{ %{simulate-both} 1 1 identities in_block in_vector start scalar small large check %}
// RUN: %if toolkit %{ %{simulate-both} 3,2,2 96 in_block in_vector start scalar small large check %}
// RUN: %if toolkit %{ %{simulate-both} 35 32,2 in_block in_vector in_warp start scalar small large check %}
#include <acc2cuda/device.cuh>
#define KERNEL extern "C" __global__ void

enum class Level : short { Low = -3 };
struct Pair {
  __device__ Pair(double a, char b = 0) : a(a), b(b) {}
  __device__ Pair operator+(Pair p) const { return Pair(a + p.a, b ^ p.b); }
  double a;
  char b;
};

KERNEL identities() {
  using acc::identity;
  assert((identity<acc::max, signed char>() == -128));
  assert((identity<acc::min, long>() == LONG_MAX));
  assert((identity<acc::max, unsigned>() == 0));
  assert((identity<acc::min, unsigned short>() == 65535));
  assert((identity<acc::min, bool>() && !identity<acc::max, bool>()));
  assert((identity<acc::max, float>() == -INFINITY));
  assert((identity<acc::max, Level>() == Level(SHRT_MIN)));
  assert((identity<acc::bit_and, unsigned long>() == ULONG_MAX));
  assert((identity<acc::logical_and, double>() == 1));
  assert((identity<acc::multiply, Pair>().a == 1));
}

template <class Team> __device__ void in_team(int *shared, char *scratch) {
  const int rank = Team::rank(), size = Team::size();
  for (int round = 1; round <= 2; ++round)
    assert((acc::reduce<acc::add, Team>(round * rank) ==
            round * size * (size - 1) / 2));
  assert((acc::reduce<acc::max, Team>(-1.5 - rank) == -1.5));
  assert((acc::reduce<acc::logical_or, Team>(rank == size - 1)));
  const Pair sum = acc::reduce<acc::add, Team>(Pair(0.5, rank == 0));
  assert(sum.a == size / 2.0 && sum.b == 1);

  char text[259];
  memset(text, rank + 1, sizeof text);
  acc::broadcast<Team>(text);
  assert(text[0] == 1 && text[255] == 1 && text[258] == 1);

  if (rank == 0)
    shared[0] = shared[1] = 100;
  int mine[2] = {1, 2};
  acc::reduce_into<acc::add, Team>(shared, mine, 2);
  int *large = (int *)(scratch + acc::block::rank() * 1024);
  memcpy(large, mine, sizeof mine);
  acc::reduce_scratch_into<acc::add, Team>(shared, large, 2, 1024);
  assert(shared[0] == 100 + 2 * size && shared[1] == 100 + 4 * size);
}

#define PARAMETERS int *device, int *, acc::reduction<int> target, char *scratch
#define BLOCK (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z))
#define SCRATCH (scratch + BLOCK * acc::block::size() * 1024)
__shared__ int of_row[32][2];

KERNEL in_block(PARAMETERS) { in_team<acc::block>(of_row[0], SCRATCH); }
KERNEL in_warp(PARAMETERS) { in_team<acc::warp>(of_row[threadIdx.y], SCRATCH); }
KERNEL in_vector(PARAMETERS) {
  in_team<acc::vector>(of_row[threadIdx.y], SCRATCH);
}

// Each of these adds one for each thread to the first elements.
KERNEL start(int *device) {
  if (BLOCK == 0 && acc::block::rank() == 0)
    for (int i = 0; i < 101; ++i)
      device[i] = i;
}
KERNEL scalar(PARAMETERS) { acc::reduce_grid<acc::add>(target, 1); }
KERNEL small(PARAMETERS) {
  int mine[3] = {1, 1, 1};
  acc::reduce_grid<acc::add>(target, mine, 3);
}
KERNEL large(PARAMETERS) {
  int *mine = (int *)(SCRATCH + acc::block::rank() * 1024);
  acc::fill_identity<acc::multiply>(mine, 100);
  acc::reduce_scratch_grid<acc::add>(target, mine, 100, 1024);
}
KERNEL check(int *device) {
  const int threads = gridDim.x * gridDim.y * gridDim.z * acc::block::size();
  for (int i = 0; i < 101; ++i)
    assert(device[i] == i + threads * ((i < 1) + (i < 3) + (i < 100)));
}
