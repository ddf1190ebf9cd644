// Small questions about statements and expressions as they are written.

#ifndef ACC2CUDA_ANALYSIS_SYNTAX_H
#define ACC2CUDA_ANALYSIS_SYNTAX_H

#include "acc2cuda/Frontend/Unit.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace acc2cuda {

/// The children of \p S that are not null, the body of a construct included.
llvm::SmallVector<const clang::Stmt *, 4> childrenOf(const clang::Stmt *S);

/// Calls \p Visit on \p S and, where it returns true, on what is inside.
void walk(const clang::Stmt *S,
          llvm::function_ref<bool(const clang::Stmt *)> Visit);

/// The canonical variable that \p E names, under parentheses and implicit
/// casts.
const clang::VarDecl *variableOf(const clang::Expr *E);

/// The unnamed variables that hold what `get` gives the bindings of \p V.
llvm::SmallVector<const clang::VarDecl *, 2> holdersOf(const clang::VarDecl *V);

/// \p E with its macros expanded, and with no `this->` that was not written.
std::string printed(const Unit &U, const clang::Expr *E);

/// Whether the two are written alike, with the same declarations.
bool sameExpression(const Unit &U, const clang::Expr *A, const clang::Expr *B);

/// Numbers expressions from 0, giving one number to those written alike.
class ExpressionNumbers {
public:
  explicit ExpressionNumbers(const Unit &U) : U(U) {}
  unsigned of(const clang::Expr *E);

private:
  const Unit &U;
  llvm::DenseMap<const clang::Expr *, unsigned> ByNode;
  std::map<llvm::FoldingSetNodeID, unsigned> ByForm;
};

std::optional<int64_t> constantOf(const Unit &U, const clang::Expr *E);

/// The first `break`, `continue`, `return` or `goto` that leaves \p S.
const clang::Stmt *jumpOutOf(const clang::Stmt *S, bool CountContinue = true);

/// Where the text of \p S first spells each variable.
using FirstNames = llvm::MapVector<const clang::VarDecl *, const clang::Expr *>;
FirstNames firstNamesIn(const clang::Stmt *S);

/// The type of the object that \p V names.
clang::QualType objectType(const clang::VarDecl *V);

/// Whether \p T is a pointer or a reference, or has one among its parts.
bool holdsPointers(clang::QualType T);

} // namespace acc2cuda

#endif
