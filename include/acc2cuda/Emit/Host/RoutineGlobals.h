#ifndef ACC2CUDA_EMIT_HOST_ROUTINEGLOBALS_H
#define ACC2CUDA_EMIT_HOST_ROUTINEGLOBALS_H

#include "acc2cuda/Analysis/Reach.h"
#include "acc2cuda/Emit/Host/StaticTables.h"
#include "acc2cuda/Plan/Plan.h"

namespace acc2cuda {

/// The pointer through which routines reach the undeclared global \p V.
std::string linkName(const clang::VarDecl *V);

/// The host code for the globals that routines use with no `declare`.
class RoutineGlobals {
public:
  /// \p Defined holds the variables that are local to the `.cu`.
  RoutineGlobals(const Unit &U, llvm::ArrayRef<std::string> Defined)
      : U(U), Defined(Defined), Statics(U) {}

  /// Whether the `.cu` has a pointer for \p V. It drops code for the host.
  bool isLinked(const clang::VarDecl *V) const;
  /// Maps what the routines of \p R use, for as long as it lasts.
  std::string clauses(const Region &R);
  /// The functions by which other files map what this one's routines use.
  std::string exports();

  /// These two come after all calls of the two above.
  std::string declarations() const;
  std::string registrations() const;

private:
  /// \p Between stands before the calls to other files.
  std::string clauses(const Reach &Called, llvm::StringRef Between = "");
  std::string ownCopies(const Region &R);

  const Unit &U;
  llvm::ArrayRef<std::string> Defined;
  StaticTables Statics;
  /// Those that this file's routines use, and all that have a second name.
  llvm::SetVector<const clang::VarDecl *> Variables, Aliased;
  std::set<std::string> Routines;
};

} // namespace acc2cuda

#endif
