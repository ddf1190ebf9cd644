// The `n` of a parameter `double a[n]`, which the host saves on entry to the
// function if it may be another `n` by the time that a clause needs it.

#ifndef ACC2CUDA_EMIT_TEXT_SAVEDEXTENTS_H
#define ACC2CUDA_EMIT_TEXT_SAVEDEXTENTS_H

#include "acc2cuda/Frontend/Unit.h"

namespace acc2cuda {

struct SavedExtent {
  const clang::Expr *Size;
  /// The variable that holds it.
  std::string Name;
};

std::vector<SavedExtent> savedExtents(const Unit &U,
                                      const clang::FunctionDecl *F);

/// Host text for the value that \p Size had when its array was declared.
std::string declaredExtent(const Unit &U, const clang::Expr *Size);

} // namespace acc2cuda

#endif
