// A sweep that reads one value for each i and k, and another for each k and j,
// is a product, whatever it does with them. A block takes a tile of i and j,
// and loads the values for a strip of k into shared memory. A thread takes
// several i and several j, so each value that it reads from there serves
// several iterations. Each iteration still sees its k in order.
//
//   for (i) for (j) {                  strips i, strips j
//     float sum = 0;                     own i, own j: float sum = 0
//     for (k)                    =>      strips k
//       sum += a[i][k] * b[k][j];          stage a_tile, b_tile
//     c[i][j] = sum;                       own k, i, j: sum += a_tile * b_tile
//   }                                    own i, own j: c[i][j] = sum
//
// Several sweeps in one body run one after another, each with tiles of its own.

#include "../Passes.h"
#include "Sweep.h"

#include "acc2cuda/Analysis/Liveness.h"
#include "acc2cuda/Analysis/NamesInTypes.h"
#include "acc2cuda/Analysis/Strides.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = Node::Kind;

/// The iterations of the two loops that a block takes.
struct Edges {
  int Rows, Columns;
};
constexpr Edges Large{64, 128}, Small{32, 32};
/// A block is so many warps, each on rows of its own.
constexpr int Warps = 8;
/// A shorter loop would leave most of a tile empty.
constexpr int64_t FewestTrips = 16;
/// With fewer large tiles than this, many of a GPU's multiprocessors would
/// idle.
constexpr int64_t FewestLargeTiles = 64;
/// What an iteration may keep in registers, with large tiles and with small.
constexpr int64_t MostBytesIfLarge = 8, MostBytesIfSmall = 64;
/// The loads for a deeper tile would take so many registers that some spill.
constexpr int64_t MostTileBytes = 16 * 1024;

class Product {
public:
  explicit Product(Sweep &Found)
      : Found(Found), Loops(Found.Loops), U(Loops.U), K(Loops.K),
        Rounds(Found.rounds()) {}
  bool findOperands();
  bool canTile();
  void tile();

private:
  std::vector<const Loop *> parallelLoops() const;
  bool isCarried(const VarDecl *V) const;
  bool findCarried();
  bool onlyClears(const Stmt *S, bool IsFirst) const;
  bool isHarmless(const Statements &Code, ArrayRef<const Operand *> Held);
  const Operand &holdTile(const Element &Each, const Strip &Deep);
  Nodes prelude(const Sweep::Round &Each, ArrayRef<const Operand *> Held,
                Nodes Loads) const;
  Edges chooseEdges();
  int chooseDepth(Edges Tile) const;
  bool isNarrow() const;

  Sweep &Found;
  Nest &Loops;
  const Unit &U;
  Kernel &K;
  const std::vector<Sweep::Round> Rounds;
  /// Over the block's rows and its columns.
  const Loop *Rows = nullptr, *Columns = nullptr;
  const Strip *Y = nullptr, *X = nullptr;
  std::vector<Element> Staged;
  /// The variables that live from one part of an iteration to a later one.
  std::vector<const VarDecl *> Carried;
  int64_t KeptBytes = 0;
};

/// With the loop inside the sweep, for the order i, k, j.
std::vector<const Loop *> Product::parallelLoops() const {
  std::vector<const Loop *> Parallel = Loops.Parallel;
  if (Found.Across)
    Parallel.push_back(Found.Across);
  return Parallel;
}

bool Product::findOperands() {
  std::vector<const Loop *> Parallel = parallelLoops();
  llvm::erase_if(Parallel,
                 [](const Loop *L) { return isShorter(*L, FewestTrips); });
  std::vector<Element> All;
  for (const Sweep::Round &Each : Rounds)
    llvm::append_range(
        All, findElements(Loops, joined(Each.Inside), [&](LoopSet Depends) {
          return Depends & Loops.bitOf(*Each.Step);
        }));
  int Best = INT_MIN;
  for (const Loop *I : Parallel)
    for (const Loop *J : Parallel) {
      const LoopSet Row = Loops.bitOf(*I), Both = Row | Loops.bitOf(*J);
      auto Has = [&](LoopSet Wanted, Certainty Least) {
        return llvm::any_of(All, [&](const Element &Each) {
          return (Each.Depends & Both) == Wanted && Each.When >= Least;
        });
      };
      // Neighbouring threads should store neighbouring results.
      int Score = contiguityOf(U, *J->Form, Loops.body());
      for (const Sweep::Round &Each : Rounds)
        Score -= contiguityOf(U, *J->Form, Each.Step->For);
      if (I != J && (!Found.Across || J == Found.Across) &&
          Has(Row, Certainty::Always) && Has(Both & ~Row, Certainty::Always) &&
          !Has(Both, Certainty::Sometimes) &&
          (Score > Best || (Score == Best && Columns != Parallel.back()))) {
        std::tie(Rows, Columns, Best) = std::tuple(I, J, Score);
      }
    }
  llvm::copy_if(All, std::back_inserter(Staged), [](const Element &Each) {
    return Each.When == Certainty::Always;
  });
  return Rows != nullptr;
}

/// Whether a value of \p V may pass from one step of the new tree to another.
bool Product::isCarried(const VarDecl *V) const {
  auto Names = [&](ArrayRef<Statements> Code) {
    return effectsOf(U, joined(Code)).mentions(V) ||
           namesInTypes(joined(Code)).contains(V);
  };
  int Outside = Names(Found.After);
  bool Swept = false, Exposed = !isScalar(V);
  for (const Sweep::Round &Each : Rounds) {
    const Effects &First = effectsOf(U, joined(Each.Before)),
                  &Middle = effectsOf(U, joined(Each.Inside));
    if (Middle.declares(V))
      return false;
    Outside += Names(Each.Before) || First.declares(V);
    Swept |= Names(Each.Inside);
    Exposed |= Middle.mentions(V) && flowOf(U, Each.Step->Body, V).Exposed;
  }
  return Outside > 1 || (Swept && (Outside || Exposed));
}

bool Product::findCarried() {
  Statements Between;
  for (const Sweep::Round &Each : Rounds)
    llvm::append_range(Between, joined(Each.Before));
  const Effects &Early = effectsOf(U, Between);
  for (const Stmt *S : Between)
    if (const auto *Declaration = dyn_cast<DeclStmt>(S);
        Declaration &&
        !llvm::all_of(Declaration->decls(), llvm::IsaPred<VarDecl>))
      return Loops.refuse("it declares a type");
  llvm::SmallSetVector<const VarDecl *, 8> Variables;
  Variables.insert_range(K.Used.Variables.keys());
  Variables.insert_range(K.Used.Declared);
  for (const VarDecl *V : Variables) {
    if (!Loops.isOwn(V) || Loops.isIndex(V) || Loops.isDefinition(V))
      continue;
    if ((Early.mentions(V) || Early.declares(V)) && K.Used.of(V).AddressKept)
      return Loops.refuse("the address of '" + V->getNameAsString() +
                          "' is kept");
    if (!isCarried(V))
      continue;
    const QualType T = V->getType();
    if (T->isReferenceType() || T->isArrayType() || holdsPointers(T) ||
        isa<DecompositionDecl>(V) || V->isConstexpr() ||
        !T.isTriviallyCopyableType(U.Context) || T.isVolatileQualified() ||
        (T->isRecordType() && !T.isTrivialType(U.Context) &&
         !T->getAsRecordDecl()->isInStdNamespace()) ||
        (T->isRecordType() && T->castAs<RecordType>()->hasConstFields()))
      return Loops.refuse("'" + V->getNameAsString() +
                          "' cannot be kept in registers");
    Carried.push_back(V);
    KeptBytes += *bytesOf(U, T);
  }
  for (const Element &Sum : Found.Sums)
    KeptBytes += *bytesOf(U, Sum.type());
  return KeptBytes <= MostBytesIfSmall ||
         Loops.refuse("an iteration keeps too much for the registers");
}

bool Product::canTile() {
  if (!K.Reductions.empty() || !K.Reshaped->Binned.empty())
    return Loops.refuse("it also reduces over the grid");
  return Loops.canBeCut(/*OwnBlock=*/true) &&
         Found.canStage(Loops.bitOf(*Rows) | Loops.bitOf(*Columns)) &&
         findCarried() &&
         (chooseDepth(Small) || Loops.refuse("its tiles are too large"));
}

/// The iterations of the sweep that a tile holds, or 0 if none fits.
int Product::chooseDepth(Edges Tile) const {
  int64_t Bytes = 0;
  for (const Element &Each : Staged)
    Bytes +=
        16 + *bytesOf(U, Each.type()) *
                 (Each.Depends & Loops.bitOf(*Rows) ? Tile.Rows : Tile.Columns);
  for (const int Depth : {32, 16, 8})
    if (Depth * Bytes <= MostTileBytes &&
        (Depth == 8 || !isShorter(*Found.Steps.back(), Depth)))
      return Depth;
  return 0;
}

Edges Product::chooseEdges() {
  if (K.Reshaped->Facts->IsSmaller || KeptBytes > MostBytesIfLarge ||
      !chooseDepth(Large))
    return Small;
  const std::vector<const Loop *> Parallel = parallelLoops();
  double Tiles = 1;
  for (const Loop *L : Parallel) {
    if (!L->Form->ConstantTrips) {
      if (llvm::all_of(Parallel, std::mem_fn(&Loop::HostEstimates)))
        K.Reshaped->FewestBlocks = FewestLargeTiles;
      return Large;
    }
    Tiles *= double(
        llvm::divideCeil(*L->Form->ConstantTrips, L == Rows      ? Large.Rows
                                                  : L == Columns ? Large.Columns
                                                                 : 1));
  }
  return Tiles >= FewestLargeTiles ? Large : Small;
}

/// Whether values and indices take a register each. Then two blocks with large
/// tiles fit a multiprocessor.
bool Product::isNarrow() const {
  auto Fits = [&](QualType T) { return bytesOf(U, T) <= 4; };
  return KeptBytes <= 4 && Fits(objectType(Rows->Form->Index.Var)) &&
         Fits(objectType(Columns->Form->Index.Var)) &&
         llvm::all_of(Staged,
                      [&](const Element &Each) { return Fits(Each.type()); });
}

/// Whether an iteration that does not exist can run the sweep's body on zeros,
/// which saves a test for each that does.
bool Product::isHarmless(const Statements &Code,
                         ArrayRef<const Operand *> Held) {
  Statements Sites;
  for (const Operand *Each : Held)
    llvm::append_range(Sites, Each->Sites);
  const Effects &Rest = effectsOf(U, Code, Sites);
  const llvm::DenseSet<const Stmt *> All = partsOf(Code),
                                     Replaced = partsOf(Sites);
  bool Subscripts = false;
  for (const Stmt *S : All)
    Subscripts |= isa<ArraySubscriptExpr>(S) && !Replaced.contains(S);
  return !Rest.MayTrap && !Rest.Repeats && !Subscripts &&
         llvm::none_of(
             Loops.prepare(Code, Held),
             [&](const Node &N) {
               return N.Is == Kind::Recompute &&
                      (effectsOf(U, N.Code).MayTrap ||
                       effectsOf(U, N.Code).ReadsMemory ||
                       !llvm::all_of(effectsOf(U, N.Code).Variables.keys(),
                                     isScalar));
             }) &&
         llvm::all_of(Loops.footprint().all(), [&](const Touch &T) {
           return !All.contains(T.Site) || Replaced.contains(T.Site) ||
                  Loops.footprint().isNamed(T);
         });
}

/// Whether \p S only gives registers the zeros that they start with. \p
/// IsFirst: nothing has touched them yet.
bool Product::onlyClears(const Stmt *S, bool IsFirst) const {
  auto IsZero = [&](const Expr *E) {
    Expr::EvalResult Result;
    return E && E->EvaluateAsRValue(Result, U.Context) &&
           !Result.HasSideEffects &&
           (Result.Val.isInt()
                ? Result.Val.getInt().isZero()
                : Result.Val.isFloat() && Result.Val.getFloat().isPosZero());
  };
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    return llvm::all_of(Declaration->decls(), [&](const Decl *D) {
      return llvm::is_contained(Carried, D) &&
             IsZero(cast<VarDecl>(D)->getInit());
    });
  const auto *Set = dyn_cast<BinaryOperator>(S);
  return IsFirst && Set && Set->getOpcode() == BO_Assign &&
         IsZero(Set->getRHS()) &&
         (llvm::is_contained(Carried, variableOf(Set->getLHS())) ||
          llvm::any_of(Found.Sums, [&](const Element &Sum) {
            return llvm::is_contained(Sum.Sites, Set->getLHS()) &&
                   isAssignedFirst(Sum, joined(Found.Before));
          }));
}

/// The code before a sweep, after \p Loads.
Nodes Product::prelude(const Sweep::Round &Each, ArrayRef<const Operand *> Held,
                       Nodes Loads) const {
  std::vector<Statements> Code = Each.Before;
  auto Clears = [&](const Stmt *S) {
    return onlyClears(S, &Each == &Rounds.front());
  };
  // A definition is worked out again by each step that needs it.
  auto IsNeedless = [&](const Stmt *S) {
    return Clears(S) || Loops.onlyDefines(S);
  };
  if (!Code.empty())
    Code[0].erase(Code[0].begin(), llvm::all_of(Code[0], IsNeedless)
                                       ? Code[0].end()
                                       : llvm::find_if_not(Code[0], Clears));
  Nodes Kept;
  for (const Operand *Own : Held)
    if (Own->Var && effectsOf(U, joined(Code)).declares(Own->Var))
      Kept.push_back(operandNode(Kind::Load, *Own));
  return Loops.run(Code, Held, std::move(Loads), std::move(Kept));
}

const Operand &Product::holdTile(const Element &Each, const Strip &Deep) {
  Operand &Tile = Loops.hold(Each.asTile({&Deep}));
  for (const Strip *Cut : {Y, X})
    if (Each.Depends & Loops.bitOf(*Cut->L)) {
      Tile.Along.push_back(Cut);
      Tile.LoadsDown = contiguityOf(U, *Deep.L->Form, Each.Value) >
                       contiguityOf(U, *Cut->L->Form, Each.Value);
    }
  // A warp reads one value of its own row at a time, so any layout will do.
  if (Tile.LoadsDown && Tile.Along.back() == Y) {
    Tile.Along = {Y, &Deep};
    Tile.LoadsDown = false;
  }
  if (Tile.LoadsDown)
    Tile.Padding = int(std::max<int64_t>(16 / *bytesOf(U, Tile.Type), 1));
  return Tile;
}

void Product::tile() {
  const Edges Size = chooseEdges();
  K.Reshaped->TakesAllRegisters = Size.Rows == Small.Rows || !isNarrow();
  Y = &Loops.cut(*Rows, Strip::Layout::Adjacent, Size.Rows, Size.Rows / Warps,
                 {1, ThreadsY});
  X = &Loops.cut(*Columns, Strip::Layout::Adjacent, Size.Columns,
                 Size.Columns / WarpSize, {0, ThreadsX});
  Loops.cutOthers(2);
  const int Depth = chooseDepth(Size);
  const Strip &Last = Found.cutSteps(Depth);

  const std::vector<const Operand *> Sums = Found.holdSums({Y, X});
  std::vector<const Operand *> Held = Sums;
  for (const VarDecl *V : Carried)
    Held.push_back(
        &Loops.hold({.Var = V, .Type = V->getType(), .Along = {Y, X}}));
  Nodes Sweeps, Fetches = Found.loadSums(Sums);
  for (const Sweep::Round &Each : Rounds) {
    if (Nodes First = prelude(Each, Held, std::exchange(Fetches, {}));
        !First.empty()) {
      Sweeps.push_back(ownNode({Y, X}, within(std::move(First))));
      // An address for each result would take twice the registers of the sums.
      if (Size.Rows == Large.Rows)
        Found.Cuts.front()->Forgotten = Y;
    }
    const bool IsLast = &Each == &Rounds.back();
    const Strip &Deep =
        IsLast || Found.sharesSteps(*Each.Step)
            ? Last
            : Loops.cut(*Each.Step, Strip::Layout::InOrder, Depth, Depth);
    const llvm::DenseSet<const Stmt *> Parts = partsOf(joined(Each.Inside));
    Nodes Loads;
    for (const Element &Value : Staged)
      if (Parts.contains(Value.Value)) {
        Held.push_back(&holdTile(Value, Deep));
        Loads.push_back(Loops.load(*Held.back()));
      }
    Nodes Middle = Loops.run(Each.Inside, Held);
    if (!isHarmless(joined(Each.Inside), Held))
      Middle = within(std::move(Middle));
    Nodes Step{stageNode(std::move(Loads)),
               ownNode({&Deep, Y, X}, std::move(Middle), /*ReadsTiles=*/true)};
    Sweeps.push_back(IsLast ? Found.overSteps(std::move(Step))
                            : stripsNode(Deep, std::move(Step)));
  }
  Nodes Body;
  for (const Operand *Each : Held)
    Body.push_back(operandNode(Kind::Hold, *Each));
  llvm::append_range(Body, Sweeps);
  Body.push_back(ownNode(
      {Y, X}, within(Loops.run(Found.After, Held, Sweep::storeSums(Sums)))));
  if (Found.Across)
    Body = {stripsNode(*X, std::move(Body))};
  Loops.commit(
      std::move(Body), {WarpSize, Warps},
      llvm::formatv("Tiled as a product: a block keeps tiles of {0} in "
                    "shared memory for {1} x {2} iterations, and a "
                    "thread runs {3} x {4} of them in registers",
                    namesOf(Staged), Y->Size, X->Size, Y->Own, X->Own));
}

bool tileProduct(const Unit &U, Kernel &K, bool EverySweep) {
  Nest Loops(U, K);
  if (Loops.Parallel.empty() || K.Loops.size() < 3)
    return false;
  std::optional<Sweep> Found = EverySweep
                                   ? Sweep::findSeveral(Loops)
                                   : Sweep::find(Loops, /*AcrossSteps=*/true);
  if (!Found)
    return false;
  Product Tiled(*Found);
  if (!Tiled.findOperands())
    return false;
  if (!Tiled.canTile()) {
    if (!EverySweep)
      Loops.decline("Not tiled as a product");
    return false;
  }
  Tiled.tile();
  return true;
}

} // namespace

bool tileProducts(const Unit &U, Kernel &K) {
  return tileProduct(U, K, /*EverySweep=*/true) ||
         tileProduct(U, K, /*EverySweep=*/false);
}

} // namespace acc2cuda
