// The parts of a tree of strips. The user's body is split into steps, with the
// block's loads in between, so each step declares again what it needs:
//
//   const int row = i * n;             own i
//   float sum = 0;                       within
//   ...                        =>          index i
//   c[row + j] = sum;                      recompute row
//                                          bind sum
//                                          statement c[row + j] = sum

#include "Nest.h"

#include "acc2cuda/Analysis/NamesInTypes.h"

using namespace clang;

namespace acc2cuda {

using Kind = Node::Kind;

Node blockNode(Kind Is, Nodes Children) {
  return {Is, nullptr, Team::Block, std::move(Children)};
}

Node threadNode(Kind Is, Nodes Children) {
  return {Is, nullptr, Team::Thread, std::move(Children)};
}

Node operandNode(Kind Is, const Operand &Held) {
  return {.Is = Is, .Held = &Held};
}

Node indexNode(const Strip &Cut) {
  return {.Is = Kind::Index, .L = Cut.L, .Cut = &Cut};
}

Node stripsNode(const Strip &Cut, Nodes Body) {
  if (Cut.How == Strip::Layout::Whole)
    Body.insert(Body.begin(), indexNode(Cut));
  Node N =
      blockNode(Kind::Strips, {blockNode(Kind::Sequence, std::move(Body))});
  N.L = Cut.L;
  N.Cut = &Cut;
  return N;
}

Node ownNode(ArrayRef<const Strip *> Cuts, Nodes Body, bool ReadsTiles) {
  if (Cuts.size() > 1)
    Body = {ownNode(Cuts.drop_front(), std::move(Body))};
  Node N = threadNode(Kind::Own, std::move(Body));
  N.L = Cuts.front()->L;
  N.Cut = Cuts.front();
  N.Shared.Reads = ReadsTiles;
  return N;
}

Nodes within(Nodes Body) { return {threadNode(Kind::Within, std::move(Body))}; }

Node stageNode(Nodes Loads) {
  Node N = blockNode(Kind::Stage, std::move(Loads));
  N.Shared.Writes = true;
  return N;
}

int paddingToTurn(const Unit &U, QualType T) {
  // A row is then an odd number of words, or of elements if those are larger.
  return int(std::max<int64_t>(4 / *bytesOf(U, T), 1));
}

Strip &Nest::cut(const Loop &L, Strip::Layout How, int Size, int Own,
                 Spread Over) {
  Strip &Cut = Strips.emplace_back(Strip{&L, How, Size, Own, Over});
  for (const auto &[Other, Twin] : Adopted)
    if (Twin == &L && Other != &L)
      Cut.Fused.push_back(Other);
  return Cut;
}

const Strip *Nest::stripOf(const Loop &L) const {
  const auto Found =
      llvm::find_if(Strips, [&](const Strip &Cut) { return Cut.L == &L; });
  return Found == Strips.end() ? nullptr : &*Found;
}

void Nest::cutOthers(unsigned Axis) {
  // The longest get the axes that are left.
  std::multimap<int64_t, const Loop *, std::greater<>> Others;
  for (const Loop *L : llvm::reverse(Parallel))
    if (!stripOf(*L))
      Others.emplace(L->Form->ConstantTrips.value_or(INT64_MAX), L);
  for (const Loop *L : llvm::make_second_range(Others))
    cut(*L, Strip::Layout::Whole, 1, 1, Axis < 3 ? Spread{Axis++} : Spread{});
}

Nodes Nest::prepare(ArrayRef<const Stmt *> Code,
                    ArrayRef<const Operand *> Held) const {
  Statements Sites;
  for (const Operand *Each : Held)
    if (Each->Where != Operand::Place::Window)
      llvm::append_range(Sites, Each->Sites);
  // The sites of a load or a store are the code itself.
  llvm::erase_if(Sites,
                 [&](const Stmt *S) { return llvm::is_contained(Code, S); });
  const Effects &Here = effectsOf(U, Code, Sites);
  llvm::SmallPtrSet<const Loop *, 4> Counted;
  llvm::SmallPtrSet<const VarDecl *, 8> Seen;
  Nodes Others;
  auto Need = [&](auto &Again, const VarDecl *V) -> void {
    if (!Seen.insert(V).second)
      return;
    const auto Defined = Definitions.find(V);
    const auto *Kept = llvm::find_if(
        Held, [V](const Operand *Each) { return Each->Var == V; });
    if (const Loop *L = Indices.lookup(V)) {
      Counted.insert(L);
    } else if (Here.declares(V)) {
      return;
    } else if (Kept != Held.end()) {
      Others.push_back(operandNode(Kind::Bind, **Kept));
    } else if (Defined != Definitions.end() &&
               !llvm::is_contained(Code, Defined->second.Statement) &&
               (!InScope ||
                !llvm::is_contained(*InScope, Defined->second.Statement))) {
      const Expr *Value = Defined->second.Value;
      for (const VarDecl *Input : effectsOf(U, Value).Variables.keys())
        Again(Again, Input);
      Others.push_back({.Is = Kind::Recompute, .Code = Value, .Object = {V}});
    } else if (Privates.contains(V) && !InScope) {
      Others.push_back({.Is = Kind::Define, .Object = {V}});
    }
  };
  for (const VarDecl *V : Here.Variables.keys())
    Need(Need, V);
  for (const VarDecl *V : namesInTypes(Code))
    Need(Need, V);
  Nodes Result;
  for (const Loop *L : Adopted.keys())
    if (const Strip *Cut = Counted.contains(L) ? stripOf(*L) : nullptr;
        Cut && Cut->How != Strip::Layout::Whole &&
        Cut->How != Strip::Layout::Nearest)
      Result.push_back(indexNode(*Cut));
  llvm::append_range(Result, Others);
  return Result;
}

Nodes Nest::openScope(ArrayRef<const Stmt *> First) {
  InScope.emplace(First);
  Nodes Result;
  for (const VarDecl *V : Privates)
    if (!isIndex(V))
      Result.push_back({.Is = Kind::Define, .Object = {V}});
  return Result;
}

Nodes Nest::run(ArrayRef<Statements> Code, ArrayRef<const Operand *> Held,
                Nodes Before, Nodes After) const {
  Statements All;
  for (const Nodes *Moves : {&Before, &After})
    for (const Node &N : *Moves)
      if (N.Held->Value && N.Is != Kind::Hold)
        All.push_back(N.Held->Value);
  for (const Statements &Run : Code)
    llvm::append_range(All, Run);
  Nodes Result = prepare(All, Held);
  // A load ahead of the code cannot wait for what that defines.
  auto ComesLater = [&](const Node &Needed) {
    return llvm::is_contained(All, Definitions.at(Needed.Object.Var).Statement);
  };
  for (Node &N : Before)
    if (N.Is == Kind::Load && N.Held->Value)
      if (Nodes Needed = definitionsFor(N.Held->Value);
          llvm::any_of(Needed, ComesLater))
        N.Children = std::move(Needed);
  llvm::append_range(Result, Before);
  for (const Statements &Run : Code) {
    Node List = threadNode(Kind::Sequence);
    for (const Stmt *S : Run)
      List.Children.push_back({Kind::Statement, S});
    if (!Run.empty())
      Result.push_back(std::move(List));
  }
  llvm::append_range(Result, After);
  return Result;
}

Nodes Nest::definitionsFor(const Expr *E) const {
  Nodes Result;
  for (const VarDecl *V : effectsOf(U, E).Variables.keys())
    if (const Expr *Value = definitionOf(V)) {
      Nodes Needed = definitionsFor(Value);
      Needed.push_back({.Is = Kind::Recompute, .Code = Value, .Object = {V}});
      for (Node &Each : Needed)
        if (llvm::none_of(Result, [&](const Node &Other) {
              return Other.Object.Var == Each.Object.Var;
            }))
          Result.push_back(std::move(Each));
    }
  return Result;
}

Node Nest::load(const Operand &Held) const {
  Node N = operandNode(Kind::Load, Held);
  N.Children = definitionsFor(Held.Value);
  return N;
}

void Nest::commit(Nodes Body, std::array<int64_t, 2> Block, std::string Done) {
  for (const Loop *L : llvm::reverse(Parallel))
    Body = {stripsNode(*stripOf(*L), std::move(Body))};
  // The kernel's code stands between its prologue and its reductions.
  K.Tree.Children[1] = std::move(Body.front());
  K.Tree.By = K.Top = Team::Block;
  K.Block = {Size{Block[0]}, Size{Block[1]}, Size{}};
  K.FittedThreads = 0;
  K.Covered.clear();
  K.ManyGangs = true;
  for (const Loop *L : Adopted.keys())
    if (L->Independent && L->Analyzed && !L->isPartitioned() &&
        (llvm::is_contained(Parallel, L) || Adopted.lookup(L) != L ||
         (stripOf(*L) && stripOf(*L)->Over.any()))) {
      llvm::append_range(K.Assumptions, L->Proof.MustBeDisjoint);
      llvm::append_range(K.MustBePositive, L->Proof.MustBePositive);
    }
  llvm::append_range(K.Assumptions, Tests);
  K.Reshaped->Edition = std::max(K.Reshaped->Edition, Edition);
  // Moving a deque keeps the addresses of its elements.
  K.Reshaped->Strips = std::move(Strips);
  K.Reshaped->Operands = std::move(Operands);
  K.Reshaped->Done.push_back(std::move(Done));
}

} // namespace acc2cuda
