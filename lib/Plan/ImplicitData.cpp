// Data that a compute construct uses without a clause (OpenACC 3.3, 2.6.2).

#include "SharedScalars.h"

#include "acc2cuda/Analysis/Reach.h"
#include "acc2cuda/Analysis/ThisObject.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Passing = Parameter::Passing;

DefaultClause defaultOf(const Directive *D) {
  for (; D; D = D->Parent)
    if (D->Default != DefaultClause::Unspecified)
      return D->Default;
  return DefaultClause::Unspecified;
}

bool isOnRegion(const Directive &Region, const VarDecl *V) {
  return llvm::any_of(Region.Data, [V](const DataItem &Item) {
    return V ? variableOf(Item.Ref.Base) == V
             : isa<CXXThisExpr>(Item.Ref.Base->IgnoreParenImpCasts());
  });
}

class ImplicitFinder {
public:
  ImplicitFinder(const RegionContext &Around, Region &R)
      : Around(Around), U(Around.U), R(R), Body(R.Construct->Body),
        Whole(effectsOf(U, Body)), Default(defaultOf(R.Construct)) {}
  void addKernel(const Kernel &K);
  void addHostPointers();
  void addRoutinePointers();
  void addAttachments();
  void checkDefaultNone() const;
  VariableSet Created;

private:
  void addObject(const VarDecl *V, bool Written);
  void addPointer(const VarDecl *V);
  void addMovingPointer(const VarDecl *V);
  const Expr *nameOf(const VarDecl *V);
  bool hostKnows(const Expr *E) const;

  const RegionContext &Around;
  const Unit &U;
  Region &R;
  const Stmt *Body;
  const Effects &Whole;
  DefaultClause Default;
  VariableSet Done;
  FirstNames Names;
};

void ImplicitFinder::addObject(const VarDecl *V, bool Written) {
  if (Created.contains(V) || !Done.insert(V).second ||
      isOnRegion(*R.Construct, V))
    return;
  bool Aggregate = !V || !isScalar(V);
  if (V && objectType(V)->isIncompleteType()) {
    // `extern double a[]` has no size, so it must be present like a pointer.
    return;
  }
  // What is `const` may be in read-only memory, unless it is seen to be
  // written.
  bool Constant = V && isImmutable(U, objectType(V)) &&
                  !(Whole.of(V).Itself & touch::Writes);
  DataClause Clause = DataClause::CopyIn;
  if (Aggregate && Default == DefaultClause::Present && !Constant &&
      !(V && Around.visibleClause(V, /*Whole=*/false)))
    Clause = DataClause::Present;
  else if (!Constant && Written)
    Clause = DataClause::Copy;
  R.Implicit.push_back({V, Clause});
}

bool ImplicitFinder::hostKnows(const Expr *E) const {
  const Effects &Here = effectsOf(U, E);
  return !Here.Calls && !Here.WritesMemory &&
         (!Here.ReadsMemory || (Here.This && !Whole.Indirect)) &&
         llvm::all_of(Here.Variables, [&](const auto &Entry) {
           const VarDecl *V = Entry.first;
           return !Whole.declares(V) && !Whole.of(V).mayChange() &&
                  !objectType(V)->isArrayType() && !Entry.second.Dereferenced &&
                  Around.sharingOf(V) != Sharing::Private;
         });
}

const Expr *ImplicitFinder::nameOf(const VarDecl *V) {
  if (Names.empty())
    Names = firstNamesIn(Body);
  return Names.lookup(V);
}

/// A pointer that one launch moves for the next is kept on the device, where it
/// starts at the device copy of its target. The host's stays as it is.
void ImplicitFinder::addMovingPointer(const VarDecl *V) {
  if (!nameOf(V) || !Done.insert(V).second)
    return;
  R.Implicit.push_back({V, DataClause::CopyIn});
  R.Implicit.push_back({V, DataClause::Attach, nameOf(V)});
}

void ImplicitFinder::addPointer(const VarDecl *V) {
  const DataItem *Visible = Around.visibleClause(V, /*Whole=*/false);
  if (!Done.insert(V).second || Default == DefaultClause::Present ||
      Whole.declares(V) || Whole.of(V).mayChange() ||
      (Visible && Visible->Ref.namesVariable() &&
       (!Visible->Ref.Bounds.empty() ||
        Visible->Clause == DataClause::Present)))
    return;
  const Expr *Name = nameOf(V);
  if (!Name)
    return;
  auto HostKnows = [&](const Expr *E) { return hostKnows(E); };
  if (auto Touched = extentToCopy(U, Body, Name, HostKnows))
    R.Implicit.push_back(
        {.Var = V,
         .Clause = Touched->Written ? DataClause::Copy : DataClause::CopyIn,
         .Inferred = Touched});
  else if (std::vector<Symbolic> Conditions =
               conditionsOfUse(U, Body, Name, HostKnows);
           !Conditions.empty())
    R.Implicit.push_back({.Var = V,
                          .Clause = DataClause::NoCreate,
                          .UsedIf = std::move(Conditions)});
}

/// In `double *row = a + k`, which the host runs, kernels get `row` alone.
void ImplicitFinder::addHostPointers() {
  for (const auto &[V, Use] : Whole.Variables)
    if (Around.inKernels() && objectType(V)->isPointerType() &&
        Use.isPassedOn() && Around.sharingOf(V) == Sharing::Pointer)
      addPointer(V);
}

/// A global pointer that only routines follow gets a range like any other, if
/// all its uses are in sight and the host can name it here.
void ImplicitFinder::addRoutinePointers() {
  auto IsCandidate = [&](const VarDecl *V) {
    auto Hides = [V](const Decl *D) {
      const auto *Other = dyn_cast<NamedDecl>(D);
      return Other && Other->getDeclName() == V->getDeclName();
    };
    const FunctionDecl *In = Around.Function;
    return objectType(V)->isPointerType() && isUndeclaredGlobal(U, V) &&
           !V->isLocalExternDecl() &&
           V->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
           U.Context.getSourceManager().isBeforeInTranslationUnit(
               V->getLocation(), R.Construct->Location) &&
           llvm::none_of(In->parameters(), Hides) &&
           llvm::none_of(In->decls(), Hides) &&
           In->getDeclContext()->getRedeclContext()->isTranslationUnit();
  };
  if (llvm::none_of(Whole.Unnamed.keys(), IsCandidate))
    return;
  const Reach Called = reachOf(U, Body);
  if (!Called.Elsewhere.empty())
    return;
  Names = firstNamesIn(Body);
  for (const FunctionDecl *F : Called.Functions)
    for (const auto &[V, Name] : firstNamesIn(F->getBody()))
      if (IsCandidate(V) && Names.try_emplace(V, Name).second)
        addPointer(V);
}

void ImplicitFinder::addKernel(const Kernel &K) {
  auto IsOwn = [&](const VarDecl *V) {
    return V && (isOnRegion(*R.Construct, V) ||
                 (Whole.declares(V) && !objectType(V)->isPointerType()));
  };
  auto AddReduction = [&](const Reduction &Each) {
    if (Each.Var && !Each.Section && !Each.Part)
      addObject(Each.Var, true);
    else if (Each.Ref && !IsOwn(Each.Var))
      R.Implicit.push_back({.Var = Each.Var, .Ref = Each.Ref});
  };
  checkRoutineGlobals(Around, K);
  if (K.UsesThis) {
    const QualType Object = typeOfThisObject(Around.Function);
    addObject(nullptr, (Whole.Self.Target & touch::Writes) ||
                           (Whole.WritesMemory && !isImmutable(U, Object)));
  }
  for (const Parameter &Passed : K.Parameters) {
    const VarDecl *V = Passed.Var;
    if (Passed.How == Passing::Value || Passed.How == Passing::Copy ||
        Around.isDevicePointer(V))
      continue;
    if (Passed.How == Passing::Address && objectType(V)->isPointerType())
      addPointer(V);
    else if (objectType(V)->isPointerType() && !Created.contains(V) &&
             !Around.visibleClause(V, /*Whole=*/true))
      addMovingPointer(V);
    else // A pointer may be aimed at it, too.
      addObject(V, Whole.of(V).mayChange() ||
                       (!isScalar(V) && Whole.WritesMemory));
  }
  llvm::for_each(K.Reductions, AddReduction);
}

/// In `s.a[i]`, the device copy of `s` must point to the device copy of `a`.
void ImplicitFinder::addAttachments() {
  std::vector<const Expr *> Members;
  walk(Body, [&](const Stmt *S) {
    const auto *Member = dyn_cast<MemberExpr>(S);
    if (!Member || !Member->isLValue() || !Member->getType()->isPointerType() ||
        !isa<FieldDecl>(Member->getMemberDecl()))
      return true;
    const Expr *Base = Member;
    const MemberExpr *Link = Member;
    for (; Link; Link = Link->isArrow() ? nullptr : dyn_cast<MemberExpr>(Base))
      Base = Link->getBase()->IgnoreParenImpCasts();
    const VarDecl *V = variableOf(Base);
    bool Named = isa<CXXThisExpr>(Base) ||
                 (V && Done.contains(V) && !Whole.declares(V) &&
                  !(isScalar(V) && Whole.of(V).mayChange()));
    if (Named && llvm::none_of(Members, [&](const Expr *Other) {
          return sameExpression(U, Other, Member);
        })) {
      Members.push_back(Member);
      R.Implicit.push_back({V, DataClause::Attach, Member});
    }
    return true;
  });
}

void ImplicitFinder::checkDefaultNone() const {
  if (Default != DefaultClause::None)
    return;
  for (const auto &[V, Use] : Whole.Variables) {
    SmallVector<const Stmt *, 4> Covered;
    walk(R.Construct->Node, [&](const Stmt *S) {
      const Directive *D = U.Directives.at(S);
      if (!D)
        return true;
      bool Own =
          llvm::any_of(D->Private,
                       [V](const VarRef &Ref) { return Ref.Root == V; }) ||
          (D == R.Construct &&
           llvm::any_of(D->Reductions, [V](const ReductionItem &Item) {
             return Item.Ref.Root == V;
           }));
      const Stmt *For = D->isLoop() ? D->Body : nullptr;
      for (size_t Depth = std::max<size_t>(D->Collapse, D->Tile.size());
           Depth && isForLoop(For); --Depth) {
        std::optional<LoopForm> Form =
            llvm::expectedToOptional(analyzeLoop(U, For));
        Own |= Form && Form->controls(V);
        For = Form ? soleStatement(Form->Body) : nullptr;
      }
      if (Own)
        Covered.push_back(D->Body);
      return !Own;
    });
    VariableUse Free = effectsOf(U, Body, Covered).of(V);
    if ((Free.Read || Free.Written) && !Whole.declares(V) &&
        !Around.privateClause(V) && !Around.visibleClause(V, /*Whole=*/false) &&
        !U.Directives.declareOf(V) &&
        Around.sharingOf(V) != Sharing::Provided) {
      U.error(Free.First,
              "'" + V->getName() +
                  "' needs a data clause, because of 'default(none)'");
      U.note(R.Construct->Location, "in this compute construct");
    }
  }
}

} // namespace

void findImplicitData(const RegionContext &Around, Region &R) {
  ImplicitFinder Finder(Around, R);
  forEachStep(R.Root, [&](const HostStep &Step) {
    Finder.Created.insert_range(Step.Created);
    for (const Kernel *K : {Step.Main.get(), Step.Fallback.get()})
      if (K)
        Finder.addKernel(*K);
  });
  Finder.addHostPointers();
  Finder.addRoutinePointers();
  Finder.addAttachments();
  Finder.checkDefaultNone();
}

std::vector<ImplicitData> findScalarData(const RegionContext &Around,
                                         const Kernel &K) {
  std::vector<ImplicitData> Data;
  const Effects &Whole = effectsOf(Around.U, Around.Region->Body);
  for (const VarDecl *V : Whole.Variables.keys())
    if (Around.OnDevice.contains(V) && !Whole.declares(V) &&
        Around.sharingOf(V) == Sharing::Mapped &&
        !objectType(V)->isPointerType())
      Data.push_back({V, (K.Used.of(V).mayChange() || K.Used.WritesMemory) &&
                                 !isImmutable(Around.U, objectType(V))
                             ? DataClause::Copy
                             : DataClause::CopyIn});
  return Data;
}

} // namespace acc2cuda
