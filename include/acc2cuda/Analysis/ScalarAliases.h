// Scalars that a region may also reach under another name.

#ifndef ACC2CUDA_ANALYSIS_SCALARALIASES_H
#define ACC2CUDA_ANALYSIS_SCALARALIASES_H

#include "acc2cuda/Frontend/Unit.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace acc2cuda {

/// A second way to Scalar, where one of the two is written.
struct ScalarAlias {
  enum class Kind {
    /// It may be Object, or lie in it. A null Object stands for `*this`.
    Object,
    /// The pointer or array Name may lead to it.
    Pointer,
    /// It may be an element of the `std::vector` or `std::span` Name.
    Container,
    /// Something that the host cannot evaluate may lead to it.
    Unnamed
  };
  const clang::VarDecl *Scalar;
  Kind What;
  const clang::VarDecl *Object = nullptr;
  const clang::Expr *Name = nullptr;
};

/// For the scalars from outside \p Code that \p Matters accepts. A variable for
/// which it does not hold is taken to be a copy, which nothing else can reach.
std::vector<ScalarAlias>
findScalarAliases(const Unit &U, const clang::Stmt *Code,
                  llvm::function_ref<bool(const clang::VarDecl *)> Matters);

} // namespace acc2cuda

#endif
