#ifndef ACC2CUDA_ANALYSIS_THISOBJECT_H
#define ACC2CUDA_ANALYSIS_THISOBJECT_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"

namespace acc2cuda {

/// The type of `*this` in \p Function, which may be a lambda in a method or in
/// a member's initialiser. Null outside any class.
inline clang::QualType typeOfThisObject(const clang::FunctionDecl *Function) {
  const clang::DeclContext *Outer = Function;
  while (clang::isLambdaCallOperator(Outer))
    Outer = Outer->getParent()->getParent();
  if (const auto *Class = llvm::dyn_cast<clang::CXXRecordDecl>(Outer))
    return Function->getASTContext().getCanonicalTagType(Class);
  const auto *Method = llvm::dyn_cast<clang::CXXMethodDecl>(Outer);
  if (Method && Method->isStatic())
    return Function->getASTContext().getCanonicalTagType(Method->getParent());
  return Method ? Method->getFunctionObjectParameterType() : clang::QualType();
}

} // namespace acc2cuda

#endif
