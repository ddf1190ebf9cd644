// What runs although the text does not show it, and what functions with no body
// do. Both the summary of effects and the trace of accesses rest on this list.

#ifndef ACC2CUDA_LIB_ANALYSIS_OPERATIONS_H
#define ACC2CUDA_LIB_ANALYSIS_OPERATIONS_H

#include "acc2cuda/Frontend/Unit.h"

namespace acc2cuda {

/// A call of any kind, with the object set apart from the arguments.
struct Invocation {
  /// The function that runs. Null if it is chosen at run time.
  const clang::FunctionDecl *Callee = nullptr;
  /// An object, or a pointer to one.
  const clang::Expr *Object = nullptr;
  /// What else is evaluated: a pointer to a function, or a static member's
  /// object.
  const clang::Expr *Selector = nullptr;
  llvm::ArrayRef<const clang::Expr *> Arguments;
};
Invocation invocationOf(const clang::CallExpr *Call);

/// The definition that tells what a call of \p F does on the device, if any.
const clang::FunctionDecl *visibleDefinition(const Unit &U,
                                             const clang::FunctionDecl *F);

/// The functions of the library that keep no pointer that they are given.
enum class Library {
  None,
  /// Touches no memory.
  Arithmetic,
  /// Returns its argument, as `std::move` does.
  Identity,
  /// Touches one element behind each pointer, as `sincos` does.
  Element,
  /// Touches any number of bytes behind each pointer.
  Bytes,
  /// Reads what it is given, and changes the world: `printf`, `free`.
  Output,
  /// Like Output, and fills what it is given: `scanf`.
  Input
};
Library libraryKindOf(const clang::FunctionDecl *F);

/// The destructors that run, apart from trivial ones, when the life of an
/// object of type \p T ends. Those of members and bases are included.
llvm::SmallVector<const clang::FunctionDecl *, 2>
destructorsOf(clang::QualType T);

/// The function in the `cleanup` attribute of \p V, if any.
const clang::FunctionDecl *cleanupOf(const clang::VarDecl *V);

/// The run-time extents in \p T. Without \p ThroughTypedefs, only those that
/// are evaluated where the type is written.
llvm::SmallVector<const clang::Expr *, 2> extentsIn(clang::QualType T,
                                                    bool ThroughTypedefs);

/// The expressions that the clauses of \p D evaluate.
llvm::SmallVector<const clang::Expr *, 8> inputsOf(const Directive &D);

/// Whether \p S does nothing itself but run its children, or choose among them.
/// This is a closed list: a node that is neither here nor modelled is unknown.
bool onlyRunsChildren(const clang::Stmt *S);

/// The one expression that \p E stands for, such as a default argument's value
/// or the choice of a `_Generic`; null if \p E is not such a wrapper.
const clang::Expr *unwrap(const clang::Expr *E);

} // namespace acc2cuda

#endif
