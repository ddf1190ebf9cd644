// A warp always runs those of its lanes that are furthest back in the code, and
// lanes at one step run together. They then meet again as soon as they can, as
// on a GPU, provided that every jump goes forward except one at the very end of
// each loop. Compilers move rare blocks out of line, so this pass restores
// that:
//
//     A: @p bra C          A: @p bra C; bra B
//     B: ...; ret    =>    C: ...; bra B
//     C: ...; bra B        B: ...; ret
//
// The order is Bourdoncle's weak topological one: strongly connected components
// in topological order, each ordered likewise without the edges to its head.

#include "Code.h"

#include <algorithm>

namespace acc2cuda::simulator {
namespace {

constexpr unsigned MostNestedLoops = 1000;

struct BasicBlock {
  std::uint32_t First, End = 0;
  /// The block that it may fall into comes last.
  std::vector<unsigned> Successors, Predecessors;
  /// Blocks that are being ordered together have the same Group.
  unsigned Group = 0, SeenIn = ~0U;
  /// The labels of its first step, and of the jump back to it if it is a head.
  unsigned StartLabel = 0, BackLabel = 0;
  bool IsPlaced = false;
};

bool fallsThrough(const Step &S) {
  return S.IsGuarded || (S.Does != Flow::Jump && S.Does != Flow::JumpTable &&
                         S.Does != Flow::Return && S.Does != Flow::Exit);
}

class Layout {
public:
  explicit Layout(Function &F) : F(F) {}
  void run();

private:
  void findBlocks();
  std::vector<unsigned> reversePostOrder(unsigned Head);
  void placeGroup(unsigned Head, unsigned Depth);
  void placeBlock(unsigned Index);
  void startLabel(unsigned Label);
  void addJump(unsigned Label);
  /// A jump to a block that is already placed goes to the end of its loop.
  [[nodiscard]] unsigned labelOf(std::uint32_t OldStep) const {
    const BasicBlock &B = Blocks[BlockOf[OldStep]];
    return B.IsPlaced ? B.BackLabel : B.StartLabel;
  }

  Function &F;
  std::vector<BasicBlock> Blocks;
  std::vector<unsigned> BlockOf;
  unsigned Groups = 0;
  std::vector<Step> Placed;
  std::vector<std::uint32_t> Labels;
  /// Where the block that was placed last falls to.
  std::optional<unsigned> Falls;
};

void Layout::findBlocks() {
  const auto TargetsOf = [&](const Step &S) {
    return S.Does == Flow::Jump        ? std::vector{S.Target}
           : S.Does == Flow::JumpTable ? F.Tables[S.Target]
                                       : std::vector<std::uint32_t>();
  };
  std::vector<bool> Starts(F.Steps.size() + 1);
  Starts[0] = true;
  for (std::size_t I = 0; I < F.Steps.size(); ++I) {
    const std::vector Targets = TargetsOf(F.Steps[I]);
    for (const std::uint32_t Target : Targets)
      Starts[Target] = true;
    if (!Targets.empty() || !fallsThrough(F.Steps[I]))
      Starts[I + 1] = true;
  }
  for (std::uint32_t I = 0; I < F.Steps.size(); ++I) {
    if (Starts[I])
      Blocks.push_back({I});
    Blocks.back().End = I + 1;
    BlockOf.push_back(Blocks.size() - 1);
  }
  for (unsigned Index = 0; Index < Blocks.size(); ++Index) {
    BasicBlock &B = Blocks[Index];
    B.StartLabel = 2 * Index;
    B.BackLabel = 2 * Index + 1;
    std::vector Targets = TargetsOf(F.Steps[B.End - 1]);
    if (fallsThrough(F.Steps[B.End - 1]))
      Targets.push_back(B.End);
    for (const std::uint32_t Target : Targets) {
      B.Successors.push_back(BlockOf[Target]);
      Blocks[BlockOf[Target]].Predecessors.push_back(Index);
    }
  }
  Labels.resize(2 * Blocks.size());
}

std::vector<unsigned> Layout::reversePostOrder(unsigned Head) {
  const unsigned Group = Blocks[Head].Group;
  std::vector<unsigned> Order;
  std::vector<std::pair<unsigned, unsigned>> Stack{{Head, 0}};
  Blocks[Head].SeenIn = Group;
  while (!Stack.empty()) {
    auto &[Index, Visited] = Stack.back();
    if (Visited == Blocks[Index].Successors.size()) {
      Order.push_back(Index);
      Stack.pop_back();
      continue;
    }
    const unsigned Next = Blocks[Index].Successors[Visited++];
    if (Blocks[Next].Group == Group && Blocks[Next].SeenIn != Group) {
      Blocks[Next].SeenIn = Group;
      Stack.emplace_back(Next, 0);
    }
  }
  std::ranges::reverse(Order);
  return Order;
}

/// Places a loop, or the function, by Kosaraju's algorithm.
void Layout::placeGroup(unsigned Head, unsigned Depth) {
  if (Depth > MostNestedLoops)
    throw ptx::Error{"loops are nested too deeply", F.Syntax->Line};
  const unsigned Group = Blocks[Head].Group;
  const std::vector<unsigned> Order = reversePostOrder(Head);
  Blocks[Head].Group = ++Groups;
  placeBlock(Head);
  for (const unsigned First : Order) {
    if (Blocks[First].Group != Group)
      continue;
    const unsigned Component = Blocks[First].Group = ++Groups;
    bool IsLoop = false;
    for (std::vector<unsigned> Rest{First}; !Rest.empty();) {
      const BasicBlock &B = Blocks[Rest.back()];
      Rest.pop_back();
      for (const unsigned Before : B.Predecessors) {
        BasicBlock &Member = Blocks[Before];
        if (Member.Group == Group && Member.SeenIn == Group) {
          Member.Group = Component;
          Rest.push_back(Before);
        }
        IsLoop |= Member.Group == Component;
      }
    }
    if (IsLoop)
      placeGroup(First, Depth + 1);
    else
      placeBlock(First);
  }
  startLabel(Blocks[Head].BackLabel);
  addJump(Blocks[Head].StartLabel);
}

void Layout::addJump(unsigned Label) {
  Placed.push_back({.Does = Flow::Jump, .Target = Label});
}

void Layout::startLabel(unsigned Label) {
  if (Falls && *Falls != Label)
    addJump(*Falls);
  Falls.reset();
  Labels[Label] = Placed.size();
}

void Layout::placeBlock(unsigned Index) {
  BasicBlock &B = Blocks[Index];
  B.IsPlaced = true;
  startLabel(B.StartLabel);
  Placed.insert(Placed.end(), F.Steps.begin() + B.First,
                F.Steps.begin() + B.End);
  Step &Last = Placed.back();
  if (Last.Does == Flow::Jump)
    Last.Target = labelOf(Last.Target);
  if (Last.Does == Flow::JumpTable)
    for (std::uint32_t &Target : F.Tables[Last.Target])
      Target = labelOf(Target);
  if (fallsThrough(Last))
    Falls = labelOf(B.End);
}

void Layout::run() {
  findBlocks();
  placeGroup(0, 0);
  for (Step &S : Placed) {
    if (S.Does == Flow::Jump)
      S.Target = Labels[S.Target];
    if (S.Does == Flow::JumpTable)
      for (std::uint32_t &Target : F.Tables[S.Target])
        Target = Labels[Target];
  }
  F.Steps = std::move(Placed);
}

} // namespace

void layOutForConvergence(Function &F) { Layout(F).run(); }

} // namespace acc2cuda::simulator
