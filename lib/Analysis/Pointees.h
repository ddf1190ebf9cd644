// The types that the pointers in an object point to.

#ifndef ACC2CUDA_LIB_ANALYSIS_POINTEES_H
#define ACC2CUDA_LIB_ANALYSIS_POINTEES_H

#include "clang/AST/Type.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace acc2cuda {

using Pointees = llvm::SmallPtrSet<const clang::Type *, 8>;

/// With \p Deep, also those of the pointers in what is pointed to.
Pointees pointeesIn(clang::QualType T, bool Deep = false);

/// Whether a pointer to one of \p Values fits where one to a slot belongs.
bool mayMatch(const Pointees &Slots, const Pointees &Values);

} // namespace acc2cuda

#endif
