// The user's comments and line breaks, which go to the .cu with their tokens.

#ifndef ACC2CUDA_EMIT_TEXT_CUDACOMMENTS_H
#define ACC2CUDA_EMIT_TEXT_CUDACOMMENTS_H

#include "acc2cuda/Frontend/Unit.h"

namespace acc2cuda {

/// Comments and line breaks from between two tokens.
struct Gap {
  struct Comment {
    /// The line breaks before it, up to two.
    unsigned Breaks;
    std::string Text;
  };
  std::vector<Comment> Comments;
  unsigned Breaks = 0;
  bool IsEmpty;

  /// Preprocessor lines and the branches not taken are left out.
  Gap(const Unit &U, clang::FileID File, unsigned Begin, unsigned End);
};

/// What stands between the token and the one before it, if it starts a piece.
std::optional<Gap> gapBefore(const Unit &U, unsigned Token);

/// Ends \p Out with \p Breaks line breaks, or with a space.
void separate(std::string &Out, unsigned Breaks);
void appendComments(std::string &Out, llvm::ArrayRef<Gap::Comment> Comments);

} // namespace acc2cuda

#endif
