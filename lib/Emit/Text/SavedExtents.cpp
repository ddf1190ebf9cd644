#include "acc2cuda/Emit/Text/SavedExtents.h"

#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Emit/Text/Arithmetic.h"

using namespace clang;

namespace acc2cuda {

/// Whether \p Size, from a parameter of \p F, may have another value somewhere
/// in the body: a variable of it changes, or is hidden by a local one.
static bool mayDrift(const Unit &U, const FunctionDecl *F, const Expr *Size) {
  const Effects &Used = effectsOf(U, Size);
  return llvm::any_of(Used.Variables, [&](const auto &Entry) {
    const VarDecl *V = Entry.first;
    return Entry.second.Dereferenced || useInFunction(U, V).mayChange() ||
           llvm::any_of(F->decls(), [&](const Decl *Other) {
             const auto *Local = dyn_cast<NamedDecl>(Other);
             return Local && Local != V &&
                    Local->getDeclName() == V->getDeclName();
           });
  });
}

std::vector<SavedExtent> savedExtents(const Unit &U, const FunctionDecl *F) {
  std::vector<SavedExtent> Saved;
  if (!F || !isa_and_nonnull<CompoundStmt>(F->getBody()))
    return Saved;
  for (const ParmVarDecl *P : F->parameters()) {
    const auto *Array = U.Context.getAsVariableArrayType(P->getOriginalType());
    const Expr *Size = Array ? Array->getSizeExpr() : nullptr;
    if (Size && !Size->HasSideEffects(U.Context) && mayDrift(U, F, Size))
      Saved.push_back({Size, concat("acc2cuda_extent_", P->getName())});
  }
  return Saved;
}

std::string declaredExtent(const Unit &U, const Expr *Size) {
  for (const Directive &D : U.Directives.All)
    for (const SavedExtent &Saved : savedExtents(U, D.Function))
      if (Saved.Size == Size)
        return Saved.Name;
  return hostPrimary(U, Size);
}

} // namespace acc2cuda
