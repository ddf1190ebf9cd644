// Whether the iterations of a loop can touch the same memory.

#ifndef ACC2CUDA_ANALYSIS_DEPENDENCE_H
#define ACC2CUDA_ANALYSIS_DEPENDENCE_H

#include "acc2cuda/Analysis/Extent.h"
#include "acc2cuda/Analysis/LoopForm.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace acc2cuda {

/// Two pointers or arrays that may reach the same memory. Each is a variable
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
  /// For `-Minfo`, if the loop is not independent or only on that proviso: the
  /// two accesses with their lines, and the change that would help.
  std::string Reason;
  std::string Advice;
};

/// Looks at arrays, members, and all that is reached through pointers, calls
/// and references, in the body and in the header's inputs. Scalar variables
/// that the loop assigns by name are the caller's business: it has made sure
/// that each is private to an iteration or a reduction.
///
/// \p Kernel holds the loop or is the loop: the statement that will be one
/// launch. Each iteration has its own copy of the variables in \p Private.
/// `private` and `reduction` clauses inside the loop are honoured too.
/// MustBePositive holds only values that \p HostKnows accepts.
Dependence findDependence(
    const Unit &U, const LoopForm &Loop, const clang::Stmt *Kernel,
    const llvm::SmallPtrSetImpl<const clang::VarDecl *> &Private,
    llvm::function_ref<bool(const clang::Expr *)> HostKnows = nullptr);

} // namespace acc2cuda

#endif
