// A block's barrier inside a worker loop would hang when its rows take
// different paths. So a worker whose lanes have to meet is made one warp, as
// the standard allows (OpenACC 3.3, 2.5.12):
//
//   num_workers(4) vector_length(64)    =>    a block of 32 by 4 threads

#include "Passes.h"

namespace acc2cuda {

void fitWorkersToWarps(Kernel &K) {
  using Kind = Node::Kind;
  auto NeedsWarp = [](const Node &N) {
    if (N.Is == Kind::Storage)
      return N.Object.At.Owner == Team::Warp;
    if (N.Is == Kind::Combine)
      return N.R->By == Team::Warp;
    // With rows, a routine takes its team to be one warp.
    return N.By == Team::Warp &&
           llvm::is_contained({Kind::Guard, Kind::Once, Kind::Barrier,
                               Kind::Repeat, Kind::Call},
                              N.Is);
  };
  const bool RowsAndCalls =
      anyNode(K.Tree, [](const Node &N) { return N.Is == Kind::Call; }) &&
      llvm::any_of(K.Loops,
                   [](const Loop &L) { return L.Over.Threads == ThreadsY; });
  if (!K.Region || !(RowsAndCalls || anyNode(K.Tree, NeedsWarp)))
    return;
  K.Block[0] = {WarpSize};
  K.Block[1] = {K.MostWorkers};
}

} // namespace acc2cuda
