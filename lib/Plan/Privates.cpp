// Which variables get a copy for each gang, worker or thread, and where that
// copy lives (OpenACC 3.3, 2.5.13, 2.5.14 and 2.9.10).
//
// What is private to a gang is shared by its threads. As long as only the
// gang's own code assigns it, each thread can keep it in a register. It moves
// to shared memory when a parallel loop writes it, when it may be written
// through its address, or when its constructor or destructor must run once.
//
//   int first = start[g];     =>    int first = start[g];
//   int row[64];                    __shared__ int row[64];
//   loop vector: row[i] = ...

#include "Objects.h"
#include "TeamCode.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Above this, a team keeps one copy rather than one for each thread.
constexpr int64_t MostReplicatedBytes = 128;
/// Of a block's 48 KiB, the rest is left to reductions and routines.
constexpr int64_t SharedBudget = 32 * 1024;
constexpr int64_t RoutineSharedBudget = 14 * 1024;

void addPrivate(std::vector<Private> &List, const Private &Copy) {
  if (llvm::none_of(
          List, [&](const Private &Other) { return Other.Var == Copy.Var; }))
    List.push_back(Copy);
}

std::optional<Private> readClause(const Planner &P, const VarRef &Ref) {
  const VarDecl *V = variableOf(Ref.Base);
  if (!V) {
    P.U.error(Ref.Whole->getExprLoc(),
              "only a whole variable or a section of one can be private; copy "
              "the member to a local variable first");
    return std::nullopt;
  }
  Private Copy{V};
  if (!objectType(V)->isPointerType() || Ref.Bounds.empty())
    return Copy;
  Copy.Section = &Ref.Bounds.front();
  if (Ref.Bounds.size() > 1 && Ref.Bounds[1].Indexed->isPointerType()) {
    P.U.error(Ref.Whole->getExprLoc(),
              "a private section cannot follow pointers to its rows");
    return std::nullopt;
  }
  return Copy;
}

/// Nothing between two parallel loops can use a copy, so the inner one gets it.
Loop &ownerOfPrivates(Loop &L) {
  Loop *Inner = L.tightChild();
  bool Sinks = Inner && (Inner->Joined || Inner->CollapsedBy ||
                         (L.isPartitioned() && Inner->isPartitioned()));
  return Sinks ? ownerOfPrivates(*Inner) : L;
}

SmallVector<const Stmt *, 4> scopeOfPrivates(const Loop &L) {
  return L.isPartitioned() ? SmallVector<const Stmt *, 4>{L.Body}
                           : childrenOf(L.For);
}

void privatizeScalars(Planner &P, Loop &L) {
  Loop &Owner = ownerOfPrivates(L);
  for (const auto &[V, Role] : L.Scalars) {
    auto Inner = Owner.Scalars.find(V);
    bool SameInside = Inner != Owner.Scalars.end() && Inner->second == Role;
    Loop &Holder = SameInside && Owner.isPartitioned() ? Owner : L;
    if (!P.freeUse(L.Body, V))
      continue;
    if (Role == ScalarRole::Private || Role == ScalarRole::Last)
      addPrivate(Holder.Privates, {V});
    else if (Role == ScalarRole::WriteBack && &Holder == &L &&
             (L.Over.Threads || L.IsFolded || P.isMapped(V)))
      L.WriteBacks.push_back(V);
  }
}

/// A variable that needs a home, and where it is in scope.
struct Tenant {
  const VarDecl *Var;
  const Bound *Section;
  /// The team that reaches its scope.
  Team Owner;
  SmallVector<const Stmt *, 4> Scope;
  /// One thread of that team can run all of its scope.
  bool Alone = false;
  /// A clause makes it, with no value from outside.
  bool Fresh = false;
};

class Placer {
public:
  explicit Placer(Planner &P)
      : P(P), SharedLeft(P.Region ? SharedBudget : RoutineSharedBudget) {}
  Home place(const Tenant &Wanted);
  void placeInside(const Stmt *S, Team By, bool Alone);

private:
  bool needsOneCopy(const Tenant &Wanted) const;
  std::optional<Home> share(int64_t Bytes, Team Owner);
  void checkScratch(const VarDecl *V, const Bound *Section) const;
  void placeDeclaration(const DeclStmt *Declaration, Team By, bool Alone);
  void placeLiterals(const Expr *E, Team By);

  Planner &P;
  int64_t SharedLeft;
};

bool Placer::needsOneCopy(const Tenant &Wanted) const {
  const VarDecl *V = Wanted.Var;
  ArrayRef<const Stmt *> Scope = Wanted.Scope;
  if (Wanted.Section || P.Teams.Shared.contains(V))
    return true;
  const QualType T = objectType(V);
  if (!Wanted.Alone && (T.isDestructedType() || V->hasAttr<CleanupAttr>() ||
                        (Wanted.Fresh && hasConstructor(T))))
    return true;
  std::optional<VariableUse> Anywhere = P.freeUse(Scope, V);
  if (!Anywhere || !Anywhere->mayChange())
    return false;
  if (bytesOf(P.U, T).value_or(INT64_MAX) > MostReplicatedBytes)
    return true;
  if (Wanted.Alone)
    return false;
  bool Needed = false;
  SmallVector<const Stmt *, 8> Handled;
  for (const Stmt *Root : Scope)
    walk(Root, [&](const Stmt *S) {
      if (isa<Expr>(S))
        return false;
      const Loop *L = P.K.loopAt(S);
      if (L && !effectsOf(P.U, S).of(V).mayChange())
        return false;
      if (L && privatizes(*L, V)) {
        Handled.push_back(S);
        return false;
      }
      if (!L || !L->Over.Threads)
        return true;
      Handled.push_back(S);
      std::optional<VariableUse> Use = P.freeUse(L->Body, V);
      auto Role = L->Scalars.find(V);
      bool OwnCopies =
          Role != L->Scalars.end() && (Role->second == ScalarRole::Reduced ||
                                       Role->second == ScalarRole::PerThread);
      Needed |= Use && changes(*Use) && !OwnCopies;
      return false;
    });
  return Needed || (changesUnseen(*Anywhere) &&
                    changesUnseen(effectsOf(P.U, Scope, Handled).of(V)));
}

void Placer::checkScratch(const VarDecl *V, const Bound *Section) const {
  SmallVector<const Stmt *, 2> Sizes;
  if (Section && Section->Length)
    Sizes.push_back(Section->Length);
  if (!P.isOutside(V))
    for (const ArrayType *Array =
             P.U.Context.getAsArrayType(foldExtents(P.U, V->getType()));
         Array; Array = P.U.Context.getAsArrayType(Array->getElementType()))
      if (const auto *Variable = dyn_cast<VariableArrayType>(Array))
        Sizes.push_back(Variable->getSizeExpr());
  SourceLocation Where =
      Sizes.empty() ? V->getLocation() : Sizes[0]->getBeginLoc();
  if (!P.Region)
    P.U.error(Where, "in a routine, the private '" + V->getName() +
                         "' must have a small constant size; let the caller "
                         "pass the memory");
  else if (!(Section && P.privateClause(V)) &&
           !llvm::all_of(Sizes, [&](const Stmt *E) { return P.hostKnows(E); }))
    P.U.error(Where, "the size of the private '" + V->getName() +
                         "' must be known before the region starts");
}

std::optional<Home> Placer::share(int64_t Bytes, Team Owner) {
  Bytes *= Owner == Team::Block ? 1 : P.K.MostWorkers;
  if (Bytes > SharedLeft)
    return std::nullopt;
  SharedLeft -= Bytes;
  return Home{Storage::Shared, Owner};
}

Home Placer::place(const Tenant &Wanted) {
  const VarDecl *V = Wanted.Var;
  const Bound *Section = Wanted.Section;
  QualType T = Section ? objectType(V)->getPointeeType() : storedType(P, V);
  std::optional<int64_t> Bytes = bytesOf(P.U, T, Section);
  Team Owner = Wanted.Owner;
  if (Owner != Team::Thread && Bytes && !needsOneCopy(Wanted))
    Owner = Team::Thread;
  if (Owner == Team::Thread && Bytes && (*Bytes <= MostFrameBytes || !P.Region))
    return {};
  // A routine has no scratch memory; its own text allocates such an array.
  if ((Owner == Team::Thread || Wanted.Alone) && !P.Region && !Section &&
      !P.isOutside(V))
    return {};
  if (Owner != Team::Thread && Bytes)
    if (std::optional<Home> At = share(*Bytes, Owner))
      return *At;
  if (Owner != Team::Thread && !P.Region &&
      (Bytes || (!Section && !P.isOutside(V)))) {
    P.Teams.Obstacle = {
        V->getLocation(), P.Function,
        "'" + V->getNameAsString() +
            "' has no small constant size, so the threads cannot share it"};
    return {};
  }
  checkScratch(V, Section);
  return {Storage::Scratch, Owner};
}

void Placer::placeDeclaration(const DeclStmt *Declaration, Team By,
                              bool Alone) {
  const Stmt *Scope = P.Live.parentOf(Declaration);
  while (isa<SwitchCase, LabelStmt>(Scope))
    Scope = P.Live.parentOf(Scope);
  for (const Decl *D : Declaration->decls()) {
    const auto *V = dyn_cast<VarDecl>(D);
    if (!V || P.isOutside(V) ||
        (P.isMapped(V) && !(P.Teams.Shared.contains(V) && temporaryOf(V))))
      continue;
    const int64_t Left = SharedLeft;
    const Home At = place({V, nullptr, By, {Scope}, Alone});
    if (At.Where == Storage::Thread)
      continue;
    // Otherwise the tree refuses the team, or the frame is reported.
    if (canRedeclare(P, Declaration, V, At))
      P.K.Homes[V] = At;
    else if (V->getType()->isVariablyModifiedType())
      P.U.error(V->getLocation(),
                "declare '" + V->getName() + "' in a statement of its own");
    else if (At.Owner != Team::Thread && !Alone)
      P.Teams.Shared.insert(V);
    if (!P.K.Homes.contains(V))
      SharedLeft = Left;
  }
}

/// In C a literal is an object of the block around it, and so of its team.
void Placer::placeLiterals(const Expr *E, Team By) {
  for (const CompoundLiteralExpr *Literal : literalObjectsIn(P.U, E)) {
    const std::optional<int64_t> Bytes = bytesOf(P.U, Literal->getType());
    std::optional<Home> At = Bytes ? share(*Bytes, By) : std::nullopt;
    if (!At && !P.Region)
      P.Teams.Obstacle = {Literal->getBeginLoc(), P.Function,
                          "this literal is too large for the threads to share"};
    P.K.Literals[Literal] = At.value_or(Home{Storage::Scratch, By});
  }
}

void Placer::placeInside(const Stmt *S, Team By, bool Alone) {
  if (isa<LambdaExpr>(S))
    return;
  if (const auto *E = dyn_cast<Expr>(S); E && By != Team::Thread && !Alone)
    placeLiterals(E, By);
  Alone = Alone || isa<Expr>(S);
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    placeDeclaration(Declaration, By, Alone);
  if (const Loop *L = P.K.loopAt(S); L && isInNest(*L))
    return placeInside(L->Body, P.teamInside(L),
                       P.teamInside(L) != Team::Thread && isWhole(P, L->Body));
  for (const Stmt *Child : childrenOf(S))
    placeInside(Child, By,
                Alone || (By != Team::Thread && !isa<Expr>(Child) &&
                          isWhole(P, Child)));
}

} // namespace

void findPrivates(Planner &P) {
  Kernel &K = P.K;
  for (Loop &L : llvm::reverse(K.Loops)) {
    for (const VarRef &Ref : privateClauses(L)) {
      std::optional<Private> Copy = readClause(P, Ref);
      Loop &Owner = ownerOfPrivates(L);
      bool IsIndex = false;
      for (const Loop *Each = &Owner; Copy && Each != L.Parent;
           Each = Each->Parent)
        IsIndex |= Each->isPartitioned() && Each->Form->controls(Copy->Var);
      if (Copy && !IsIndex && P.freeUse(scopeOfPrivates(Owner), Copy->Var))
        addPrivate(Owner.Privates, *Copy);
      if (Copy && &Owner != &L && !IsIndex && P.freeUse(L.Body, Copy->Var))
        addPrivate(L.Privates, *Copy);
    }
    if (L.isPartitioned())
      privatizeScalars(P, L);
    // The index of a `loop` is private even when the loop runs in order.
    else if (L.directive() && L.Form && L.Form->Index.Start &&
             !L.Form->Index.DeclaredInHeader && P.isMapped(L.Form->Index.Var) &&
             !P.Live.isLiveAfter(L.Node, L.Form->Index.Var,
                                 P.Region ? P.Region->Body
                                          : P.Function->getBody()))
      addPrivate(L.Privates, {L.Form->Index.Var});
  }
}

void placePrivates(Planner &P) {
  Kernel &K = P.K;
  Placer Homes(P);
  for (const auto &[V, Anywhere] : K.Used.Variables) {
    std::optional<VariableUse> Use =
        P.isOutside(V) ? P.freeUse(K.Code, V) : std::nullopt;
    if (!Use || llvm::any_of(K.Reductions, [V](const Reduction &R) {
          return R.Var == V && !R.OncePerGang;
        }))
      continue;
    const VarRef *Ref = P.privateClause(V);
    std::optional<Private> Copy = Ref ? readClause(P, *Ref) : Private{V};
    bool Reduced = llvm::any_of(K.Reductions,
                                [V](const Reduction &R) { return R.Var == V; });
    bool Exposed = !isScalar(V) || (Copy && Copy->Section);
    for (const Stmt *S : K.Code) {
      Flow Next = flowOf(P.U, S, V);
      Exposed |= Next.Exposed;
      if (Next.Assigned && !jumpOutOf(S))
        break;
    }
    bool PerThread = llvm::any_of(K.Loops, [V](const Loop &L) {
      auto Role = L.Scalars.find(V);
      return L.isPartitioned() && Role != L.Scalars.end() &&
             Role->second == ScalarRole::PerThread;
    });
    bool Temporary = P.inKernels() && isScalar(V) && !P.OnDevice.contains(V) &&
                     !P.isLiveAfter(K.Code.back(), V);
    if (!Copy || (P.isMapped(V) && !Reduced && !Temporary && !PerThread))
      continue;
    Copy->First = !Reduced && P.sharingOf(V) != Sharing::Private &&
                  (Exposed || !P.Region || !Use->Written);
    bool Changed = Use->mayChange() ||
                   (Copy->Section && (Use->WrittenThrough || Use->Copied));
    if (Copy->First && !Changed && !P.Teams.Shared.contains(V))
      continue;
    Copy->At = Homes.place({V,
                            Copy->Section,
                            K.Top,
                            {K.Code.begin(), K.Code.end()},
                            /*Alone=*/false,
                            !Copy->First});
    if (P.Region || Copy->At.Where != Storage::Thread)
      K.Privates.push_back(*Copy);
  }
  for (Loop &L : K.Loops)
    for (Private &Copy : L.Privates)
      Copy.At = Homes.place(
          {Copy.Var, Copy.Section, P.teamInside(&L), scopeOfPrivates(L),
           !isInNest(L) && isWhole(P, L.Node), /*Fresh=*/true});
  for (const Stmt *S : K.Code)
    Homes.placeInside(S, K.Top,
                      K.Top != Team::Thread && !isa<CompoundStmt, Expr>(S) &&
                          isWhole(P, S));
}

} // namespace acc2cuda
