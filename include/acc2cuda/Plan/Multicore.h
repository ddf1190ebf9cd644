// -acc=multicore: how the host version of a region uses threads and SIMD.
//
// The region's own code runs once, as one gang. Each loop over the gangs is
// shared out among threads, which meet again at its end.

#ifndef ACC2CUDA_PLAN_MULTICORE_H
#define ACC2CUDA_PLAN_MULTICORE_H

#include "acc2cuda/Plan/Plan.h"

namespace acc2cuda {

struct CoreLoop {
  const Loop *Planned = nullptr;
  bool Threads = false;
  bool Simd = false;
  /// A loop of one statement that cannot be SIMD spends half its time counting.
  bool Unrolled = false;
  /// Why a loop over the gangs has no threads.
  std::string Obstacle;
  /// OpenMP can count the loop as it is written.
  bool PlainHeader = true;
  /// One thread runs it unless the tests of this step pass.
  const HostStep *Tested = nullptr;
  /// That thread runs a copy of the loop, as OpenMP would count it differently.
  bool Copied = false;

  /// Each thread's own variables. Those in Last are in First too.
  std::vector<const clang::VarDecl *> Uninitialized, First, Last;
  std::vector<Private> Sections;
  std::vector<Reduction> Reductions;
  /// From outside the loop. Each gets a reference of its name to stand for it.
  std::vector<const clang::BindingDecl *> Bindings;
  /// The `atomic` constructs on such variables, which need no protection.
  std::vector<const clang::Stmt *> OwnAtomics;
};

/// Whether the host makes \p Copy from the original, as it must for a class
/// that has no default constructor.
bool startsAsCopy(const Private &Copy);

/// The loops that get threads, SIMD or unrolling, or that have an obstacle.
std::vector<CoreLoop> planCores(const Unit &U, const Region &R);

} // namespace acc2cuda

#endif
