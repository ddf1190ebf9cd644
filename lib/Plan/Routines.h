// Calls of gang, worker and vector routines.

#ifndef ACC2CUDA_LIB_PLAN_ROUTINES_H
#define ACC2CUDA_LIB_PLAN_ROUTINES_H

#include "acc2cuda/Plan/Kernel.h"

namespace acc2cuda {

/// Like walk(), over what running \p S runs: default arguments and member
/// initialisers, and the captures of a lambda but not its body.
void walkEvaluated(const clang::Stmt *S,
                   llvm::function_ref<bool(const clang::Stmt *)> Visit);

/// The function that runs on the device for \p S: a call's, a constructor, or
/// the destructor of a temporary or of what \p S declares.
const clang::FunctionDecl *calleeOf(const Unit &U, const clang::Stmt *S);

/// The instantiations that share the text of \p F, which is one of them.
llvm::SmallVector<const clang::FunctionDecl *, 2>
instancesLike(const clang::FunctionDecl *F);

bool isLambda(const clang::FunctionDecl *F);

} // namespace acc2cuda

#endif
