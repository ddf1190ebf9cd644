#ifndef ACC2CUDA_ANALYSIS_NAMESINTYPES_H
#define ACC2CUDA_ANALYSIS_NAMESINTYPES_H

#include "clang/AST/Decl.h"
#include "llvm/ADT/SetVector.h"

namespace acc2cuda {

/// The variables that types and template arguments in \p Code name, as in
/// `typeof(i) next`. That is no effect, but each must be in scope there.
llvm::SmallSetVector<const clang::VarDecl *, 2>
namesInTypes(llvm::ArrayRef<const clang::Stmt *> Code);

} // namespace acc2cuda

#endif
