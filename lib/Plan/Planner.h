// What the passes that plan one kernel share. Each pass is one file; they are
// declared here in the order in which they run.

#ifndef ACC2CUDA_LIB_PLAN_PLANNER_H
#define ACC2CUDA_LIB_PLAN_PLANNER_H

#include "acc2cuda/Analysis/Liveness.h"
#include "acc2cuda/Plan/Plan.h"

namespace acc2cuda {

using VariableSet = llvm::SmallPtrSet<const clang::VarDecl *, 8>;

/// What a variable from outside a region is inside it (OpenACC 3.3, 2.6.2).
enum class Sharing {
  Private,
  FirstPrivate,
  /// One device copy for all gangs.
  Mapped,
  /// The gang's own copy of a pointer, aimed at the device copy of its target.
  Pointer,
  /// Defined in the device code itself.
  Provided
};

/// The region or routine that kernels are planned for.
struct RegionContext {
  const Unit &U;
  const Liveness &Live;
  const clang::FunctionDecl *Function;
  /// Null for a routine.
  const Directive *Region = nullptr;
  /// In `kernels`: the scalars that launches change for later code to read.
  VariableSet OnDevice;
  /// In `kernels`: this is the version for when a scalar has a second name.
  bool ScalarsMayAlias = false;
  /// This is the version for sizes that a kernel's reshaping does not suit.
  bool PlansSmaller = false;

  bool inKernels() const { return Region && Region->isKernels(); }
  /// The item for \p V on the region, a data construct around it, or a
  /// `declare` in the function. \p Whole leaves out clauses on its members and
  /// targets.
  const DataItem *visibleClause(const clang::VarDecl *V, bool Whole) const;
  bool isDevicePointer(const clang::VarDecl *V) const;
  /// Whether \p V is a pointer that the host never gets back from the device.
  bool hidesMoves(const clang::VarDecl *V) const;
  /// The item for \p V in the region's own `private` or `firstprivate`.
  const VarRef *privateClause(const clang::VarDecl *V) const;
  Sharing sharingOf(const clang::VarDecl *V) const;
  /// Whether nothing that the region is given can lead to the scalar \p V.
  bool isSheltered(const clang::VarDecl *V) const;
};

/// A variable as some place in a kernel sees it.
struct Binding {
  enum class Kind {
    /// Each thread has it, with one value in a team's code.
    Local,
    /// The threads of a team, or all threads, reach the same object.
    Memory,
    /// Each thread's share of a reduction.
    Partial
  };
  Kind What = Kind::Local;
  /// It is from outside the kernel, and no clause has made a copy.
  bool Outside = false;
};

/// What an attempt to plan a kernel leaves to the next.
struct TeamChoices {
  /// Variables that a team must keep one copy of.
  VariableSet Shared;
  /// Set if a gang must have one thread.
  std::optional<Remark> Obstacle;
};

struct Planner : RegionContext {
  Planner(const RegionContext &Around, Kernel &K, bool AssumeDisjoint)
      : RegionContext(Around), K(K), AssumeDisjoint(AssumeDisjoint) {}

  Kernel &K;
  /// Loops may count on a test for overlap before the launch.
  bool AssumeDisjoint;
  /// Scalars that would be firstprivate, were they not reduced.
  VariableSet ReducedForHost;
  TeamChoices Teams;

  bool isOutside(const clang::VarDecl *V) const {
    return !K.Used.declares(V) || K.Exported.contains(V);
  }
  /// Whether there is one \p V for all gangs.
  bool isMapped(const clang::VarDecl *V) const;
  bool isLiveAfter(const clang::Stmt *S, const clang::VarDecl *V) const;
  /// What \p Code does to \p V outside the loops that have their own copy.
  std::optional<VariableUse> freeUse(llvm::ArrayRef<const clang::Stmt *> Code,
                                     const clang::VarDecl *V) const;
  /// Whether the host gets the value of \p E that the kernel would.
  bool hostKnows(const clang::Stmt *E) const;
  /// The team that runs the body of \p L; null stands for the outermost code.
  Team teamInside(const Loop *L) const;
  Binding bindingInside(const Loop *L, const clang::VarDecl *V) const;
};

/// Whether \p Inner is \p Outer, or stands in it.
inline bool isWithin(const Loop *Inner, const Loop &Outer) {
  return Inner && (Inner == &Outer || isWithin(Inner->Parent, Outer));
}

/// The `private` and `reduction` clauses that belong to the loop.
llvm::ArrayRef<VarRef> privateClauses(const Loop &L);
llvm::ArrayRef<ReductionItem> reductionClauses(const Loop &L);
/// Whether \p L has its own \p V, by a clause, its header, or our decision.
bool privatizes(const Loop &L, const clang::VarDecl *V);

/// Whether code that uses a variable so may change it, or what it points to.
inline bool changesData(VariableUse Use) {
  return Use.mayChange() || Use.WrittenThrough || Use.Copied;
}

/// Whether code with these effects declares a static and changes it. Two
/// versions of its kernel would each have their own.
inline bool keepsState(const Effects &Code) {
  return llvm::any_of(Code.Declared, [&](const clang::VarDecl *V) {
    return V->isStaticLocal() && Code.of(V).mayChange();
  });
}

/// Whether \p S reads a variable as `ns::x`. In `kernels` the host hides a
/// scalar by its device value, which such a name would pass by.
bool readsQualifiedVariable(const clang::Stmt *S);

/// Finds the loops, and which of them may run in parallel.
void findLoops(Planner &P);
/// Spreads those over the grid and the block.
void mapLoops(Planner &P);
/// Fixes the size of the block and of the grid.
void chooseShape(Planner &P);
/// Gives loops their own copies of variables.
void findPrivates(Planner &P);
void findGridScalars(Planner &P);
/// Decides where each copy lives.
void placePrivates(Planner &P);
void planReductions(Planner &P);
/// Moves a thread's largest data to scratch memory until the rest fits.
void limitFrame(Planner &P);
/// Finds the loops whose trips the host can count, or guess.
void findHostCounts(Planner &P);
/// Gives each iteration a place of its own in the grid, if the kernel allows.
void coverNest(Planner &P);
/// Builds K.Tree. Returns what has to change if its teams cannot run it.
std::optional<TeamChoices> buildTree(Planner &P, KernelPlanner &Kernels);
void chooseCounters(Planner &P);
void chooseParameters(Planner &P);

std::unique_ptr<Kernel> planKernel(KernelPlanner &Kernels,
                                   const RegionContext &Around,
                                   llvm::ArrayRef<const clang::Stmt *> Code,
                                   const VariableSet &Exported,
                                   bool AssumeDisjoint, TeamChoices Teams = {});

/// Passes \p K only what its edited version from the first release takes.
void fitToEditedKernel(const Unit &U, Kernel &K);

/// Splits a `kernels` region into what the host runs and what it launches, and
/// fills Around.OnDevice. The launches are not planned yet.
HostStep splitKernelsRegion(RegionContext &Around);

/// Fills R.MovedPointers, for a `kernels` region whose launches are planned.
void findMovedPointers(const RegionContext &Around, Region &R);

/// Adds the data that \p R maps without a clause, and checks `default(none)`.
void findImplicitData(const RegionContext &Around, Region &R);
/// The scalars that \p K, a second version of \p R, needs on the device.
std::vector<ImplicitData> findScalarData(const RegionContext &Around,
                                         const Kernel &K);

/// Lists what the host must test before it launches Step.Main.
void planOverlapTests(const RegionContext &Around, HostStep &Step);
/// Gives a `kernels` region a second version, if its scalars may have aliases.
/// Returns that version's kernel, which has no name yet.
Kernel *guardScalars(KernelPlanner &Kernels, const RegionContext &Around,
                     Region &R);

} // namespace acc2cuda

#endif
