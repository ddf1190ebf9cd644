// The former names of the model of effects.

#ifndef ACC2CUDA_ANALYSIS_USES_H
#define ACC2CUDA_ANALYSIS_USES_H

#include "acc2cuda/Analysis/Effects.h"

namespace acc2cuda {

using Uses = Effects;
inline const Effects &usesOf(const Unit &U,
                             llvm::ArrayRef<const clang::Stmt *> Code,
                             llvm::ArrayRef<const clang::Stmt *> Skip = {}) {
  return effectsOf(U, Code, Skip);
}

} // namespace acc2cuda

#endif
