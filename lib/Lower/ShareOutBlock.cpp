// Loops whose iterations divide evenly among the threads of a block need not
// stride, which saves a loop's set-up and registers. With 64 threads:
//
//   for (int i = threadIdx.x; i < 64; i += 64)
//   =>  const int i = threadIdx.x;

#include "Passes.h"

namespace acc2cuda {

void shareOutBlock(Kernel &K) {
  for (Loop &L : K.Loops) {
    if (L.Over.Grid || !llvm::isPowerOf2_32(L.Over.Threads) ||
        !L.canLoseHeader() ||
        (!L.Folded.empty() && !L.Folded.back()->canLoseHeader()))
      continue;
    const int64_t Threads =
        K.blockExtent(llvm::countr_zero(L.Over.Threads)).value_or(0);
    // The threads that one iteration of the outermost loop keeps busy.
    int64_t Inner = 1;
    for (const Loop *Each : L.Folded)
      Inner *= std::min(Each->Form->ConstantTrips.value_or(0), Threads + 1);
    const int64_t Trips = L.Form->ConstantTrips.value_or(0);
    if (!Threads || !Inner || !Trips || Trips > INT32_MAX || Threads % Inner ||
        Trips % (Threads / Inner))
      continue;
    L.PerRound = Threads / Inner;
    if (Trips == L.PerRound)
      L.Each = Share::One;
    else if (!L.Folded.empty())
      L.Each = Share::Equal;
  }
}

} // namespace acc2cuda
