// Pointers that a region sets, and that the host cannot use afterwards.
//
// A static pointer that a region follows holds a device address meanwhile. Only
// in static objects is that turned back into the host's:
//
//   size[i] = strlen(names[i]);
//   label[i] = names[i];          the host cannot follow label[i]
//
// A pointer variable that a launch of `kernels` moves is not copied back:
//
//   while (*p) p++;               the host's p stays where it was

#include "Planner.h"
#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Analysis/StaticData.h"
#include "acc2cuda/Analysis/StaticEscapes.h"
#include "acc2cuda/Plan/Warnings.h"

using namespace clang;

namespace acc2cuda {

static void warnOfStores(const Unit &U, const Directive &Construct) {
  // Only the runtime knows what the routines of other files follow.
  if (findStaticData(U, Construct).Objects.empty())
    return;
  for (const StaticEscape &Each : findStaticEscapes(U, Construct))
    if (Each.From)
      warnWithoutFailing(U, Each.Where,
                         "this region follows the pointers of '" +
                             Each.From->getName() + "', so '" + Each.To +
                             "' may get a device address, which the host "
                             "cannot use; store an index, or copy the pointer "
                             "in a region of its own");
}

void findMovedPointers(const RegionContext &Around, Region &R) {
  const Stmt *Body = R.Construct->Body;
  VariableSet Written;
  forEachStep(R.Root, [&](const HostStep &Step) {
    if (Step.Main)
      for (const auto &[V, Use] : Step.Main->Used.Variables)
        if (Use.Written)
          Written.insert(V);
  });
  const Effects &Whole = effectsOf(Around.U, Body);
  for (const VarDecl *V : Whole.Variables.keys())
    if (Written.contains(V) && !Whole.declares(V) && Around.hidesMoves(V) &&
        Around.sharingOf(V) == Sharing::Pointer &&
        Around.Live.isLiveAfter(Body, V, Around.Function->getBody()))
      R.MovedPointers.push_back(V);
}

void warnOfStoredPointers(const Unit &U, const Plan &Decided) {
  for (const Region &R : Decided.Regions) {
    warnOfStores(U, *R.Construct);
    for (const VarDecl *V : R.MovedPointers)
      warnWithoutFailing(U, R.Construct->Location,
                         "the device moves the pointer '" + V->getName() +
                             "', and code after this region will not see "
                             "that; keep an index instead");
  }
}

} // namespace acc2cuda
