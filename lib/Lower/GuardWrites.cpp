// What a gang or worker does to memory happens once, so the team's first thread
// does it (OpenACC 3.3, 1.2). Neighbouring statements share a guard.
//
//   count[g] += 1;            if (threadIdx.x == 0) {
//   last[g] = g;         =>     count[g] += 1;
//                               last[g] = g;
//                             }
//   while (left[g]--)    =>   while (acc::once<acc::block>([&] { ... }))
//   sum[g] = total(a);   =>   auto &&total_result = total(a);
//                             if (threadIdx.x == 0) sum[g] = total_result;

#include "Passes.h"

namespace acc2cuda {
namespace {

using Kind = Node::Kind;

Node wrap(Kind Is, Node Inner) {
  Node Outer{Is, Inner.Code, Inner.By};
  Outer.Repeats = Inner.Repeats;
  Outer.Children.push_back(std::move(Inner));
  return Outer;
}

/// Moves the calls out of \p N, since all threads have to enter them.
Nodes hoistCalls(Node &N) {
  Nodes Hoisted, Rest;
  for (Node &Child : N.Children)
    if (Child.Is == Kind::Call)
      Hoisted.push_back(wrap(Kind::Hoist, std::move(Child)));
    else
      Rest.push_back(std::move(Child));
  N.Children = std::move(Rest);
  return Hoisted;
}

void guardStatements(Nodes &List) {
  // A jump may not pass over the name of a result.
  const bool Labelled =
      llvm::any_of(List, [](const Node &N) { return N.Is == Kind::Label; });
  Nodes Result;
  for (Node &N : List) {
    if (!N.needsLeader()) {
      Result.push_back(std::move(N));
      continue;
    }
    const Team By = N.By;
    Nodes Steps = hoistCalls(N);
    if (Steps.empty() && !Result.empty() && Result.back().Is == Kind::Guard) {
      Result.back().Children.push_back(std::move(N));
      continue;
    }
    Steps.push_back(wrap(Kind::Guard, std::move(N)));
    if (Labelled && Steps.size() > 1)
      Result.push_back({Kind::Scope, nullptr, By, std::move(Steps)});
    else
      llvm::move(Steps, std::back_inserter(Result));
  }
  List = std::move(Result);
}

void guard(Node &N) {
  llvm::for_each(N.Children, guard);
  if (N.isList())
    guardStatements(N.Children);
  else if (N.Is == Kind::Value && N.needsLeader())
    N = wrap(Kind::Once, std::move(N));
}

} // namespace

void guardWrites(Kernel &K) { guard(K.Tree); }

} // namespace acc2cuda
