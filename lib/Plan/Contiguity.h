// How well a loop walks through memory, which decides who gets the lanes.

#ifndef ACC2CUDA_LIB_PLAN_CONTIGUITY_H
#define ACC2CUDA_LIB_PLAN_CONTIGUITY_H

#include "acc2cuda/Plan/Kernel.h"

namespace acc2cuda {

/// Whether \p Subscript moves by one when \p Index does.
bool followsIndex(const clang::Expr *Subscript, const clang::VarDecl *Index);

/// The accesses in \p Code that the loop's index walks through, less those that
/// it jumps through.
int contiguity(const Unit &U, const Loop &L, const clang::Stmt *Code);

} // namespace acc2cuda

#endif
