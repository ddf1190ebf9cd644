// The words for why a loop is not independent, and for what would help.

#ifndef ACC2CUDA_LIB_ANALYSIS_DEPENDENCETEXT_H
#define ACC2CUDA_LIB_ANALYSIS_DEPENDENCETEXT_H

#include "Aliasing.h"

namespace acc2cuda {

unsigned lineOf(const Unit &U, const clang::Stmt *S);
std::string quote(const Unit &U, const clang::Expr *E);

/// Sets the Reason and the Advice of \p Result, for two accesses that may meet.
void explain(const Unit &U, AccessList &List, const MemoryAccess &Write,
             const MemoryAccess &Other, const Overlap &Shared,
             Dependence &Result);

} // namespace acc2cuda

#endif
