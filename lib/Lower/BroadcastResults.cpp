// Each thread of a team has a copy of its small variables. What the first
// thread sets alone, the others are given, unless nothing reads it again.
//
//   if (threadIdx.x == 0)           if (threadIdx.x == 0)
//     slot = next[g]++;       =>      slot = next[g]++;
//                                   acc::broadcast<acc::block>(slot);

#include "Passes.h"

#include "llvm/ADT/SetVector.h"

namespace acc2cuda {
namespace {

using Kind = Node::Kind;

Nodes broadcastsFor(const Node &Led) {
  llvm::SmallSetVector<const clang::VarDecl *, 4> Stale;
  for (const Node &N : Led.Children) {
    Stale.insert_range(N.Sets);
    for (const clang::VarDecl *V : N.LastUses)
      Stale.remove(V);
  }
  Nodes Result;
  for (const clang::VarDecl *V : Stale)
    Result.push_back({.Is = Kind::Broadcast, .By = Led.By, .Object = {V}});
  return Result;
}

} // namespace

void broadcastResults(Kernel &K) {
  forEachNode(K.Tree, [](Node &N) {
    if (N.Is == Kind::Once)
      llvm::append_range(N.Children, broadcastsFor(N));
    Nodes Result;
    for (Node &Child : N.Children) {
      const Nodes Added =
          Child.Is == Kind::Guard ? broadcastsFor(Child) : Nodes();
      Result.push_back(std::move(Child));
      llvm::append_range(Result, Added);
    }
    N.Children = std::move(Result);
    return true;
  });
}

} // namespace acc2cuda
