// Puts generated text between the user's statements of one body, which stay
// where they are with their comments and macros.

#ifndef ACC2CUDA_LIB_EMIT_KERNEL_SPLICE_H
#define ACC2CUDA_LIB_EMIT_KERNEL_SPLICE_H

#include "acc2cuda/Emit/Text/Edits.h"

namespace acc2cuda {

/// Takes text and statements in the order in which they are to appear.
class Splice {
public:
  /// \p Text belongs with the next statement, and goes below its comments.
  void ahead(llvm::StringRef Text) { Waiting += Text; }
  /// \p Text belongs with what came before.
  void behind(llvm::StringRef Text);
  void keep(const clang::Stmt *S);

  /// Makes the edits next to the statements. Leading and Waiting are left.
  void apply(Edits &Changes) const;
  std::vector<const clang::Stmt *> statements() const;
  bool addsText() const;

  /// The text before the first statement, and after the last.
  std::string Leading, Waiting;

private:
  struct Kept {
    const clang::Stmt *Code;
    std::string Before, After;
  };
  std::vector<Kept> Statements;
};

} // namespace acc2cuda

#endif
