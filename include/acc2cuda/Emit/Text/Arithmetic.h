// Trip counts and section bounds, which host and device code both compute.

#ifndef ACC2CUDA_EMIT_TEXT_ARITHMETIC_H
#define ACC2CUDA_EMIT_TEXT_ARITHMETIC_H

#include "acc2cuda/Analysis/Extent.h"
#include "acc2cuda/Analysis/LoopForm.h"
#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda {

/// Joins its arguments, which are anything that a stream can print.
template <typename... Parts> std::string concat(const Parts &...All) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  (Out << ... << All);
  return Text;
}

/// How one side writes the user's expressions and types.
struct Speller {
  const Unit &U;
  bool OnHost;
  std::function<std::string(const clang::Expr *)> Text;
  std::function<std::string(clang::QualType)> Type;

  /// In parentheses if it binds less tightly than \p Operator.
  std::string operand(const clang::Expr *E,
                      clang::BinaryOperatorKind Operator) const;
  /// The start of \p Variable, in that variable's own type.
  std::string start(const Induction &Variable) const;
  /// \p Start and \p Step replace the loop's own if they are not empty.
  std::string trips(const LoopForm &Form, std::string Start = "",
                    std::string Step = "") const;
};

Speller hostSpeller(const Unit &U);

/// \p E so that `[0]` or `.member` can follow it.
std::string hostPrimary(const Unit &U, const clang::Expr *E);
std::string hostStart(const Unit &U, const Bound &B);
/// \p Indexed is the host text of what the bound indexes.
std::string hostLength(const Unit &U, const Bound &B, llvm::StringRef Indexed);
std::string hostValue(const Unit &U, const Symbolic &Value);

} // namespace acc2cuda

#endif
