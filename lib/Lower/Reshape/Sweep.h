// A nest in which each iteration sweeps over a long loop of its own, the same
// for all. Products and all-pairs loops have this form:
//
//   for (i ...) for (j ...) {
//     float sum = 0;                  Before
//     for (k ...)                     Steps
//       sum += a[i][k] * b[k][j];     Inside
//     c[i][j] = sum;                  After
//   }
//
// A product may sweep several times. The last is then the sweep, and the others
// are part of Before.

#ifndef ACC2CUDA_LIB_LOWER_RESHAPE_SWEEP_H
#define ACC2CUDA_LIB_LOWER_RESHAPE_SWEEP_H

#include "Elements.h"

namespace acc2cuda {

class Sweep {
public:
  /// Adopts the loops into \p Loops. \p AcrossSteps allows the order i, k, j,
  /// in which the last parallel loop stands inside the sweep.
  static std::optional<Sweep> find(Nest &Loops, bool AcrossSteps);
  /// Only if the body has more than one such loop.
  static std::optional<Sweep> findSeveral(Nest &Loops);

  /// One sweep, with the code between it and the one before.
  struct Round {
    std::vector<Statements> Before, Inside;
    const Loop *Step;
  };
  std::vector<Round> rounds() const;

  Nest &Loops;
  /// Each is runs of neighbouring statements.
  std::vector<Statements> Before, Inside, After;
  /// Outermost first. The last is cut into strips.
  std::vector<const Loop *> Steps;
  /// The sweeps among the statements of Before.
  std::vector<const Loop *> Earlier;
  /// In the order i, k, j: the loop over j.
  const Loop *Across = nullptr;
  /// The elements that the sweep accumulates in, which registers will hold.
  std::vector<Element> Sums;

  /// Whether what the sweep reads may be loaded ahead of it, and all that is
  /// written before the sweep ends may wait in registers. Finds Sums, which
  /// must depend on each loop of \p Owners.
  bool canStage(LoopSet Owners);
  /// Gives each of Sums its registers, after the strips are cut.
  std::vector<const Operand *> holdSums(llvm::ArrayRef<const Strip *> Along);
  Nodes loadSums(llvm::ArrayRef<const Operand *> Held) const;
  static Nodes storeSums(llvm::ArrayRef<const Operand *> Held);
  /// Cuts the steps, and returns the strip of the last.
  const Strip &cutSteps(int Size);
  /// Puts \p Body, which is for one strip of the last step, inside all.
  Node overSteps(Nodes Body) const;
  /// Whether one of Earlier has the iterations, and so the strips, of the last.
  bool sharesSteps(const Loop &L) const;

  std::vector<Strip *> Cuts;

private:
  explicit Sweep(Nest &Loops) : Loops(Loops) {}
  static std::optional<Sweep> at(Nest &Loops, const Loop *Step,
                                 llvm::ArrayRef<const Loop *> Earlier,
                                 bool AcrossSteps);
  bool keepsIndicesInside();
  bool fuse(llvm::ArrayRef<const clang::Stmt *> Code,
            std::vector<Statements> &Into);
  bool findSums(LoopSet Owners);
  /// Whether the code before the sweep is sure to touch it.
  bool isTouchedFirst(const Element &Sum) const;
  /// Whether it is touched if and only if the sweep has a step.
  bool isTouchedByEachStep(const Element &Sum) const;
  bool keepsScalarsInside();
};

Statements joined(llvm::ArrayRef<Statements> Runs);

} // namespace acc2cuda

#endif
