#include "Reshape.h"
#include "SharedScalars.h"

#include "acc2cuda/Frontend/NonStandard.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Takes atomics apart, and refuses directives that only the host can act on.
void readInnerDirectives(Planner &P) {
  for (const Stmt *Root : P.K.Code)
    walk(Root, [&](const Stmt *S) {
      const Directive *D = P.U.Directives.at(S);
      if (!D || D->Kind == OpenACCDirectiveKind::Loop ||
          D->Kind == OpenACCDirectiveKind::Cache)
        return true;
      if (D->Kind != OpenACCDirectiveKind::Atomic)
        P.U.error(D->Location,
                  "this directive cannot run on a GPU, so it cannot "
                  "stand in a compute construct or a routine");
      else if (std::optional<AtomicForm> Form = analyzeAtomic(P.U, *D))
        P.K.Atomics[S] = *Form;
      return true;
    });
}

/// A private that is passed by value needs no storage besides its parameter.
void dropPassedCopies(Kernel &K) {
  llvm::erase_if(K.Tree.Children.front().Children, [&](const Node &N) {
    return N.Object.Var && llvm::none_of(K.Privates, [&](const Private &Copy) {
             return Copy.Var == N.Object.Var;
           });
  });
}

std::string identifierFrom(StringRef Text) {
  std::string Name;
  for (char C : Text)
    if (llvm::isAlnum(C) || (C == '_' && !StringRef(Name).ends_with("_")))
      Name += C;
    else if (!Name.empty() && Name.back() != '_')
      Name += '_';
  return StringRef(Name).rtrim('_').str();
}

/// `_float_3` for `f<float, 3>`, and for a member of `C<float, 3>`.
std::string instanceSuffix(const FunctionDecl *F) {
  SmallVector<TemplateArgument, 4> Arguments;
  if (const auto *Class =
          dyn_cast<ClassTemplateSpecializationDecl>(F->getDeclContext()))
    llvm::append_range(Arguments, Class->getTemplateArgs().asArray());
  if (const TemplateArgumentList *Own = F->getTemplateSpecializationArgs())
    llvm::append_range(Arguments, Own->asArray());
  PrintingPolicy Policy = F->getASTContext().getPrintingPolicy();
  Policy.AnonymousTagLocations = false;
  Policy.SuppressScope = true;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  for (const TemplateArgument &Argument : Arguments) {
    Argument.print(Policy, Out, /*IncludeType=*/false);
    Out << ' ';
  }
  std::string Suffix = identifierFrom(StringRef(Text).take_front(40));
  return Suffix.empty() ? "" : "_" + Suffix;
}

class RegionPlanner {
public:
  explicit RegionPlanner(KernelPlanner &Kernels)
      : U(Kernels.U), Kernels(Kernels) {}
  Region plan(const Directive &Construct);

private:
  void name(Kernel &K, StringRef Variant);
  void planLaunch(const RegionContext &Around, HostStep &Step,
                  const VariableSet &Exported);
  void findHostScalars(const RegionContext &Around, Region &R) const;
  void findHostPrivates(const RegionContext &Around, Region &R) const;

  const Unit &U;
  KernelPlanner &Kernels;
  llvm::StringSet<> Names;
  std::map<const FunctionDecl *, Liveness> Functions;
  /// Scalars that some region's clause or code may have left on the device.
  VariableSet Touched;
};

void RegionPlanner::name(Kernel &K, StringRef Variant) {
  const Loop *Top = K.onlyLoop();
  K.Heading = K.Region;
  K.Location = K.Region->Location;
  if (K.Region->isKernels() && Top && Top->Annotation) {
    K.Heading = Top->Annotation;
    K.Location = K.Heading->Location;
  } else if (K.Region->isKernels()) {
    K.Location = K.Code.front()->getBeginLoc();
  }
  const auto *Named =
      dyn_cast_or_null<FunctionDecl>(K.Function->getNonClosureAncestor());
  std::string Stem = identifierFrom(Named ? Named->getNameAsString() : "");
  unsigned Line =
      U.Context.getSourceManager().getPresumedLineNumber(K.Location);
  Stem = (Stem.empty() || llvm::isDigit(Stem[0]) ? "region" + Stem : Stem) +
         "_" + std::to_string(Line) + "_gpu" +
         instanceSuffix(Named ? Named : K.Function) + Variant.str();
  K.Name = Stem;
  for (int Count = 2; !Names.insert(K.Name).second; ++Count)
    K.Name = Stem + "_" + std::to_string(Count);
}

void RegionPlanner::planLaunch(const RegionContext &Around, HostStep &Step,
                               const VariableSet &Exported) {
  auto Version = [&](bool AssumeDisjoint, const std::string &Variant) {
    std::unique_ptr<Kernel> K =
        planKernel(Kernels, Around, Step.Code, Exported, AssumeDisjoint);
    name(*K, Variant);
    if (K->Reshaped && K->Reshaped->needsSmaller()) {
      RegionContext Other = Around;
      Other.PlansSmaller = true;
      K->Smaller =
          planKernel(Kernels, Other, Step.Code, Exported, AssumeDisjoint);
      name(*K->Smaller,
           Variant + (K->Reshaped->Lengths.empty() ? "_small" : "_large"));
      // One test stands before both.
      llvm::append_range(K->Assumptions, K->Smaller->Assumptions);
      llvm::append_range(K->MustBePositive, K->Smaller->MustBePositive);
    }
    return K;
  };
  Step.Main =
      Version(/*AssumeDisjoint=*/!keepsState(effectsOf(U, Step.Code)), "");
  if (Step.Main->Assumptions.empty() && Step.Main->MustBePositive.empty())
    return;
  Step.Fallback = Version(/*AssumeDisjoint=*/false, "_overlap");
  planOverlapTests(Around, Step);
}

void RegionPlanner::findHostScalars(const RegionContext &Around,
                                    Region &R) const {
  const Effects &Whole = effectsOf(U, R.Construct->Body);
  SmallVector<const Stmt *, 8> Launched;
  forEachStep(R.Root, [&](const HostStep &Step) {
    if (Step.What == HostStep::Kind::Launch)
      llvm::append_range(Launched, Step.Code);
  });
  const Effects &ByHost = effectsOf(U, R.Construct->Body, Launched);
  for (const auto &[V, Use] : Whole.Variables) {
    bool Passed = false;
    forEachStep(R.Root, [&](const HostStep &Step) {
      Passed |=
          Step.Main && Planner(Around, *Step.Main, true).freeUse(Step.Code, V);
    });
    if (isScalar(V) && !Whole.declares(V) && !Around.OnDevice.contains(V) &&
        Around.sharingOf(V) == Sharing::Mapped &&
        !objectType(V).isConstQualified() && (Passed || ByHost.mentions(V)) &&
        (Around.Live.isReachable(V) || Touched.contains(V)))
      R.Scalars.push_back({V, ByHost.of(V).Written});
  }
}

void RegionPlanner::findHostPrivates(const RegionContext &Around,
                                     Region &R) const {
  const Directive &Construct = *R.Construct;
  const Effects &Whole = effectsOf(U, Construct.Body);
  auto IsReduced = [&](const VarDecl *V) {
    return llvm::any_of(R.Implicit, [V](const ImplicitData &Data) {
      return Data.Var == V && isScalar(V) && !objectType(V)->isPointerType();
    });
  };
  for (const auto &[V, Use] : Whole.Variables) {
    const VarRef *Ref = Around.privateClause(V);
    const Bound *Section =
        Ref && objectType(V)->isPointerType() && !Ref->Bounds.empty()
            ? &Ref->Bounds.front()
            : nullptr;
    Sharing How = Around.sharingOf(V);
    bool Own = How == Sharing::Private || How == Sharing::FirstPrivate ||
               (How == Sharing::Pointer && !Construct.isKernels() &&
                !Around.visibleClause(V, /*Whole=*/true));
    if (Own && !Whole.declares(V) && !IsReduced(V) &&
        (Use.mayChange() || (Section && (Use.WrittenThrough || Use.Copied)) ||
         (How == Sharing::FirstPrivate && isScalar(V) && Use.Read &&
          Whole.WritesMemory && V->getType()->isReferenceType())))
      R.HostPrivates.push_back({V, Section, {}, How != Sharing::Private});
  }
}

Region RegionPlanner::plan(const Directive &Construct) {
  const Liveness &Live =
      Functions.try_emplace(Construct.Function, U, Construct.Function)
          .first->second;
  RegionContext Around{U, Live, Construct.Function, &Construct};
  Region R{&Construct};
  findSharedScalars(Around);

  if (Construct.isKernels()) {
    R.Root = splitKernelsRegion(Around);
  } else {
    R.Root.Code = {Construct.Body};
    // A pointer in a clause by itself is a variable like any other.
    for (const auto &[V, Use] : effectsOf(U, Construct.Body).Variables)
      if (Use.mayChange() && objectType(V)->isPointerType() &&
          !flowOf(U, Construct.Body, V).Exposed && !Around.isDevicePointer(V) &&
          Around.visibleClause(V, /*Whole=*/true))
        Around.OnDevice.insert(V);
  }
  VariableSet Exported;
  forEachStep(R.Root, [&](HostStep &Step) {
    if (Step.What == HostStep::Kind::Declaration)
      Exported.insert_range(Step.Created);
    if (Step.What == HostStep::Kind::Launch)
      planLaunch(Around, Step, Exported);
  });
  findImplicitData(Around, R);
  for (const ImplicitData &Data : R.Implicit)
    Touched.insert(Data.Var);
  if (Construct.isKernels()) {
    findHostScalars(Around, R);
    findMovedPointers(Around, R);
  }
  findHostPrivates(Around, R);
  if (Kernel *InOrder = guardScalars(Kernels, Around, R))
    name(*InOrder, "_alias");
  forEachStep(R.Root, [&](HostStep &Step) {
    for (Kernel *K : {Step.Main.get(), Step.Fallback.get()})
      if (K)
        fitToEditedKernel(U, *K);
  });
  return R;
}

} // namespace

std::unique_ptr<Kernel> planKernel(KernelPlanner &Kernels,
                                   const RegionContext &Around,
                                   ArrayRef<const Stmt *> Code,
                                   const VariableSet &Exported,
                                   bool AssumeDisjoint, TeamChoices Teams) {
  auto K = std::make_unique<Kernel>();
  K->Function = Around.Function;
  K->Region = Around.Region;
  K->Location = (Around.Region ? Around.Region->Location
                               : Around.Function->getLocation());
  K->Code = Code;
  K->Used = effectsOf(Around.U, Code);
  for (const VarDecl *V : Exported)
    if (K->Used.declares(V))
      K->Exported.insert(V);
  Planner P(Around, *K, AssumeDisjoint);
  K->Obstacle = Teams.Obstacle;
  P.Teams = std::move(Teams);
  const KernelFacts Facts = reshapes(P) ? factsOf(P) : KernelFacts();
  if (reshapes(P)) {
    K->Reshaped = std::make_shared<Reshaping>();
    K->Reshaped->Facts = &Facts;
  }
  readInnerDirectives(P);
  findLoops(P);
  mapLoops(P);
  chooseShape(P);
  findPrivates(P);
  findGridScalars(P);
  placePrivates(P);
  planReductions(P);
  limitFrame(P);
  findHostCounts(P);
  findBins(P);
  coverNest(P);
  if (std::optional<TeamChoices> Next = buildTree(P, Kernels))
    return planKernel(Kernels, Around, Code, Exported, AssumeDisjoint,
                      std::move(*Next));
  Kernels.Lower(P.U, *K);
  if (K->Reshaped)
    K->Reshaped->Facts = nullptr;
  chooseCounters(P);
  if (Around.Region) {
    chooseParameters(P);
    dropPassedCopies(*K);
  }
  return K;
}

Plan planRegions(KernelPlanner &Kernels) {
  const Unit &U = Kernels.U;
  Plan Result;
  RegionPlanner Regions(Kernels);
  for (const Directive &D : U.Directives.All) {
    if (const Stmt *Jump = D.isCompute() ? jumpOutOf(D.Body) : nullptr)
      U.error(Jump->getBeginLoc(),
              "control cannot jump out of a compute construct");
    else if (D.isCompute())
      Result.Regions.push_back(Regions.plan(D));
    if (D.Kind != OpenACCDirectiveKind::Data &&
        D.Kind != OpenACCDirectiveKind::HostData)
      continue;
    // The host code ends a region wherever its scope is left.
    for (const Stmt *S :
         llvm::concat<const Stmt *const>(ArrayRef(D.Body), D.Following))
      if (const Stmt *Jump = jumpOutOf(S))
        reportNonStandard(U, Jump->getBeginLoc(),
                          "a jump out of a data construct");
  }
  return Result;
}

} // namespace acc2cuda
