// The warps of one block, with their shared memory and barriers.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_BLOCK_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_BLOCK_H

#include "Warp.h"

namespace acc2cuda::simulator {

class Block {
public:
  explicit Block(Run &Of);

  /// Makes it the grid's block number \p Rank.
  void start(std::uint64_t Rank);
  /// Returns false if it stops before its end, because some threads poll.
  bool run();
  void arrive(Warp &W, const Step &S, unsigned Barrier, Mask Lanes);

  std::uint64_t Number = 0;
  Dim3 Index{};
  std::vector<char> Shared;

private:
  struct Barrier {
    unsigned Arrived = 0, Votes = 0;
    /// Of the thread that came first.
    const Step *At = nullptr;
    Position First{};
  };

  [[noreturn]] void failStuck();

  Run &Of;
  std::deque<Warp> Warps;
  std::array<Barrier, 16> Barriers;
  bool Backwards = false;
};

} // namespace acc2cuda::simulator

#endif
