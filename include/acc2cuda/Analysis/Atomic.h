// The statement under `atomic`, taken apart (OpenACC 3.3, 2.12).

#ifndef ACC2CUDA_ANALYSIS_ATOMIC_H
#define ACC2CUDA_ANALYSIS_ATOMIC_H

#include "acc2cuda/Frontend/Unit.h"

namespace acc2cuda {

struct AtomicForm {
  enum class Kind { Read, Write, Update };
  Kind What = Kind::Update;
  /// The `x` of the specification.
  const clang::Expr *Target = nullptr;
  /// Null in a read, and for `++` and `--`.
  const clang::Expr *Operand = nullptr;
  clang::BinaryOperatorKind Op = clang::BO_Add;
  /// `x = operand op x`.
  bool Reversed = false;
  /// The `v` of the specification, if any.
  const clang::Expr *Capture = nullptr;
  bool CapturesNewValue = false;
};

/// Reports a statement that has none of the standard's forms.
std::optional<AtomicForm> analyzeAtomic(const Unit &U, const Directive &Atomic);

} // namespace acc2cuda

#endif
