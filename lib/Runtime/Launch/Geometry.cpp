#include "Geometry.h"
#include "Exports.h"
#include "acc2cuda/Runtime/GpuLimits.h"

#include <algorithm>
#include <bit>

namespace acc2cuda::runtime {
namespace {

using gpu::MostBlocksInX, gpu::MostBlocksInYZ;
using gpu::MostThreads, gpu::MostThreadsInZ;

constexpr long long Warp = gpu::WarpSize;
/// Kernels that stride count on a thread's index and the stride fitting an int.
constexpr long long MostThreadsInX = 1LL << 30;

long long divideUp(long long Count, long long Size) {
  return Count / Size + (Count % Size != 0);
}

Extent clampBlock(const Extent &Wanted, long long Most) {
  const long long X = std::clamp(Wanted[0], 1LL, Most);
  const long long Y = std::clamp(Wanted[1], 1LL, Most / X);
  return {X, Y,
          std::clamp(Wanted[2], 1LL, std::min(Most / X / Y, MostThreadsInZ))};
}

long long mostBlocks(int Axis, const Extent &Block) {
  return Axis ? MostBlocksInYZ : MostThreadsInX / Block[0];
}

/// The least power of two that covers `Trips`, but at most `Most`.
long long threadsFor(long long Trips, long long Most) {
  if (Trips == ACC2CUDA_UNKNOWN_TRIPS || Trips >= Most)
    return Most;
  return std::bit_ceil(unsigned(std::max(Trips, 1LL)));
}

} // namespace

std::string Extent::str() const {
  std::string Text = std::to_string((*this)[0]);
  const int Last = (*this)[2] > 1 ? 2 : int((*this)[1] > 1);
  for (int Axis = 1; Axis <= Last; ++Axis)
    Text += 'x' + std::to_string((*this)[Axis]);
  return Text;
}

void Geometry::setBlock(const Extent &Wanted) {
  const long long Warps =
      divideUp(std::clamp(Wanted[0], 1LL, MostThreads), Warp);
  Threads = clampBlock({Warps * Warp, Wanted[1], Wanted[2]}, MostThreads);
}

void Geometry::fitBlock(int Count, const Extent &Trips) {
  const long long Total = std::clamp<long long>(Count, 1, MostThreads);
  // Rows wide enough to coalesce, and several of them to share cached lines.
  const long long X =
      threadsFor(Trips[0], std::min(Total, std::max(Warp, Total / 4)));
  const long long Y = threadsFor(Trips[1], Total / X);
  const long long Z =
      threadsFor(Trips[2], std::min(Total / X / Y, MostThreadsInZ));
  Threads = {std::max(threadsFor(Trips[0], Total / Y / Z),
                      std::min(Total, Warp) / Y / Z),
             Y, Z};
}

void Geometry::limitBlock(int Count) { Threads = clampBlock(Threads, Count); }

void Geometry::setGangs(int Axis, long long Count) {
  Gangs[Axis] = std::max(Count, 1LL);
}

void Geometry::cover(int Axis, long long Trips, unsigned ThreadAxes) {
  Loops.push_back({Axis, Trips, ThreadAxes});
  UnknownTrips |= Trips == ACC2CUDA_UNKNOWN_TRIPS;
}

void Geometry::span(int Axis, long long Trips, unsigned ThreadAxes) {
  Loops.push_back({Axis, Trips, ThreadAxes});
  Spans = true;
}

void Geometry::clear() {
  Threads = {};
  Gangs = {0, 0, 0};
  Loops.clear();
  UnknownTrips = Spans = false;
}

long long Geometry::Loop::perBlock(const Extent &Block) const {
  long long Count = 1;
  for (int Each = 0; Each < 3; ++Each)
    if (ThreadAxes & (1U << Each))
      Count *= Block[Each];
  return Count;
}

std::optional<Slice>
Geometry::slice(const Extent &Block,
                const std::optional<Slice> &Previous) const {
  Slice Next;
  // Counts like an odometer: an axis that is done starts over, and moves the
  // next.
  bool Carry = Previous.has_value();
  for (const Loop &L : Loops) {
    if (L.Trips <= 0)
      return std::nullopt;
    const long long PerBlock = L.perBlock(Block);
    long long &Offset = Next.Offset[L.Axis];
    Offset = Previous ? Previous->Offset[L.Axis] : 0;
    if (Carry) {
      const long long Done = Previous->Grid[L.Axis] * PerBlock;
      Carry = Done >= L.Trips - Offset;
      Offset = Carry ? 0 : Offset + Done;
    }
    Next.Grid[L.Axis] = std::min(divideUp(L.Trips - Offset, PerBlock),
                                 L.Axis ? MostBlocksInYZ : MostBlocksInX);
  }
  return Carry ? std::nullopt : std::optional(Next);
}

Extent Geometry::grid(const Extent &Block, long long ResidentBlocks,
                      long long MostBlocks) const {
  Extent Grid;
  for (const Loop &L : Loops) {
    const long long Blocks =
        L.Trips == ACC2CUDA_UNKNOWN_TRIPS
            ? ResidentBlocks
            : divideUp(std::max(L.Trips, 1LL), L.perBlock(Block));

    Grid[L.Axis] =
        std::max(Grid[L.Axis], std::min(Blocks, mostBlocks(L.Axis, Block)));
  }
  long long Left = MostBlocks;
  for (int Axis = 0; Axis < 3; ++Axis)
    if (Gangs[Axis]) {
      Grid[Axis] = std::min(Gangs[Axis], mostBlocks(Axis, Block));
      Left /= Gangs[Axis];
    }
  if (MostBlocks == 0)
    return Grid;
  for (int Axis = 0; Axis < 3; ++Axis)
    if (!Gangs[Axis]) {
      Grid[Axis] = std::min(Grid[Axis], std::max(Left, 1LL));
      Left /= Grid[Axis];
    }
  return Grid;
}

} // namespace acc2cuda::runtime
