// Variables and literals that are not plain locals, as nodes of the tree.

#ifndef ACC2CUDA_LIB_PLAN_OBJECTS_H
#define ACC2CUDA_LIB_PLAN_OBJECTS_H

#include "Planner.h"

namespace acc2cuda {

class TeamCode;

/// The temporary that the reference \p V is bound to as a whole, if any.
const clang::MaterializeTemporaryExpr *temporaryOf(const clang::VarDecl *V);
/// The type of the object that a home for \p V holds.
clang::QualType storedType(const Planner &P, const clang::VarDecl *V);
/// Whether a \p T with no initialiser runs code.
bool hasConstructor(clang::QualType T);
/// Whether every thread can have its own \p T without any telling them apart.
bool isUnchanging(const Unit &U, clang::QualType T);
/// Whether \p T is, or is made from, the type of a lambda in this function.
bool isNameless(const Planner &P, clang::QualType T);
/// Whether \p Declaration can be rewritten to put \p V at \p At.
bool canRedeclare(const Planner &P, const clang::DeclStmt *Declaration,
                  const clang::VarDecl *V, Home At);
/// C's compound literals in \p E that are more than a value, innermost first.
llvm::SmallVector<const clang::CompoundLiteralExpr *, 1>
literalObjectsIn(const Unit &U, const clang::Expr *E);

void addPrivate(TeamCode &Code, const Private &Copy, Nodes &Out);
/// Whether \p Declaration has a variable that is no plain local.
bool isRedeclared(const Kernel &K, const clang::DeclStmt *Declaration);
/// For such a one.
Node redeclare(TeamCode &Code, const clang::DeclStmt *Declaration);
/// For any other: adds its initialisers.
void addInitializers(TeamCode &Code, const clang::DeclStmt *Declaration,
                     Nodes &Out);

} // namespace acc2cuda

#endif
