// The standard gives each gang its own copy of a scalar with no clause. Code
// written for PGI counts on a single one in two cases:
//
//   #pragma acc atomic          The region changes it only atomically, which
//   hits += 2;                  would be of no use on a copy.
//
//   scale = 2;                  It is a global that the region changes, and
//   a[i] = scaled(a[i]);        that a routine uses.

#include "SharedScalars.h"

#include "acc2cuda/Analysis/Reach.h"
#include "acc2cuda/Analysis/SharedWrites.h"
#include "acc2cuda/Frontend/NonStandard.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Whether a kernel that was edited for this region takes \p V by value.
bool isValueOfEditedKernel(const RegionContext &Around, const VarDecl *V) {
  const unsigned Line =
      Around.U.Context.getSourceManager().getPresumedLineNumber(
          Around.Region->Location);
  return llvm::any_of(Around.U.Options.EditedParameters, [&](const auto &Each) {
    const auto &[Name, Tokens] = Each;
    const auto Found = llvm::find(Tokens, V->getName());
    return StringRef(Name).contains("_" + std::to_string(Line) + "_gpu") &&
           (Found == Tokens.end() || Found == Tokens.begin() ||
            Found[-1] != "&");
  });
}

/// Whether a clause of the region or its loops makes copies of \p V that last
/// as long as the region, or are combined.
bool isCopiedByClause(const RegionContext &Around, const VarDecl *V) {
  bool Found = Around.privateClause(V) ||
               llvm::any_of(Around.Region->Private,
                            [V](const VarRef &Ref) { return Ref.Root == V; });
  walk(Around.Region->Node, [&](const Stmt *S) {
    if (const Directive *D = Around.U.Directives.at(S))
      Found |= llvm::any_of(D->Reductions, [V](const ReductionItem &Item) {
        return Item.Ref.Root == V;
      });
    return !Found;
  });
  return Found;
}

/// In `parallel num_gangs(n)`, code outside the loops reads the gang's total.
bool isReadByEachGang(const RegionContext &Around, const VarDecl *V) {
  const Directive &Region = *Around.Region;
  if (Region.isLoop() || Region.NumGangs.empty())
    return false;
  SmallVector<const Stmt *, 4> Inner;
  walk(Region.Body, [&](const Stmt *S) {
    if (Around.U.Directives.at(S))
      Inner.push_back(S);
    return true;
  });
  return effectsOf(Around.U, Region.Body, Inner).of(V).Read;
}

bool isAtomicForHost(const RegionContext &Around, const VarDecl *V) {
  if (Around.sharingOf(V) != Sharing::FirstPrivate ||
      objectType(V)->isPointerType() || isCopiedByClause(Around, V) ||
      isValueOfEditedKernel(Around, V))
    return false;
  // A gang that assigns it, as in `count = 0`, means a copy of its own.
  const Changes How = changesOf(Around.U, Around.Region->Body, V);
  return How.Atomic && (Around.Region->isSerial() ||
                        (!How.Plain && !isReadByEachGang(Around, V)));
}

} // namespace

void findSharedScalars(RegionContext &Around) {
  const Unit &U = Around.U;
  const Effects &Whole = effectsOf(U, Around.Region->Body);
  std::optional<Reach> Called;
  for (const auto &[V, Named] : Whole.Variables) {
    if (!isScalar(V) || Whole.declares(V))
      continue;
    const bool IsGlobal = isUndeclaredGlobal(U, V);
    if (Whole.Calls && !Called && IsGlobal)
      Called = reachOf(U, Around.Region->Body);
    // The host would else work with its value, and miss a routine's change.
    if (IsGlobal && Called && !Called->Elsewhere.empty() &&
        Around.inKernels() && V->isExternallyVisible() &&
        llvm::any_of(Around.Region->Data, [V](const DataItem &Item) {
          return Item.Clause == DataClause::Copy &&
                 variableOf(Item.Ref.Base) == V && Item.Ref.Bounds.empty();
        }))
      Around.OnDevice.insert(V);
    if (!Whole.of(V).mayChange())
      continue;
    if (Called && Called->Globals.contains(V)) {
      Around.OnDevice.insert(V);
    } else if (Whole.Atomics && isAtomicForHost(Around, V)) {
      reportNonStandard(U, Named.First,
                        "copying back '" + V->getName() +
                            "', a scalar under 'atomic' with no data clause,");
      Around.OnDevice.insert(V);
    }
  }
}

void checkRoutineGlobals(const RegionContext &Around, const Kernel &K) {
  const Unit &U = Around.U;
  if (!U.Options.Gpu || !K.Used.Calls)
    return;
  auto Check = [&](const VarDecl *V, const Stmt *Scope) {
    if (V && isUndeclaredGlobal(U, V) && reachOf(U, Scope).Globals.contains(V))
      U.error(Scope->getBeginLoc(),
              "each iteration or gang has its own '" + V->getName() +
                  "' here, which the routines that use this global would not "
                  "see; pass it to them as an argument");
  };
  for (const VarRef &Ref : llvm::concat<const VarRef>(
           Around.Region->Private, Around.Region->FirstPrivate))
    Check(variableOf(Ref.Base), Around.Region->Body);
  for (const ReductionItem &Item : Around.Region->Reductions)
    Check(variableOf(Item.Ref.Base), Around.Region->Body);
  for (const Loop &L : K.Loops) {
    for (const Private &Copy : L.Privates)
      Check(Copy.Var, L.Body);
    for (const Reduction &R : L.Reductions)
      Check(R.Var, L.Body);
    for (const size_t Position : L.GridReductions)
      Check(K.Reductions[Position].Var, L.Body);
    for (const VarDecl *V : L.WriteBacks)
      Check(V, L.Body);
    if (L.isPartitioned())
      Check(L.Form->Index.Var, L.Body);
  }
}

} // namespace acc2cuda
