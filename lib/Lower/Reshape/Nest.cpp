// What a nest must be like for its loops to be cut into strips.

#include "Nest.h"

#include "acc2cuda/Analysis/Reach.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Plan may have kept more than this off a thread's frame, and strips do not.
constexpr int64_t MostOwnBytes = 256;
constexpr size_t MostLoops = 16;

bool reducesOnItsOwn(const Loop &L) {
  return !L.Reductions.empty() ||
         (L.Annotation && !L.Annotation->Reductions.empty() &&
          !L.isPartitioned());
}

/// A type, an enumerator or a `using`, which moved code would not see.
bool declaresOtherNames(const Stmt *Code) {
  bool Found = false;
  walk(Code, [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      Found |= llvm::any_of(Declaration->decls(), [](const Decl *D) {
        return isa<NamedDecl>(D) && !isa<VarDecl>(D);
      });
    return !Found && !isa<LambdaExpr>(S);
  });
  return Found;
}

} // namespace

Statements statementsOf(const Stmt *Body) {
  return isa<CompoundStmt>(Body) ? childrenOf(Body) : Statements{Body};
}

bool isPure(const Unit &U, const Stmt *S) {
  const Effects &Here = effectsOf(U, S);
  return !Here.WritesMemory && !Here.Unknown && !Here.ReadsVolatile &&
         !Here.Atomics && llvm::none_of(Here.Variables, [](const auto &Entry) {
           return Entry.second.Written || (Entry.second.Itself & touch::Change);
         });
}

llvm::DenseSet<const Stmt *> partsOf(ArrayRef<const Stmt *> Code) {
  llvm::DenseSet<const Stmt *> Parts;
  for (const Stmt *Root : Code)
    walk(Root, [&](const Stmt *S) { return Parts.insert(S).second; });
  return Parts;
}

std::string spelling(const Unit &U, const Expr *E) {
  return printed(U, E->IgnoreParenImpCasts());
}

bool isShorter(const Loop &L, int64_t Trips) {
  return L.Form->ConstantTrips.value_or(Trips) < Trips;
}

Nest::Nest(const Unit &U, Kernel &K) : U(U), K(K) {
  for (const Loop *L = K.onlyLoop();
       L && L->Independent && !reducesOnItsOwn(*L) &&
       Parallel.size() < MostLoops;
       L = L->tightChild()) {
    Parallel.push_back(L);
    adopt(*L);
  }
  if (!K.ManyGangs)
    Parallel.clear();
}

void Nest::adopt(const Loop &L, const Loop *Twin) {
  Indices[L.Form->Index.Var] = Adopted[&L] = Twin ? Twin : &L;
  for (const Private &Copy : L.Privates)
    Privates.insert(Copy.Var);
}

LoopSet Nest::bitOf(const Loop &L) const {
  return 1U << (Adopted.find(Adopted.lookup(&L)) - Adopted.begin()) % 32;
}

bool Nest::isOwn(const VarDecl *V) const {
  return K.Used.declares(V) || Privates.contains(V);
}

std::optional<LoopSet> Nest::dependsOn(const Stmt *S) const {
  const Effects &Here = effectsOf(U, S);
  auto Varies = [&](const VarDecl *V) {
    return isOwn(V) || (isScalar(V) && K.Used.of(V).mayChange()) ||
           llvm::any_of(K.Reductions,
                        [V](const Reduction &R) { return R.Var == V; }) ||
           llvm::any_of(K.Reshaped->Binned,
                        [V](const Bins &Set) { return Set.Var == V; });
  };
  LoopSet Loops = 0;
  for (const VarDecl *V : Here.Variables.keys()) {
    if (const Loop *L = Indices.lookup(V))
      Loops |= bitOf(*L);
    else if (const auto Found = Definitions.find(V); Found != Definitions.end())
      Loops |= Found->second.Depends;
    else if (Varies(V))
      return std::nullopt;
  }
  return llvm::any_of(Here.Unnamed.keys(), Varies) ? std::nullopt
                                                   : std::optional(Loops);
}

void Nest::define(const VarDecl *V, const Expr *Value, const Stmt *Statement) {
  const QualType T = V->getType();
  const bool Refers = T->isReferenceType();
  if (Refers ? !Value->isGLValue() || isa<DecompositionDecl>(V) ||
                   !effectsOf(U, Statement).KeptTemporaries.empty()
             : (!T->isIntegralOrEnumerationType() && !T->isPointerType()) ||
                   T.isVolatileQualified())
    return;
  const std::optional<LoopSet> Depends = dependsOn(Value);
  if (!Depends || !isPure(U, Value) || T->isVariablyModifiedType() ||
      isIndex(V) || V->isStaticLocal() || V->isConstexpr() ||
      (!Refers && (effectsOf(U, K.Code, Statement).of(V).mayChange() ||
                   K.Used.of(V).AddressKept)))
    return;
  const llvm::DenseSet<const Stmt *> Parts = partsOf(Value);
  const Effects &Here = effectsOf(U, Value);
  if (Here.ReadsMemory || !llvm::all_of(Here.Variables.keys(), isScalar) ||
      llvm::any_of(Here.Variables.keys(), [](const VarDecl *Used) {
        return Used->getType()->isReferenceType();
      })) {
    const Footprint &Touched = footprint();
    if (!Touched.obstacle().empty())
      return;
    for (const Touch &Write : Touched.all())
      for (const Touch &Read : Touched.all())
        if (Write.Writes && Parts.contains(Read.Site) &&
            !Touched.areApart(Write, Read, nullptr))
          return;
  }
  Definitions[V] = {Value, Statement, *Depends};
}

void Nest::findDefinitions(ArrayRef<const Stmt *> Code) {
  for (const Stmt *S : Code) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *V = dyn_cast<VarDecl>(D); V && V->hasInit())
          define(V, V->getInit(), S);
      continue;
    }
    const auto *Set = dyn_cast<BinaryOperator>(S);
    const VarDecl *V = Set && Set->getOpcode() == BO_Assign
                           ? variableOf(Set->getLHS())
                           : nullptr;
    // No other statement may see the value from another iteration.
    if (V && Privates.contains(V) &&
        (llvm::is_contained(statementsOf(body()), S) ||
         !effectsOf(U, K.Code, Code).mentions(V)))
      define(V, Set->getRHS(), S);
  }
}

bool Nest::onlyDefines(const Stmt *S) const {
  const auto &Declared = effectsOf(U, S).Declared;
  return isa<DeclStmt>(S) && !Declared.empty() &&
         llvm::all_of(Declared,
                      [&](const VarDecl *V) { return isDefinition(V); });
}

bool Nest::needsEdition(int Needed) {
  if (!allowsEdition(U, K, Needed))
    return false;
  Edition = std::max(Edition, Needed);
  return true;
}

bool Nest::refuse(const Twine &Reason) {
  Why = Reason.str();
  return false;
}

void Nest::decline(StringRef What) const {
  K.Reshaped->Declined.push_back({K.onlyLoop()->For->getBeginLoc(), K.Function,
                                  (What + ", because " + Why).str()});
}

/// `gang vector` on all the parallel loops as one leaves us free.
bool Nest::obeysClauses(bool OwnBlock) {
  const Directive &Region = *K.Region;
  if (!Region.NumGangs.empty() || Region.NumWorkers ||
      (Region.VectorLength && (OwnBlock || !K.blockExtent(0))))
    return refuse("the directive gives the size of the launch");
  for (const auto &[L, Twin] : Adopted) {
    const Directive *D = L->Annotation;
    if (!D || (!D->Gang && !D->Worker && !D->Vector))
      continue;
    const bool CoversAll =
        L == Parallel.front() &&
        llvm::all_of(llvm::drop_begin(Parallel), [D](const Loop *Inner) {
          return Inner->CollapsedBy == D;
        });
    const bool HasLanes = llvm::any_of(
        Parallel, [](const Loop *Any) { return Any->Over.Threads & ThreadsX; });
    if (!CoversAll || !HasLanes || !D->Gang || D->Gang->Count ||
        D->Gang->Static || D->Gang->Dim != 1 || D->Worker ||
        (D->Vector && D->Vector->Count && (OwnBlock || !K.blockExtent(0))))
      return refuse("its 'gang', 'worker' and 'vector' clauses are obeyed");
  }
  return true;
}

bool Nest::canCount(const Loop &L) {
  const LoopForm &Form = *L.Form;
  const VarDecl *V = Form.Index.Var;
  const QualType T = objectType(V);
  const VariableUse Use = effectsOf(U, L.Body).of(V);
  const int64_t Step = Form.Index.ConstantStep.value_or(0);
  auto Refuse = [&](StringRef Reason) {
    return refuse("the loop over '" + V->getName() + "' " + Reason);
  };
  if (Form.Range || !Form.Companions.empty() || !Form.Index.Start || !Step ||
      std::abs(Step) > 1024 || !T->isBuiltinType() || !T->isIntegerType() ||
      U.Context.getIntWidth(T) < 32 || U.Context.getIntWidth(T) > 64 ||
      !Form.CompareType->isIntegerType())
    return Refuse("does not count one integer by a constant step");
  // A loop that was not promised to be countable may end by wrapping around.
  if (!L.Independent &&
      (Form.TestsInequality ||
       (Form.CompareType->isUnsignedIntegerType() && Step != 1) ||
       (U.Context.getLangOpts().isSignedOverflowDefined() && Step != 1)))
    return Refuse("may wrap around");
  if (Use.Escapes || (Use.Itself & (touch::Expose | touch::Lose)))
    return Refuse("lends its index");
  for (const Stmt *Input : Form.inputs())
    if (dependsOn(Input) != 0U || !isPure(U, Input) ||
        llvm::any_of(effectsOf(U, Input).Variables.keys(),
                     [&](const VarDecl *Used) { return isOwn(Used); }))
      return Refuse("has bounds that change inside the kernel");
  return true;
}

bool Nest::hasPlainVariables() {
  auto IsSmall = [&](const VarDecl *V) {
    return bytesOf(U, objectType(V)).value_or(INT64_MAX) <= MostOwnBytes;
  };
  auto Refuse = [&](const VarDecl *V, StringRef Reason) {
    return refuse("'" + V->getNameAsString() + "' " + Reason);
  };
  for (const VarDecl *V : K.Used.Declared)
    if (V->isStaticLocal() || V->getType().isDestructedType() ||
        V->hasAttr<CleanupAttr>() ||
        (K.Homes.contains(V) &&
         (!IsSmall(V) || K.Homes[V].Where == Storage::Scratch)))
      return Refuse(V, "is no plain local");
  for (const Loop &L : K.Loops) {
    if (!Adopted.contains(&L) && (L.isPartitioned() || !L.Privates.empty()))
      return refuse("another loop inside it is parallel or has its own data");
    for (const Private &Copy : L.Privates)
      if (Copy.Section || Copy.First || !IsSmall(Copy.Var) ||
          Copy.At.Where == Storage::Scratch ||
          !objectType(Copy.Var).isTrivialType(U.Context))
        return Refuse(Copy.Var, "is no plain private variable");
    if (!L.WriteBacks.empty() || !L.LastValueNest.empty())
      return refuse("a scalar keeps its value after the loop");
  }
  for (const Reduction &R : K.Reductions)
    if (R.OriginalUsed || R.Part || R.OncePerGang)
      return refuse("a reduction is not on a whole variable");
  return true;
}

/// Their scopes then stay apart, unless one is worked out again elsewhere.
bool Nest::areInSiblingLoops(const VarDecl *A, const VarDecl *B) const {
  auto LoopAround = [&](const VarDecl *V) -> const Loop * {
    for (const Loop *L : Parallel.back()->Children)
      if (effectsOf(U, L->For).declares(V) && !isDefinition(V) &&
          llvm::is_contained(statementsOf(body()), L->Node))
        return L;
    return nullptr;
  };
  const Loop *One = LoopAround(A), *Other = LoopAround(B);
  // The steps of a sweep are the only loops whose strips close with them.
  auto Spans = [&](const VarDecl *V, const Loop *Around) {
    return isIndex(V) && V != Around->Form->Index.Var;
  };
  auto IsFused = [&](const Loop *L) {
    return Adopted.contains(L) && Adopted.lookup(L)->Parent != L->Parent;
  };
  return One && Other && One != Other && !Spans(A, One) && !Spans(B, Other) &&
         !IsFused(One) && !IsFused(Other);
}

/// The new tree declares its indices and definitions in other scopes than the
/// user did, so no name may mean two things.
bool Nest::hasDistinctNames() {
  llvm::DenseMap<DeclarationName, llvm::SmallPtrSet<const VarDecl *, 2>> Seen;
  llvm::SmallPtrSet<const VarDecl *, 8> Moved;
  for (const auto &[L, Twin] : Adopted)
    for (const Stmt *S : statementsOf(L->Body))
      if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        for (const Decl *D : Declaration->decls())
          if (const auto *V = dyn_cast<VarDecl>(D); V && V->getIdentifier())
            Moved.insert(V);
  auto Matters = [&](const VarDecl *V) {
    return isIndex(V) || Moved.contains(V) || !K.Used.declares(V);
  };
  std::vector<const VarDecl *> All(K.Used.Declared.begin(),
                                   K.Used.Declared.end());
  llvm::append_range(All, K.Used.Variables.keys());
  for (const VarDecl *V : All) {
    auto &Others = Seen[V->getDeclName()];
    if (!Others.insert(V).second)
      continue;
    for (const VarDecl *Other : Others)
      if (Other != V && (Matters(V) || Matters(Other)) &&
          (!isIndex(V) || Indices.lookup(V) != Indices.lookup(Other)) &&
          (!areInSiblingLoops(V, Other) || !needsEdition(2)))
        return refuse("two variables are named '" + V->getNameAsString() + "'");
  }
  return true;
}

bool Nest::canBeCut(bool OwnBlock) {
  if (K.Obstacle || !K.Exported.empty() || !K.Lambdas.empty() ||
      !K.Used.ParallelRoutines.empty() || K.Used.HasLabel)
    return refuse("it has labels, parallel routines or code for one thread");
  if (reachOf(U, body()).AsksForPosition)
    return refuse("it asks which thread runs it");
  if (declaresOtherNames(body()))
    return refuse("it declares a name that is no variable");
  if (Adopted.size() > MostLoops)
    return refuse("it has too many loops");
  if (U.Options.BoundsCheck)
    return refuse("-gpu=boundscheck checks each access where it stands");
  const bool InOrder = !Parallel.front()->Independent;
  if (!InOrder && !K.Privates.empty())
    return refuse("a gang has its own '" +
                  K.Privates.front().Var->getNameAsString() + "'");
  for (const Loop *L : Parallel)
    for (const auto &[V, Role] : L->Scalars)
      if (!InOrder && Role != ScalarRole::Private &&
          llvm::none_of(K.Reductions,
                        [V](const Reduction &R) { return R.Var == V; }) &&
          llvm::none_of(K.Reshaped->Binned,
                        [V](const Bins &Set) { return Set.Var == V; }))
        return refuse("iterations share '" + V->getName() + "'");
  return obeysClauses(OwnBlock) &&
         llvm::all_of(Adopted.keys(),
                      [&](const Loop *L) { return canCount(*L); }) &&
         hasPlainVariables() && hasDistinctNames();
}

const Footprint &Nest::footprint() {
  if (!Memory) {
    LoopSetting Setting = K.Reshaped->Facts->Setting;
    for (const Loop *L : Parallel)
      for (const Private &Copy : L->Privates)
        Setting.Private.insert(Copy.Var);
    for (const Reduction &R : K.Reductions)
      if (R.Var && !R.Part)
        Setting.Private.insert(R.Var);
    Memory = std::make_unique<Footprint>(U, *Parallel.back()->Form, Setting);
  }
  return *Memory;
}

bool Nest::keepsApart(
    llvm::function_ref<bool(const Touch &, const Touch &)> Matters) {
  const Footprint &Touched = footprint();
  if (!Touched.obstacle().empty())
    return refuse(Touched.obstacle());
  const auto &CanTest = K.Reshaped->Facts->HostCanTest;
  for (const Touch &Write : Touched.all())
    for (const Touch &Other : Touched.all()) {
      if (!Write.Writes || !Matters(Write, Other))
        continue;
      std::vector<AliasPair> Pair;
      if (!Touched.areApart(Write, Other, &Pair) ||
          (!Pair.empty() &&
           (!CanTest(Pair[0].First) || !CanTest(Pair[0].Second))))
        return refuse("'" + spelling(U, Write.Site) + "' may be '" +
                      spelling(U, Other.Site) + "'");
      llvm::append_range(Tests, Pair);
    }
  return true;
}

} // namespace acc2cuda
