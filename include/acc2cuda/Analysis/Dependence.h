// Whether the iterations of a loop can touch the same memory.

#ifndef ACC2CUDA_ANALYSIS_DEPENDENCE_H
#define ACC2CUDA_ANALYSIS_DEPENDENCE_H

#include "acc2cuda/Analysis/Extent.h"
#include "acc2cuda/Analysis/LoopForm.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace acc2cuda {

/// Two pointers or arrays that may reach the same memory; the first is written.
/// Each is a variable
/// or a chain of members (`m.values`, `this->data`) that keeps its value
/// throughout the kernel, so the host can evaluate it before the launch.
struct AliasPair {
  const clang::Expr *First;
  const clang::Expr *Second;
};

struct Dependence {
  /// Proved, provided that the next two hold when the kernel is launched.
  bool Independent = false;
  std::vector<AliasPair> MustBeDisjoint;
  /// Such as `pitch - width + 1`, for rows that must not run into each other.
  std::vector<Symbolic> MustBePositive;
  /// Some of those decide which iterations and operands run at all.
  bool ControlInDoubt = false;
  /// For `-Minfo`, if the loop is not independent or only on that proviso: the
  /// two accesses with their lines, and the change that would help.
  std::string Reason;
  std::string Advice;
};

/// What the proof for a loop may take for granted.
struct LoopSetting {
  /// Holds the loop or is the loop: the statement that will be one launch.
  const clang::Stmt *Kernel = nullptr;
  /// The body of the compute construct or the routine.
  const clang::Stmt *Region = nullptr;
  /// A clause gives each iteration its own copy of these.
  llvm::SmallPtrSet<const clang::VarDecl *, 8> Private;
  /// These scalars are reduced although no clause says so.
  llvm::SmallPtrSet<const clang::VarDecl *, 8> Reduced;
  /// Whether nothing that the region is given leads to this scalar.
  std::function<bool(const clang::VarDecl *)> IsSheltered;
  /// MustBePositive holds only values that this accepts.
  std::function<bool(const clang::Expr *)> HostKnows;
};

/// Looks at all that the body and the header's inputs reach, through pointers,
/// calls and references too. The caller has made sure that each scalar that the
/// loop assigns by name can be private to an iteration or a reduction, as far
/// as that name goes; any other way to it is a dependence. `private` and
/// `reduction` clauses inside the loop are honoured.
Dependence findDependence(const Unit &U, const LoopForm &Loop,
                          const LoopSetting &Setting);

} // namespace acc2cuda

#endif
