// Reads a kernel's plan again for the CPU. Where OpenMP cannot give a loop its
// OpenACC meaning, the loop stays on one thread, which is always right.

#include "acc2cuda/Plan/Multicore.h"

#include "Planner.h"
#include "acc2cuda/Analysis/Reduction.h"

using namespace clang;

namespace acc2cuda {
namespace {

bool isOverGangs(const Loop &L) {
  const Loop *Inner = L.tightChild();
  return L.Independent &&
         (L.Over.Grid || (Inner && Inner->Joined && isOverGangs(*Inner)));
}

bool isOverLanes(const Loop &L) {
  return L.Over.Threads || (L.IsFolded && isOverLanes(*L.Parent));
}

bool isShortLaneLoop(const Unit &U, const Loop &L) {
  return isOverLanes(L) && L.Annotation && !isa<AttributedStmt>(L.Node) &&
         L.Children.empty() && !L.Form->ConstantTrips &&
         isa_and_nonnull<Expr, OpenACCAtomicConstruct>(soleStatement(L.Body)) &&
         !effectsOf(U, L.Body).Calls;
}

bool hasPlainHeader(const Unit &U, const Loop &L) {
  const LoopForm &Form = *L.Form;
  const auto *For = dyn_cast<ForStmt>(L.For);
  if (!For)
    return true;
  const Induction &Index = Form.Index;
  QualType T = objectType(Index.Var);
  const auto *Test = dyn_cast_or_null<BinaryOperator>(For->getCond());
  return Index.Start && Index.ConstantStep && Form.Companions.empty() &&
         isa<UnaryOperator, CompoundAssignOperator>(For->getInc()) &&
         (Index.DeclaredInHeader ? Index.Var->getInitStyle() == VarDecl::CInit
                                 : isa<BinaryOperator>(For->getInit())) &&
         Test && Test->isRelationalOp() &&
         variableOf(Test->getLHS()) == Index.Var && T->isBuiltinType() &&
         U.Context.hasSameUnqualifiedType(T, Form.CompareType) &&
         !llvm::is_contained(L.LastIndices, &L);
}

bool hasDoubts(const Loop &L) {
  return !L.Proof.MustBeDisjoint.empty() || !L.Proof.MustBePositive.empty();
}

/// OpenMP cannot take a structured binding into a construct.
llvm::SetVector<const BindingDecl *> bindingsFromOutside(const Unit &U,
                                                         const Loop &L) {
  llvm::SetVector<const BindingDecl *> Found;
  const Effects &Inside = effectsOf(U, L.For);
  if (llvm::any_of(Inside.Variables.keys(), llvm::IsaPred<DecompositionDecl>))
    walk(L.For, [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      const auto *Binding =
          Name ? dyn_cast<BindingDecl>(Name->getDecl()) : nullptr;
      if (Binding &&
          !Inside.declares(cast<VarDecl>(Binding->getDecomposedDecl())))
        Found.insert(Binding);
      return true;
    });
  return Found;
}

Private privateOf(const VarRef &Ref) {
  const VarDecl *V = variableOf(Ref.Base);
  bool Section = V && objectType(V)->isPointerType() && !Ref.Bounds.empty();
  return {V, Section ? &Ref.Bounds.front() : nullptr};
}

class CorePlanner {
public:
  CorePlanner(const Unit &U, const Region &R, const HostStep &Step)
      : U(U), R(R), Step(Step), K(*Step.Main) {}
  void plan(const Loop &L, bool InThreads, std::vector<CoreLoop> &Result) const;

private:
  void takeThreads(CoreLoop &Core) const;
  bool fitsSimd(const Loop &L) const;
  void addReductions(CoreLoop &Core, const Effects &Body) const;
  void addScalars(CoreLoop &Core, const Effects &Body) const;
  void addGangData(CoreLoop &Core, const Effects &Body) const;
  void addInputs(CoreLoop &Core, const Effects &Body) const;
  std::optional<ReductionOp> operatorOf(const Loop &L, const VarDecl *V) const;
  std::vector<Private> gangData(const Loop &L) const;

  const Unit &U;
  const Region &R;
  const HostStep &Step;
  const Kernel &K;
};

bool isDecided(const CoreLoop &Core, const VarDecl *V) {
  auto Names = [V](const auto &Item) { return Item.Var == V; };
  return Core.Planned->Form->controls(V) ||
         llvm::is_contained(Core.Uninitialized, V) ||
         llvm::is_contained(Core.First, V) ||
         llvm::any_of(Core.Sections, Names) ||
         llvm::any_of(Core.Reductions, Names);
}

void block(CoreLoop &Core, StringRef Name, StringRef Why) {
  Core.Obstacle = ("'" + Name + "' " + Why).str();
}

void addCopy(CoreLoop &Core, const Private &Copy) {
  if (Copy.Section)
    Core.Sections.push_back(Copy);
  else if (startsAsCopy(Copy))
    Core.First.push_back(Copy.Var);
  else
    Core.Uninitialized.push_back(Copy.Var);
}

void addReduction(const Unit &U, CoreLoop &Core, const Reduction &Reduced) {
  QualType Element = U.Context.getBaseElementType(Reduced.Type);
  const auto *Member = dyn_cast_or_null<MemberExpr>(Reduced.Part);
  bool Nameable =
      !Reduced.Part ||
      (Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()));
  if (!Reduced.Strays.empty())
    Core.Obstacle = "it uses elements outside the section that it reduces";
  else if (!Nameable || !Element->isArithmeticType() ||
           Element->isEnumeralType())
    Core.Obstacle = "it reduces a struct, a class or a part of one";
  Core.Reductions.push_back(Reduced);
}

/// Whether \p Target is part of a variable that each thread has its own of.
bool isThreadsOwn(const CoreLoop &Core, const Effects &Body,
                  const Expr *Target) {
  Target = Target->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Target))
    return !Member->isArrow() && isa<FieldDecl>(Member->getMemberDecl()) &&
           !Member->getMemberDecl()->getType()->isReferenceType() &&
           isThreadsOwn(Core, Body, Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Target)) {
    const Expr *Base = Element->getBase()->IgnoreParenImpCasts();
    return Base->getType()->isArrayType() && isThreadsOwn(Core, Body, Base);
  }
  const VarDecl *V = variableOf(Target);
  return V && V->hasLocalStorage() && !V->getType()->isReferenceType() &&
         (Body.declares(V) || llvm::is_contained(Core.Uninitialized, V) ||
          llvm::is_contained(Core.First, V));
}

std::optional<ReductionOp> CorePlanner::operatorOf(const Loop &L,
                                                   const VarDecl *V) const {
  for (const Loop &Other : K.Loops)
    if (isWithin(&Other, L) || isWithin(&L, Other))
      for (const ReductionItem &Item : reductionClauses(Other))
        if (variableOf(Item.Ref.Base) == V)
          return Item.Op;
  return findReduction(U, L.Body, V);
}

void CorePlanner::addReductions(CoreLoop &Core, const Effects &Body) const {
  const Loop &L = *Core.Planned;
  for (auto [Position, Reduced] : llvm::enumerate(K.Reductions)) {
    bool OnLoops = false, OnThisNest = false;
    for (const Loop &Other : K.Loops)
      if (llvm::is_contained(Other.GridReductions, Position)) {
        OnLoops = true;
        OnThisNest |= isWithin(&Other, L) || isWithin(&L, Other);
      }
    bool Changed = Reduced.Var ? changesData(Body.of(Reduced.Var)) &&
                                     !isDecided(Core, Reduced.Var)
                               : Body.This;
    if (Changed && (OnThisNest || !OnLoops))
      addReduction(U, Core, Reduced);
  }
}

void CorePlanner::addScalars(CoreLoop &Core, const Effects &Body) const {
  const Loop &L = *Core.Planned;
  for (const auto &[V, Use] : Body.Variables) {
    if (!isScalar(V) || !Use.mayChange() || Body.declares(V) ||
        isDecided(Core, V))
      continue;
    // With no role, it changes only where some clause makes it private.
    const auto *Known = L.Scalars.find(V);
    switch (Known == L.Scalars.end() ? ScalarRole::PerThread : Known->second) {
    case ScalarRole::Private:
      Core.Uninitialized.push_back(V);
      break;
    case ScalarRole::Last:
      Core.Last.push_back(V);
      [[fallthrough]];
    case ScalarRole::PerThread:
      (Core.Threads && !Core.Simd ? Core.First : Core.Uninitialized)
          .push_back(V);
      break;
    case ScalarRole::Reduced:
      if (std::optional<ReductionOp> Op = operatorOf(L, V)) {
        addReduction(U, Core, {.Op = *Op, .Var = V, .Type = objectType(V)});
        break;
      }
      [[fallthrough]];
    case ScalarRole::WriteBack:
      block(Core, V->getName(),
            "is read after the loop; name it in a private clause if that is "
            "not meant");
      break;
    case ScalarRole::Shared:
      break;
    }
  }
}

/// What each gang has its own of when it reaches \p L.
std::vector<Private> CorePlanner::gangData(const Loop &L) const {
  std::vector<Private> Data = R.HostPrivates;
  for (const Loop *Around = L.Parent; Around; Around = Around->Parent)
    for (const VarRef &Ref : privateClauses(*Around))
      Data.push_back(privateOf(Ref));
  const Effects &Inside = effectsOf(U, L.For);
  for (const VarDecl *V : K.Used.Variables.keys())
    if (K.Used.declares(V) && !Inside.declares(V) && V->hasLocalStorage() &&
        !V->getType()->isReferenceType())
      Data.push_back({V});
  return Data;
}

/// A thread can stand for a gang only if nothing that it leaves in the gang's
/// data is needed after the loop.
void CorePlanner::addGangData(CoreLoop &Core, const Effects &Body) const {
  const Loop &L = *Core.Planned;
  const Effects &Outside = effectsOf(U, K.Code, L.For);
  for (Private Copy : gangData(L)) {
    const VarDecl *V = Copy.Var;
    if (isDecided(Core, V))
      continue;
    if (isa<DecompositionDecl>(V) && Body.of(V).mayChange()) {
      Core.Obstacle = "it changes a structured binding of the gang";
      continue;
    }
    VariableUse Here = Body.of(V), There = Outside.of(V);
    bool Changed = Copy.Section ? changesData(Here) : Here.mayChange();
    bool Aliased = There.Escapes || (Changed && There.AddressKept) ||
                   (Copy.Section && There.isPassedOn());
    Copy.First = true;
    if ((Aliased && Body.WritesMemory) ||
        (Changed && (L.Parent || There.Read || There.Dereferenced)))
      block(Core, V->getName(),
            "belongs to the gang, and is also used outside the loop");
    else if (Changed)
      addCopy(Core, Copy);
  }
}

/// A copy stays in a register, where the original must be loaded after stores.
void CorePlanner::addInputs(CoreLoop &Core, const Effects &Body) const {
  for (const auto &[V, Use] : Body.Variables)
    if (isScalar(V) && !Use.mayChange() && !Body.declares(V) &&
        V->hasLocalStorage() && V->getDeclContext() == K.Function &&
        !V->getType()->isReferenceType() &&
        !V->getType().isVolatileQualified() && !isa<DecompositionDecl>(V) &&
        !(useInFunction(U, V).Escapes && mayBeAliased(U, V)) &&
        !V->isParameterPack() && !V->isUsableInConstantExpressions(U.Context) &&
        !isDecided(Core, V))
      Core.First.push_back(V);
}

void CorePlanner::takeThreads(CoreLoop &Core) const {
  const Loop &L = *Core.Planned;
  const Effects &Body = effectsOf(U, L.Body);
  for (const VarRef &Ref : privateClauses(L))
    if (Private Copy = privateOf(Ref);
        Body.mentions(Copy.Var) && !isDecided(Core, Copy.Var))
      addCopy(Core, Copy);
  addReductions(Core, Body);
  addScalars(Core, Body);
  addGangData(Core, Body);
  addInputs(Core, Body);
  walk(L.Body, [&](const Stmt *S) {
    if (auto Atomic = K.Atomics.find(S);
        Atomic != K.Atomics.end() &&
        isThreadsOwn(Core, Body, Atomic->second.Target))
      Core.OwnAtomics.push_back(S);
    return true;
  });
  if (hasDoubts(L))
    Core.Tested = &Step;
  const Effects &Header = effectsOf(U, L.Form->inputs());
  Core.Copied =
      L.Proof.ControlInDoubt ||
      (hasDoubts(L) && (Header.ReadsMemory || Header.Calls ||
                        !llvm::all_of(Header.Variables.keys(), isScalar)));
  if ((hasDoubts(L) && !L.isPartitioned()) ||
      (Core.Copied && effectsOf(U, L.For).HasLabel))
    Core.Obstacle = "its accesses may overlap";
  for (const Effects::VariableMap *Used : {&Body.Variables, &Body.Unnamed})
    for (const VarDecl *V : Used->keys())
      if (V->getTLSKind() != VarDecl::TLS_None && !Body.declares(V))
        block(Core, V->getName(), "belongs to one thread");
  for (const BindingDecl *Binding : bindingsFromOutside(U, L))
    if (Binding->getBinding()->refersToBitField())
      block(Core, Binding->getName(), "is bound to a bit-field");
    else
      Core.Bindings.push_back(Binding);
}

/// Lanes share a thread's memory, so all that an iteration has of its own must
/// be scalars that can stay in registers.
bool CorePlanner::fitsSimd(const Loop &L) const {
  if (!L.Independent || !isOverLanes(L) || !L.Children.empty() ||
      L.Form->Range || hasDoubts(L) || R.Construct->If || !K.Atomics.empty() ||
      !hasPlainHeader(U, L))
    return false;
  const Effects &Body = effectsOf(U, L.Body);
  std::vector<Private> Own = gangData(L);
  for (const VarRef &Ref : privateClauses(L))
    Own.push_back(privateOf(Ref));
  auto IsScalarReduction = [](const Reduction &Reduced) {
    return !Reduced.Part && !Reduced.Section && Reduced.Type->isRealType();
  };
  auto StaysInRegister = [&](const auto &Entry) {
    const auto &[V, Use] = Entry;
    return !Use.Escapes && !(Use.AddressKept && Use.Written) &&
           !(Use.Written && V->getType()->isReferenceType() &&
             !Body.declares(V));
  };
  return !Body.Calls && !Body.Repeats && Body.KeptTemporaries.empty() &&
         bindingsFromOutside(U, L).empty() &&
         llvm::all_of(Body.Declared, isScalar) &&
         llvm::all_of(Body.Variables, StaysInRegister) &&
         llvm::all_of(L.Scalars,
                      [](const auto &Entry) {
                        return Entry.second == ScalarRole::Private ||
                               Entry.second == ScalarRole::Reduced;
                      }) &&
         llvm::none_of(Own,
                       [&](const Private &Copy) {
                         return (Copy.Section || !isScalar(Copy.Var)) &&
                                changesData(Body.of(Copy.Var));
                       }) &&
         llvm::all_of(K.Reductions, IsScalarReduction) &&
         llvm::all_of(K.Loops, [&](const Loop &Any) {
           return Any.LastValueNest.empty() &&
                  llvm::all_of(Any.Reductions, IsScalarReduction) &&
                  llvm::all_of(reductionClauses(Any),
                               [](const ReductionItem &Item) {
                                 return Item.Ref.namesVariable() &&
                                        Item.Ref.Bounds.empty() &&
                                        isScalar(Item.Ref.Root);
                               });
         });
}

void CorePlanner::plan(const Loop &L, bool InThreads,
                       std::vector<CoreLoop> &Result) const {
  CoreLoop Core{.Planned = &L,
                .Threads = !InThreads && isOverGangs(L),
                .Simd = fitsSimd(L)};
  if (Core.Threads) {
    Core.PlainHeader = hasPlainHeader(U, L);
    takeThreads(Core);
  } else if (Core.Simd) {
    const Effects &Body = effectsOf(U, L.Body);
    addReductions(Core, Body);
    addScalars(Core, Body);
  }
  Core.Unrolled = InThreads && !Core.Simd && isShortLaneLoop(U, L);
  InThreads |= Core.Threads;
  if (Core.Obstacle.empty() ? Core.Threads || Core.Simd || Core.Unrolled
                            : Core.Threads) {
    if (!Core.Obstacle.empty())
      Core.Threads = Core.Simd = false;
    Result.push_back(std::move(Core));
  }
  for (const Loop *Child : L.Children)
    plan(*Child, InThreads, Result);
}

} // namespace

bool startsAsCopy(const Private &Copy) {
  const CXXRecordDecl *Class = objectType(Copy.Var)->getAsCXXRecordDecl();
  return Copy.First ||
         (Class && (!Class->hasDefaultConstructor() || Class->isLambda() ||
                    objectType(Copy.Var).isConstQualified() ||
                    (Class->hasSimpleCopyConstructor() &&
                     !Class->hasSimpleCopyAssignment())));
}

std::vector<CoreLoop> planCores(const Unit &U, const Region &R) {
  std::vector<CoreLoop> Result;
  forEachStep(R.Root, [&](const HostStep &Step) {
    if (Step.Main)
      for (const Loop *L : Step.Main->Outermost)
        CorePlanner(U, R, Step).plan(*L, /*InThreads=*/false, Result);
  });
  return Result;
}

} // namespace acc2cuda
