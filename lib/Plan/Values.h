// The expressions of a team's code, as nodes of the tree.

#ifndef ACC2CUDA_LIB_PLAN_VALUES_H
#define ACC2CUDA_LIB_PLAN_VALUES_H

#include "TeamCode.h"

namespace acc2cuda {

/// Adds the storage of the compound literals in \p S that the team shares.
void addLiterals(TeamCode &Code, const clang::Stmt *S, Nodes &Out);
/// Adds \p E, of which all threads need the value unless it is \p Discarded.
void addValue(TeamCode &Code, const clang::Expr *E, bool Discarded, Nodes &Out);
/// Likewise, if \p E initialises a pointer or a reference.
void addAddress(TeamCode &Code, const clang::Expr *E, Nodes &Out);
/// Gives \p N, which the first thread may run alone, the effects of \p E and
/// its calls of parallel routines.
void addCalls(TeamCode &Code, const clang::Expr *E, Node &N);
/// An expression that is a statement, and calls parallel routines.
Node callingStatement(TeamCode &Code, const clang::Expr *E);

} // namespace acc2cuda

#endif
