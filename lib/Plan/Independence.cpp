// Which loops may run in parallel (OpenACC 3.3, 2.9.5 to 2.9.7).
//
// A `loop` in `parallel` or in a routine is independent unless it says
// otherwise. Any other loop is independent only if that can be proved: each
// scalar that it changes is private or a reduction, and no two iterations touch
// the same memory.

#include "Reshape.h"

#include "acc2cuda/Analysis/Reduction.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace acc2cuda {
namespace {

class LoopFinder {
public:
  explicit LoopFinder(Planner &P) : P(P), U(P.U), K(P.K) {}
  void collect(const Stmt *S, Loop *Parent);
  void decide(Loop &L);
  void decideAcrossSteps(Loop &L);

private:
  bool standsAcrossSteps(const Loop &L) const;
  void collapse(Loop &L);
  LoopOrder orderOf(const Loop &L) const;
  bool hasReductionClause(const Loop &L, const VarDecl *V) const;
  std::vector<const Loop *> rectangularNest(const Loop &L) const;
  bool canKeepLastValue(const Loop &L, const VarDecl *V) const;
  ScalarRole roleOf(const Loop &L, const VarDecl *V, VariableUse Use) const;
  void classifyScalars(Loop &L);
  Dependence prove(const Loop &L) const;

  Planner &P;
  const Unit &U;
  Kernel &K;
};

void LoopFinder::collect(const Stmt *S, Loop *Parent) {
  if (isa<LambdaExpr>(S))
    return;
  const Stmt *For = underLoopDirective(U, S);
  if (!isForLoop(For)) {
    for (const Stmt *Child : childrenOf(S))
      collect(Child, Parent);
    return;
  }
  Loop &L = K.Loops.emplace_back();
  L.Node = S;
  L.For = For;
  L.Body = isa<ForStmt>(For) ? cast<ForStmt>(For)->getBody()
                             : cast<CXXForRangeStmt>(For)->getBody();
  L.Parent = Parent;
  for (const Stmt *Around = P.Live.parentOf(For); Around && !L.Annotation;
       Around = isa<AttributedStmt>(Around) ? P.Live.parentOf(Around) : nullptr)
    if (const Directive *D = U.Directives.at(Around); D && D->isLoop())
      L.Annotation = D;
  (Parent ? Parent->Children : K.Outermost).push_back(&L);
  K.ByNode[S] = &L;
  collect(L.Body, &L);
}

void LoopFinder::collapse(Loop &L) {
  const Directive *D = L.Annotation;
  size_t Depth = D ? std::max<size_t>(D->Collapse, D->Tile.size()) : 1;
  for (Loop *Outer = &L; Depth > 1 && Outer->Children.size() == 1; --Depth) {
    // Under `force`, code between the loops keeps the inner one in order.
    Outer = Outer->tightChild();
    if (!Outer)
      return;
    Outer->CollapsedBy = D;
  }
}

LoopOrder LoopFinder::orderOf(const Loop &L) const {
  const Directive *D = L.directive();
  if (P.Region ? P.Region->isSerial() : !routineLevelOf(U, P.Function))
    return LoopOrder::Seq;
  if (D && D->Order != LoopOrder::Unspecified)
    return D->Order;
  if (P.inKernels())
    return LoopOrder::Auto;
  if (D)
    return LoopOrder::Independent;
  // Code that every gang runs stays as it is written.
  return (L.Parent && L.Parent->Independent) || L.Analyzed ? LoopOrder::Auto
                                                           : LoopOrder::Seq;
}

/// Whether \p L is the j of a nest i, k, j, in which only i is parallel so far.
bool LoopFinder::standsAcrossSteps(const Loop &L) const {
  // A shorter loop would leave most of a warp idle.
  constexpr int64_t FewestTrips = 16;
  if (!allowsEdition(U, K, 2) || !U.Options.AutoParallel || L.directive() ||
      !L.Form || !L.Children.empty() || orderOf(L) != LoopOrder::Seq ||
      L.Form->ConstantTrips.value_or(FewestTrips) < FewestTrips)
    return false;
  const Loop *Around = L.Parent;
  while (Around && !Around->Independent)
    Around = Around->Parent;
  const Directive *D = Around ? Around->directive() : nullptr;
  return Around && (!D || !D->Vector);
}

/// On the loop, around it, or on inner loops that hold every use of \p V.
bool LoopFinder::hasReductionClause(const Loop &L, const VarDecl *V) const {
  auto Lists = [V](ArrayRef<ReductionItem> Items) {
    return llvm::any_of(Items, [V](const ReductionItem &Item) {
      return variableOf(Item.Ref.Base) == V;
    });
  };
  for (const Loop *Around = &L; Around; Around = Around->Parent) {
    if (Around != &L && privatizes(*Around, V))
      return false;
    if (Lists(reductionClauses(*Around)))
      return Around == &L || orderOf(L) != LoopOrder::Auto ||
             L.CollapsedBy == Around->Annotation;
  }
  if (P.Region && Lists(P.Region->Reductions) && orderOf(L) != LoopOrder::Auto)
    return true;
  SmallVector<const Stmt *, 4> Reducing;
  for (const Loop &Inner : K.Loops)
    if (Lists(reductionClauses(Inner)))
      Reducing.push_back(Inner.Node);
  return !effectsOf(U, L.Body, Reducing).mentions(V);
}

std::vector<const Loop *> LoopFinder::rectangularNest(const Loop &L) const {
  std::vector<const Loop *> Nest{&L};
  const Effects &Whole = effectsOf(U, L.For);
  for (const Loop *Inner = L.tightChild(); Inner; Inner = Inner->tightChild()) {
    if (!Inner->Form || Inner->Form->Range ||
        !Inner->Form->Companions.empty() || !Inner->Form->Index.Start)
      break;
    const Effects &Inputs = effectsOf(U, Inner->Form->inputs());
    if (Inputs.ReadsMemory ||
        llvm::any_of(Inputs.Variables, [&](const auto &Use) {
          return Whole.of(Use.first).mayChange() || Whole.declares(Use.first);
        }))
      break;
    Nest.push_back(Inner);
  }
  return Nest;
}

/// The last iteration of a kernel's one nest must be sure to assign \p V.
bool LoopFinder::canKeepLastValue(const Loop &L, const VarDecl *V) const {
  const Loop *Top = &L;
  while (Top->Parent && Top->Parent->tightChild() == Top)
    Top = Top->Parent;
  if (!P.Region || !P.isMapped(V) || K.onlyLoop() != Top ||
      (!Top->Independent && Top != &L))
    return false;
  std::vector<const Loop *> Nest = rectangularNest(*Top);
  if (!llvm::is_contained(Nest, &L))
    return false;
  auto IsAnnotatedInside = [&](const Loop &Inner) {
    return Inner.Annotation && Inner.Annotation->Order != LoopOrder::Seq &&
           Inner.Parent && isWithin(Inner.Parent, *Nest.back());
  };
  if (!effectsOf(U, Nest.back()->Body).ParallelRoutines.empty() ||
      llvm::any_of(K.Loops, IsAnnotatedInside))
    return false;
  if (llvm::any_of(
          Nest, [V](const Loop *Each) { return Each->Form->Index.Var == V; }))
    return llvm::count_if(Nest,
                          [V](const Loop *Each) {
                            return Each->Form->controls(V);
                          }) == 1 &&
           !effectsOf(U, Top->Form->inputs()).ReadsMemory;
  return flowOf(U, Nest.back()->Body, V).Assigned &&
         !jumpOutOf(Nest.back()->Body);
}

ScalarRole LoopFinder::roleOf(const Loop &L, const VarDecl *V,
                              VariableUse Use) const {
  if (Use.Atomic)
    return ScalarRole::Shared;
  if (!flowOf(U, L.Body, V).Exposed && !P.isLiveAfter(L.Node, V))
    return ScalarRole::Private;
  if (!flowOf(U, L.Body, V).Exposed) {
    if (canKeepLastValue(L, V))
      return ScalarRole::Last;
    return Use.Read ? ScalarRole::WriteBack : ScalarRole::Shared;
  }
  if (hasReductionClause(L, V) || findReduction(U, L.Body, V))
    return ScalarRole::Reduced;
  // Such as the place for a result, in `sincos(x, &s, &c)`.
  bool OnlyHere =
      P.isMapped(V)
          ? V->hasLocalStorage() && !V->getType()->isReferenceType() &&
                !P.visibleClause(V, /*Whole=*/true) &&
                !effectsOf(U, P.Function->getBody(), L.Node).mentions(V)
          : !effectsOf(U, K.Code, L.Node).mentions(V);
  if (OnlyHere)
    return ScalarRole::PerThread;
  // It may be a temporary that is assigned on paths we cannot follow.
  return Use.Escapes ? ScalarRole::Shared : ScalarRole::WriteBack;
}

void LoopFinder::classifyScalars(Loop &L) {
  const Effects &Body = effectsOf(U, L.Body);
  for (const auto &[V, Anywhere] : Body.Variables) {
    if (!Anywhere.mayChange() || !isScalar(V) || Body.declares(V) ||
        L.Form->controls(V) || privatizes(L, V))
      continue;
    bool PrivateToNest = false;
    for (const Loop *Inner = &L; Inner->CollapsedBy; Inner = Inner->Parent)
      PrivateToNest |= privatizes(*Inner->Parent, V);
    std::optional<VariableUse> Use = P.freeUse(L.Body, V);
    if (!Use || !Use->mayChange() || PrivateToNest)
      continue;
    bool Listed =
        llvm::any_of(reductionClauses(L), [V](const ReductionItem &Item) {
          return variableOf(Item.Ref.Base) == V;
        });
    // The index of a loop with a directive is private to it.
    SmallVector<const Stmt *, 4> Indexed;
    for (const Loop &Inner : K.Loops)
      if (Inner.directive() && Inner.Form && Inner.Form->Index.Var == V &&
          Inner.Form->Index.Start)
        Indexed.push_back(Inner.Node);
    if (!effectsOf(U, L.Body, Indexed).mentions(V))
      L.Scalars[V] = ScalarRole::Private;
    else
      L.Scalars[V] = Listed ? ScalarRole::Reduced : roleOf(L, V, *Use);
  }
}

bool isReducedAround(const Loop &L, const VarDecl *V) {
  for (const Loop *Around = L.Parent; Around; Around = Around->Parent)
    if (const auto Role = Around->Scalars.find(V);
        Around->Independent && Role != Around->Scalars.end())
      return Role->second == ScalarRole::Reduced;
  return false;
}

Dependence LoopFinder::prove(const Loop &L) const {
  auto Refuse = [](const VarDecl *V, StringRef Why, StringRef Advice) {
    return Dependence{.Reason = ("'" + V->getName() + "' " + Why).str(),
                      .Advice = Advice.str()};
  };
  const char *ReadLater = "is read after the loop";
  for (const auto &[V, Role] : L.Scalars) {
    if (Role == ScalarRole::Reduced && !hasReductionClause(L, V) &&
        isLogical(findReduction(U, L.Body, V)) &&
        !startsAsTruthValue(U, P.Live, L.Node, V) && !isReducedAround(L, V))
      return Refuse(V, "may start as a number other than 0 and 1",
                    "make it a bool, or name it in a reduction clause");
    if (Role == ScalarRole::Private || Role == ScalarRole::Reduced ||
        Role == ScalarRole::Last)
      continue;
    if (flowOf(U, L.Body, V).Exposed)
      return Refuse(
          V, "carries a value from one iteration to the next",
          "compute it from the index, or name it in a reduction clause");
    return Refuse(V, ReadLater,
                  "name it in a private clause if that is not meant");
  }
  const VarDecl *Index = L.Form->Index.Var;
  if (!L.directive() && !L.Form->Range && !L.Form->Index.DeclaredInHeader &&
      P.isLiveAfter(L.Node, Index) && !canKeepLastValue(L, Index))
    return Refuse(Index, ReadLater, "declare it in the loop's header");
  for (const Induction &Other : L.Form->Companions)
    if (!Other.DeclaredInHeader && P.isLiveAfter(L.Node, Other.Var))
      return Refuse(Other.Var, ReadLater, "declare it in the loop's header");

  LoopSetting Setting;
  auto AddOwn = [&](const VarRef &Ref) {
    if (Ref.namesVariable() &&
        llvm::none_of(Ref.Bounds, [](const Bound &B) { return B.Single; }))
      Setting.Private.insert(Ref.Root->getCanonicalDecl());
  };
  for (const Loop *Head = &L; Head;
       Head = Head->CollapsedBy ? Head->Parent : nullptr) {
    for (const VarRef &Ref : privateClauses(*Head))
      AddOwn(Ref);
    for (const ReductionItem &Item : reductionClauses(*Head))
      if (Item.Ref.Bounds.empty() ||
          findStrayUses(U, Head->For, Item.Ref).empty())
        AddOwn(Item.Ref);
      else
        return {.Reason = "it uses elements of an array outside the section "
                          "that it reduces",
                .Advice = "mark the loop 'independent'"};
  }
  for (const auto &[V, Role] : L.Scalars)
    if (Role == ScalarRole::Reduced && !Setting.Private.contains(V))
      Setting.Reduced.insert(V);
  Setting.Region = P.Region ? P.Region->Body : P.Function->getBody();
  Setting.Kernel = K.Code.size() == 1 ? K.Code[0] : Setting.Region;
  Setting.IsSheltered = [&](const VarDecl *V) { return P.isSheltered(V); };
  Setting.HostKnows = [&](const Expr *E) {
    return P.AssumeDisjoint && P.Region && P.hostKnows(E);
  };
  Dependence Proof = findDependence(U, *L.Form, Setting);
  llvm::DenseSet<const Expr *> Tested;
  for (const AliasPair &Pair : Proof.MustBeDisjoint)
    Tested.insert_range(std::array{Pair.First, Pair.Second});
  for (const Symbolic &Value : Proof.MustBePositive)
    if (Value.What == Symbolic::Kind::Mapped)
      Tested.insert(Value.Value);
  if (!Proof.MustBePositive.empty() && !(P.AssumeDisjoint && P.Region))
    Proof.Independent = false;
  if (!llvm::all_of(Tested, [&](const Expr *Pointer) {
        return P.AssumeDisjoint && hostCanTest(P, Pointer);
      }))
    Proof.Independent = false;
  return Proof;
}

void LoopFinder::decide(Loop &L) {
  collapse(L);
  LoopOrder Order = orderOf(L);
  if (Order == LoopOrder::Seq)
    return;
  L.Analyzed = Order == LoopOrder::Auto;
  if (!L.Form) {
    std::string Why = toString(analyzeLoop(U, L.For).takeError());
    if (!L.Analyzed)
      U.error(L.For->getBeginLoc(),
              "this loop cannot run in parallel, because " + Why +
                  "; write 'loop seq' to run it in order");
    L.Proof.Reason = "it cannot be counted: " + Why;
    return;
  }
  if (L.Analyzed && P.ScalarsMayAlias) {
    L.Proof.Reason = "a scalar has two names";
    return;
  }
  // As in NVHPC, the flag is about `parallel`; `kernels` asks for the analysis.
  if (L.Analyzed && !U.Options.AutoParallel && P.inKernels() && reshapes(P)) {
    if (K.Reshaped)
      K.Reshaped->Moved = true;
  } else if (L.Analyzed && !U.Options.AutoParallel) {
    L.Proof = {.Reason = "-acc=noautopar is in force",
               .Advice = "mark the loop 'independent'"};
    return;
  }
  classifyScalars(L);
  if (L.Analyzed)
    L.Proof = prove(L);
  L.Independent = !L.Analyzed || L.Proof.Independent;
  if (!L.Independent || L.Parent)
    return;

  std::vector<const Loop *> Nest = rectangularNest(L);
  for (const auto &[V, Role] : L.Scalars)
    if (Role == ScalarRole::Last && llvm::none_of(Nest, [V](const Loop *Each) {
          return Each->Form->controls(V);
        }))
      L.LastValues.push_back(V);
  for (const Loop *Each : Nest) {
    const Induction &Index = Each->Form->Index;
    if (!Each->directive() && !Each->Form->Range && !Index.DeclaredInHeader &&
        P.isLiveAfter(L.Node, Index.Var) && canKeepLastValue(L, Index.Var))
      L.LastIndices.push_back(Each);
  }
  if (!L.LastValues.empty() || !L.LastIndices.empty())
    L.LastValueNest = std::move(Nest);
}

/// Such a loop is parallel if it only works on elements of its own.
void LoopFinder::decideAcrossSteps(Loop &L) {
  if (!standsAcrossSteps(L))
    return;
  Loop Trial = L;
  Trial.Analyzed = true;
  decide(Trial);
  if (Trial.Independent &&
      llvm::all_of(llvm::make_second_range(Trial.Scalars), [](ScalarRole Role) {
        return Role == ScalarRole::Private;
      })) {
    L = std::move(Trial);
    K.Reshaped->Edition = 2;
  }
}

} // namespace

bool hostCanTest(const Planner &P, const Expr *Pointer) {
  const Effects &Path = effectsOf(P.U, Pointer);
  return P.Region && llvm::all_of(Path.Variables, [&](const auto &Entry) {
           const VarDecl *V = Entry.first;
           return P.isOutside(V) && !P.OnDevice.contains(V) &&
                  !P.privateClause(V) &&
                  (!P.isDevicePointer(V) || variableOf(Pointer) == V);
         });
}

void findLoops(Planner &P) {
  LoopFinder Finder(P);
  for (const Stmt *S : P.K.Code)
    Finder.collect(S, nullptr);
  for (Loop &L : P.K.Loops)
    L.Form = llvm::expectedToOptional(analyzeLoop(P.U, L.For));
  for (Loop &L : P.K.Loops) {
    // What makes the last values is one thread's work.
    const std::vector<const Loop *> &Nest = L.outermost().LastValueNest;
    if (Nest.empty() || llvm::is_contained(Nest, &L))
      Finder.decide(L);
    if (Nest.empty())
      Finder.decideAcrossSteps(L);
  }
}

} // namespace acc2cuda
