// How the addresses that a loop's body touches move from one iteration to the
// next. Calls and local variables are seen through.

#ifndef ACC2CUDA_ANALYSIS_STRIDES_H
#define ACC2CUDA_ANALYSIS_STRIDES_H

#include "acc2cuda/Analysis/LoopForm.h"

namespace acc2cuda {

/// One element that is read or written.
struct Stride {
  enum class Kind {
    /// The same element, whatever the index.
    Still,
    /// The last subscript moves by one with the index, and no other moves.
    Adjacent,
    /// It moves by a larger or unknown amount, or to another row.
    Far,
    /// It depends on the index through data, a division or the like.
    Irregular
  };
  Kind What = Kind::Still;
  /// The access itself, which may be in a function that the loop calls.
  const clang::Expr *Source = nullptr;
  /// The expression in the loop's own text that leads to it.
  const clang::Expr *Site = nullptr;
  /// The distance for each unit of the index, if that is a constant.
  std::optional<int64_t> Bytes;
};

/// In the order of the text. The answer lives as long as \p U.
llvm::ArrayRef<Stride> stridesOf(const Unit &U, const LoopForm &Loop);

/// The accesses in \p Part of the loop's body that its index walks through,
/// less those that it jumps through.
int contiguityOf(const Unit &U, const LoopForm &Loop, const clang::Stmt *Part);

} // namespace acc2cuda

#endif
