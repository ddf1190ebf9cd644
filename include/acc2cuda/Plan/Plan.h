// The decisions for a translation unit: its kernels and its implicit data.

#ifndef ACC2CUDA_PLAN_PLAN_H
#define ACC2CUDA_PLAN_PLAN_H

#include "acc2cuda/Analysis/Extent.h"
#include "acc2cuda/Analysis/ScalarAliases.h"
#include "acc2cuda/Plan/Kernel.h"

namespace acc2cuda {

/// Data that a region maps although no clause says so.
struct ImplicitData {
  /// Null for `this`.
  const clang::VarDecl *Var = nullptr;
  /// CopyIn, Copy, Present, NoCreate or Attach.
  DataClause Clause = DataClause::Copy;
  /// For Attach: the pointer, as a rule a member, that the region follows.
  const clang::Expr *Member = nullptr;
  /// For a pointer: what the region touches through it.
  std::optional<Extent> Inferred;
  /// For a reduction on part of a variable: that part.
  const VarRef *Ref = nullptr;
  /// With NoCreate, for a pointer: it need not be present unless each of these
  /// is above zero.
  std::vector<Symbolic> UsedIf;
};

/// What a launch touches through one pointer or array.
struct TestedRange {
  const clang::Expr *Name;
  /// Without it, only separate allocations pass a test.
  std::optional<Extent> Touched;
  bool IsDevicePointer = false;
  /// It is the first of some pair.
  bool Written = false;
};

struct OverlapTests {
  std::vector<TestedRange> Ranges;
  /// Positions in Ranges.
  std::vector<std::pair<unsigned, unsigned>> Pairs;
};

struct ScalarTest {
  ScalarAlias Doubt;
  /// For a pointer.
  std::optional<Extent> Touched;
};

/// What the host does to run a region. Only `kernels` has more than a launch.
struct HostStep {
  enum class Kind {
    Launch,
    /// Runs on the host as it is written.
    Statement,
    /// Declares variables that live on the device; a later launch sets them.
    Declaration,
    Block,
    /// A loop or an `if`: the host runs the header, and Steps are the branches.
    Control,
    /// Only as a region's root: runs its one step if the region's ScalarTests
    /// pass, and else launches Fallback, if there is one.
    Guard
  };
  Kind What = Kind::Launch;
  std::vector<const clang::Stmt *> Code;
  std::vector<HostStep> Steps;
  /// Declared here, or private to this loop, and needed on the device.
  std::vector<const clang::VarDecl *> Created;
  /// Private to this loop.
  std::vector<const clang::VarDecl *> Hidden;
  /// Scalars on the device that the condition reads.
  std::vector<const clang::VarDecl *> Loaded;
  /// Why a loop is not one launch.
  Dependence Proof;

  std::unique_ptr<Kernel> Main;
  /// Launched instead of Main unless all of Tests find no overlap.
  std::unique_ptr<Kernel> Fallback;
  OverlapTests Tests;
};

struct Region {
  const Directive *Construct = nullptr;
  std::vector<ImplicitData> Implicit;
  /// Scalars that the host works with, but whose value may be on the device:
  /// each is loaded first, and stored last if it is changed.
  struct Borrowed {
    const clang::VarDecl *Var;
    bool Changed;
  };
  std::vector<Borrowed> Scalars;
  /// What the host version must not change, since it is the gang's own.
  std::vector<Private> HostPrivates;
  /// Those that a launch moves, though later code reads the host's value.
  std::vector<const clang::VarDecl *> MovedPointers;
  HostStep Root;
  /// Root takes each scalar to have one name, which these make sure of.
  std::vector<ScalarTest> ScalarTests;
  /// What the kernel for the other case needs besides Implicit.
  std::vector<ImplicitData> AliasedData;
};

struct Plan {
  std::deque<Region> Regions;
};

/// Calls \p Visit on \p Step and on all that it holds, in order.
template <typename StepT, typename VisitT>
void forEachStep(StepT &Step, const VisitT &Visit) {
  Visit(Step);
  for (auto &Inner : Step.Steps)
    forEachStep(Inner, Visit);
}

/// Plans kernels and routines. Each tree goes through \p Lower before counters
/// and parameters are chosen, since they follow from what the passes did.
class KernelPlanner {
public:
  using Lowering = void (*)(const Unit &, Kernel &);
  KernelPlanner(const Unit &U, Lowering Lower) : U(U), Lower(Lower) {}

  /// The plan for the body of a device function. Null if it has none, or while
  /// it is being planned.
  const Kernel *routine(const clang::FunctionDecl *F);

  const Unit &U;
  const Lowering Lower;

private:
  std::map<const clang::FunctionDecl *, std::unique_ptr<Kernel>> Routines;
};

Plan planRegions(KernelPlanner &Kernels);

} // namespace acc2cuda

#endif
