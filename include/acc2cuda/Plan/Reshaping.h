// How a kernel departs from the form of its loops.
//
// A reshaped loop is cut into strips of consecutive iterations, and a block
// works on one strip of each loop at a time. An operand is a value of the
// user's code that is then kept nearer than in global memory.

#ifndef ACC2CUDA_PLAN_RESHAPING_H
#define ACC2CUDA_PLAN_RESHAPING_H

#include "acc2cuda/Plan/Kernel.h"

namespace acc2cuda {

struct Strip {
  /// Which of a strip's iterations a thread runs.
  enum class Layout {
    /// The strip is one iteration, which the whole block is in.
    Whole,
    /// All, in order.
    InOrder,
    /// Own neighbours.
    Adjacent,
    /// Own, each a block's width after the last.
    Striped,
    /// One; past the loop's end, the last again.
    Nearest,
    /// Own neighbours that are aligned in memory, if there are any.
    Packed,
    /// Likewise, in several packs, each a block's width after the last. There
    /// are none unless the whole strip is aligned.
    StripedPacks,
    /// Its share of what the packs leave.
    Rest
  };
  const Loop *L = nullptr;
  Layout How = Layout::Whole;
  int Size = 1;
  int Own = 1;
  Spread Over;
  /// Loops with the same header, whose bodies run in this one's iterations.
  std::vector<const Loop *> Fused;
  /// Each block runs one strip, and gets it in the order in which it starts.
  bool TakesTurns = false;
  /// For packs: the iterations in each.
  int InPack = 1;
  /// A strip whose addresses are not to wait in registers until this loop ends.
  const Strip *Forgotten = nullptr;

  bool isRagged() const {
    return !L->Form->ConstantTrips || *L->Form->ConstantTrips % Size != 0;
  }
};

struct Operand {
  enum class Place {
    /// Shared memory, with a value for each iteration of one strip or two.
    Tile,
    /// Shared memory, with the elements of an array around the strips.
    Window,
    /// With a value for each of a thread's own iterations.
    Registers,
    /// Likewise, moved in one access.
    Pack
  };
  Place Where = Place::Registers;
  /// What it holds: an expression, for a Window the array; or else a variable.
  const clang::Expr *Value = nullptr;
  const clang::VarDecl *Var = nullptr;
  clang::QualType Type;
  /// The expressions that it stands in for.
  std::vector<const clang::Expr *> Sites;
  /// For a Tile or a Window, the rows come first.
  llvm::SmallVector<const Strip *, 2> Along;
  /// It has no room of its own, and gives that of this one to other sites.
  const Operand *SameAs = nullptr;

  /// Tile: more cells in each row, against bank conflicts.
  int Padding = 0;
  /// Tile: the values of neighbouring rows lie side by side in memory.
  bool LoadsDown = false;
  /// Tile: its values are one piece of memory.
  bool IsOnePiece = false;
  /// Window: the least and the greatest subscript, less each strip's index.
  llvm::SmallVector<std::pair<int64_t, int64_t>, 2> Reach;
  /// Registers: the user's code touches Value only if these loops run.
  llvm::SmallVector<const Strip *, 2> Unless;
  /// Registers: it is a running total.
  std::optional<ReductionOp> Op;
};

/// An array or a scalar whose updates a block gathers in shared memory.
struct Bins {
  const clang::VarDecl *Var = nullptr;
  ReductionOp Op = ReductionOp::Add;
  clang::QualType Element;
  /// The scalars that a block has a copy of, from the element Start on.
  int64_t Count = 0, Start = 0;
  /// Null if the updates are `atomic` constructs.
  const Reduction *Reduced = nullptr;
};

struct BinUpdate {
  const Bins *Into = nullptr;
  const clang::Expr *Target = nullptr;
  /// It is `++`, `--` or `op=`. The operand is null for the first two.
  bool IsCompound = false;
  const clang::Expr *Operand = nullptr;
  bool Subtracts = false;
};

/// What only the planner of a kernel knows.
struct KernelFacts {
  LoopSetting Setting;
  /// Whether a test before the launch can compare this pointer with others.
  std::function<bool(const clang::Expr *)> HostCanTest;
  /// This is the kernel's Smaller version.
  bool IsSmaller = false;
};

struct Reshaping {
  /// While the kernel is planned and lowered.
  const KernelFacts *Facts = nullptr;

  /// For the heading and `-Minfo`: a sentence on each thing that was done.
  std::vector<std::string> Done;
  /// And on what stood in the way.
  std::vector<Remark> Declined;
  /// Only its launch or its place among the launches is another.
  bool Moved = false;
  /// The first edition of the rules to give it this launch and these
  /// parameters. A rule that changes either for more kernels starts a new one.
  int Edition = 1;

  /// If there are any, they take the place of the mapping of the loops.
  std::deque<Strip> Strips;
  std::deque<Operand> Operands;
  std::vector<const DataItem *> Cached;
  std::deque<Bins> Binned;
  llvm::DenseMap<const clang::Stmt *, BinUpdate> Updates;

  /// Parameters whose data the region maps, but which the kernel's text does
  /// not name. Null stands for `this`.
  llvm::SmallPtrSet<const clang::VarDecl *, 2> Unpassed;

  /// ptxas is told that one block for a multiprocessor will do, or it would
  /// spill a few registers to fit another.
  bool TakesAllRegisters = false;

  /// A block is launched for so many iterations, or else one of MostBlocks.
  int64_t PerBlock = 0, MostBlocks = 0;
  /// The Smaller version is launched if the strips make fewer blocks than this,
  int64_t FewestBlocks = 0;
  /// or if one of these lengths is above the count of its bins.
  std::vector<std::pair<const clang::Expr *, int64_t>> Lengths;

  bool needsSmaller() const { return FewestBlocks || !Lengths.empty(); }
};

/// Whether \p L runs in order, and has the form of a running total.
bool mayBeScan(const Unit &U, const Loop &L, bool OfFloats);

/// Whether the kernel's launch or parameters are not those of `-gpu=plain`.
inline bool isReshaped(const Kernel &K) {
  return K.Reshaped && (K.Reshaped->Moved || K.Reshaped->Edition > 1 ||
                        !K.Reshaped->Done.empty());
}

/// Whether a rule of that edition may apply. If it does, it sets Edition.
inline bool allowsEdition(const Unit &U, const Kernel &K, int Edition) {
  return K.Reshaped && U.Options.ReshapingEdition >= Edition;
}

inline bool hasStrips(const Kernel &K) {
  return K.Reshaped && !K.Reshaped->Strips.empty();
}

/// The axes over which the iterations of \p L go in the end.
inline Spread spreadOf(const Kernel &K, const Loop &L) {
  if (!hasStrips(K))
    return L.counterOwner().Over;
  for (const Strip &Cut : K.Reshaped->Strips)
    if (Cut.L == &L || llvm::is_contained(Cut.Fused, &L))
      return Cut.Over;
  return {};
}

} // namespace acc2cuda

#endif
