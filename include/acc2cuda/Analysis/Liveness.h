// Where the value of a variable matters. The analysis follows the structure of
// the statements, and takes a variable for live wherever it cannot tell.

#ifndef ACC2CUDA_ANALYSIS_LIVENESS_H
#define ACC2CUDA_ANALYSIS_LIVENESS_H

#include "acc2cuda/Analysis/Effects.h"

namespace acc2cuda {

struct Flow {
  /// The code may read the value that the variable had before it.
  bool Exposed = false;
  /// Every path to the end of the code assigns the whole variable.
  bool Assigned = false;
};

Flow flowOf(const Unit &U, const clang::Stmt *S, const clang::VarDecl *V);

/// Questions about one function.
class Liveness {
public:
  Liveness(const Unit &U, const clang::FunctionDecl *Function);

  /// Whether the value that \p V has after \p S may be read before control
  /// leaves \p Within. Null stands for the rest of the program.
  bool isLiveAfter(const clang::Stmt *S, const clang::VarDecl *V,
                   const clang::Stmt *Within = nullptr) const;

  /// Whether code elsewhere, or the device, may hold the address of \p V.
  bool isReachable(const clang::VarDecl *V) const;

  const clang::Stmt *parentOf(const clang::Stmt *S) const {
    return Parents.lookup(S);
  }

private:
  void noteAddressesInClauses(const Directive &D);

  const Unit &U;
  const clang::FunctionDecl *Function;
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Parents;
  /// The variables that a data clause names as a whole.
  llvm::SmallPtrSet<const clang::VarDecl *, 16> Mapped;
  bool HasLabels = false;
};

} // namespace acc2cuda

#endif
