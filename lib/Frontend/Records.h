// From Clang's nodes and our readings to the directive table.

#ifndef ACC2CUDA_LIB_FRONTEND_RECORDS_H
#define ACC2CUDA_LIB_FRONTEND_RECORDS_H

#include "Dialect.h"
#include "clang/AST/DeclOpenACC.h"

namespace clang {
class Sema;
} // namespace clang

namespace acc2cuda {

/// Fills `U.Directives`.
void collectDirectives(Unit &U, const Readings &Read, clang::Sema &Actions);

using BindingVariables = llvm::DenseMap<const clang::Decl *, clang::VarDecl *>;
/// Turns the structured bindings that \p Construct takes from outside into
/// references, one for each binding in \p Made.
void replaceBindings(const Unit &U,
                     const clang::OpenACCConstructStmt *Construct,
                     BindingVariables &Made);

/// Adds the clauses of \p Node, a Stmt or Decl of Clang's, to \p D.
void recordClauses(Unit &U, const Reading &Read,
                   const clang::OpenACCConstructStmt *Node, Directive &D);
void recordClauses(Unit &U, const Reading &Read,
                   const clang::OpenACCConstructDecl *Node, Directive &D);

/// Finds the functions that each `routine` applies to. \p Declarations are all
/// those written in the file and its headers.
void recordRoutines(Unit &U, const Readings &Read,
                    llvm::ArrayRef<const clang::Decl *> Declarations);

/// Applies the rules for the clauses that Clang did not see.
void checkDirective(const Unit &U, const Directive &D);

/// Refuses device code that would take later steps minutes, or all the stack.
void checkLimits(const Unit &U);

} // namespace acc2cuda

#endif
