// What a piece of code does to variables and to memory.

#ifndef ACC2CUDA_ANALYSIS_USES_H
#define ACC2CUDA_ANALYSIS_USES_H

#include "acc2cuda/Frontend/Unit.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace acc2cuda {

/// An access to an element or a member counts for the whole variable. A
/// reference stands for the object that it names.
struct VariableUse {
  bool Read = false;
  bool Written = false;
  /// Its address goes where it could be written through, an atomic included.
  bool Escapes = false;
  /// A pointer that is subscripted, dereferenced, or passed to a function.
  bool Dereferenced = false;
  /// A pointer through which something may be written.
  bool WrittenThrough = false;
  /// A pointer whose value is used for more than reaching what it points to.
  bool Copied = false;
  bool Atomic = false;
  /// An array that is needed as one, by `sizeof` or a reference.
  bool WholeArray = false;
  clang::SourceLocation First;

  bool mayChange() const { return Written || Escapes; }
};

/// Variables are keyed by their canonical declaration.
struct Uses {
  /// In order of first use, those declared inside included.
  llvm::MapVector<const clang::VarDecl *, VariableUse> Variables;
  llvm::SmallPtrSet<const clang::VarDecl *, 8> Declared;
  bool This = false;
  /// Through a pointer, `this` included, or in a function that is called.
  bool ReadsMemory = false;
  /// Likewise. Output and atomics count as writes.
  bool WritesMemory = false;
  /// Memory is reached through something other than a pointer variable.
  bool Indirect = false;
  /// Of the user's functions, and of any other that is not pure arithmetic.
  bool Calls = false;

  VariableUse of(const clang::VarDecl *V) const {
    return Variables.lookup(V->getCanonicalDecl());
  }
  bool mentions(const clang::VarDecl *V) const {
    return Variables.contains(V->getCanonicalDecl());
  }
  bool declares(const clang::VarDecl *V) const {
    return Declared.contains(V->getCanonicalDecl());
  }
};

/// The code that \p Skip stands for is left out. Clauses are not code.
Uses usesOf(const Unit &U, llvm::ArrayRef<const clang::Stmt *> Code,
            llvm::ArrayRef<const clang::Stmt *> Skip = {});

/// Whether \p F only computes a value from its arguments, like most of libm.
bool isArithmetic(const clang::FunctionDecl *F);

/// The children of \p S that are not null, the body of a construct included.
llvm::SmallVector<const clang::Stmt *, 4> childrenOf(const clang::Stmt *S);

/// Calls \p Visit on \p S and, where it returns true, on what is inside.
void walk(const clang::Stmt *S,
          llvm::function_ref<bool(const clang::Stmt *)> Visit);

/// The canonical variable that \p E names, under parentheses and implicit
/// casts.
const clang::VarDecl *variableOf(const clang::Expr *E);

/// Whether the two are written alike, with the same declarations.
bool sameExpression(const Unit &U, const clang::Expr *A, const clang::Expr *B);

std::optional<int64_t> constantOf(const Unit &U, const clang::Expr *E);

/// The first `break`, `continue`, `return` or `goto` that leaves \p S.
const clang::Stmt *jumpOutOf(const clang::Stmt *S, bool CountContinue = true);

/// The type of the object that \p V names.
inline clang::QualType objectType(const clang::VarDecl *V) {
  return V->getMostRecentDecl()->getType().getNonReferenceType();
}

} // namespace acc2cuda

#endif
