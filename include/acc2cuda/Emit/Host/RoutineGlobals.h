#ifndef ACC2CUDA_EMIT_HOST_ROUTINEGLOBALS_H
#define ACC2CUDA_EMIT_HOST_ROUTINEGLOBALS_H

#include "acc2cuda/Analysis/Reach.h"
#include "acc2cuda/Emit/Declarations/DeviceSource.h"
#include "acc2cuda/Emit/Host/StaticTables.h"
#include "acc2cuda/Plan/Plan.h"

namespace acc2cuda {

/// The host code for the globals that routines use with no `declare`.
class RoutineGlobals {
public:
  RoutineGlobals(const Unit &U, const LinkNames &Links)
      : U(U), Links(Links), Statics(U) {}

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
  std::string aliasOf(const clang::VarDecl *V);

  const Unit &U;
  const LinkNames &Links;
  StaticTables Statics;
  /// Those that this file's routines use.
  llvm::SetVector<const clang::VarDecl *> Variables;
  llvm::MapVector<const clang::VarDecl *, std::string> Aliases;
  std::set<std::string> Routines;
};

} // namespace acc2cuda

#endif
