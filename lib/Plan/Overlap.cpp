// The tests by which the host settles what the text leaves in doubt.
//
// Two pointers that may overlap are tested before the launch that counts on it.
// A scalar that may have a second name is tested before the whole region, since
// the host computes with scalars too, and passes them by value:
//
//   a[i] /= f;  =>  if (f lies outside a[0:n]) the region as planned
//                   else one kernel that keeps f in memory and all in order

#include "Planner.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {

void planOverlapTests(const RegionContext &Around, HostStep &Step) {
  const Planner P(Around, *Step.Main, /*AssumeDisjoint=*/true);
  const Stmt *Code = Step.Code.size() == 1 ? Step.Code[0] : Around.Region->Body;
  std::vector<TestedRange> &Ranges = Step.Tests.Ranges;
  ExpressionNumbers Names(P.U);
  auto RangeOf = [&](const Expr *Name) {
    const unsigned Number = Names.of(Name);
    if (Number == Ranges.size())
      Ranges.push_back(
          {Name,
           extentOf(P.U, Code, Name,
                    [&](const Expr *E) { return P.hostKnows(E); }),
           variableOf(Name) && P.isDevicePointer(variableOf(Name))});
    return Number;
  };
  llvm::DenseSet<std::pair<unsigned, unsigned>> Seen;
  for (const AliasPair &Pair : Step.Main->Assumptions) {
    const unsigned First = RangeOf(Pair.First), Second = RangeOf(Pair.Second);
    Ranges[First].Written = true;
    if (Seen.insert(std::minmax({First, Second})).second)
      Step.Tests.Pairs.emplace_back(First, Second);
  }
}

/// Whether the host can evaluate \p E when the region starts.
static bool isKnownAtStart(const RegionContext &Around, const Expr *E) {
  const Effects &Whole = effectsOf(Around.U, Around.Region->Body);
  const Effects &Here = effectsOf(Around.U, E);
  return !Here.Calls && !Here.ReadsMemory && !Here.WritesMemory &&
         llvm::none_of(Here.Variables.keys(), [&](const VarDecl *V) {
           return Whole.declares(V) || Whole.of(V).mayChange() ||
                  Around.sharingOf(V) == Sharing::Private;
         });
}

Kernel *guardScalars(KernelPlanner &Kernels, const RegionContext &Around,
                     Region &R) {
  if (!Around.inKernels())
    return nullptr;
  const Unit &U = Around.U;
  const Stmt *Body = R.Construct->Body;
  RegionContext Aliased{U, Around.Live, Around.Function, Around.Region};
  Aliased.ScalarsMayAlias = true;
  for (const ScalarAlias &Doubt :
       findScalarAliases(U, Body, [&](const VarDecl *V) {
         return Around.sharingOf(V) == Sharing::Mapped;
       })) {
    ScalarTest &Test = R.ScalarTests.emplace_back(ScalarTest{Doubt});
    if (Doubt.What == ScalarAlias::Kind::Pointer)
      Test.Touched = extentOf(U, Body, Doubt.Name, [&](const Expr *E) {
        return isKnownAtStart(Around, E);
      });
    Aliased.OnDevice.insert(Doubt.Scalar);
    if (Doubt.Object && isScalar(Doubt.Object))
      Aliased.OnDevice.insert(Doubt.Object);
  }
  if (R.ScalarTests.empty())
    return nullptr;

  // No host code runs in between, so all that changes does so on the device.
  const Effects &Whole = effectsOf(U, Body);
  for (const auto &[V, Use] : Whole.Variables)
    if (isScalar(V) && Use.mayChange() && !Whole.declares(V) &&
        (objectType(V)->isPointerType()
             ? Around.OnDevice.contains(V) && Around.visibleClause(V, true)
             : Around.Live.isLiveAfter(Body, V)))
      Aliased.OnDevice.insert(V);
  HostStep Guard{.What = HostStep::Kind::Guard, .Code = {Body}};
  if (!keepsState(Whole)) {
    // The program must not be refused for a version that it may never need.
    llvm::SaveAndRestore Trial(U.Muted, std::optional(0U));
    Guard.Fallback =
        planKernel(Kernels, Aliased, Body, {}, /*AssumeDisjoint=*/false);
    if (*U.Muted)
      Guard.Fallback.reset();
  }
  if (Guard.Fallback)
    R.AliasedData = findScalarData(Aliased, *Guard.Fallback);
  Guard.Steps.push_back(std::move(R.Root));
  R.Root = std::move(Guard);
  return R.Root.Fallback.get();
}

} // namespace acc2cuda
