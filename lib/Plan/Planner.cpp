#include "Planner.h"

#include "acc2cuda/Analysis/DeviceVariables.h"

using namespace clang;

namespace acc2cuda {
namespace {

bool isNamedBy(const VarRef &Ref, const VarDecl *V) {
  return variableOf(Ref.Base) == V;
}

const DataItem *itemFor(const Directive &D, const VarDecl *V, bool Whole) {
  for (const DataItem &Item : D.Data) {
    if (Item.Clause == DataClause::UseDevice ||
        Item.Clause == DataClause::Cache)
      continue;
    bool Target = objectType(V)->isPointerType() && !Item.Ref.Bounds.empty();
    if (Whole ? isNamedBy(Item.Ref, V) && !Target
              : Item.Ref.Root && Item.Ref.Root->getCanonicalDecl() == V)
      return &Item;
  }
  return nullptr;
}

const Private *findPrivate(ArrayRef<Private> Privates, const VarDecl *V) {
  const Private *Found = llvm::find_if(
      Privates, [V](const Private &Copy) { return Copy.Var == V; });
  return Found == Privates.end() ? nullptr : Found;
}

Binding bindingAt(Home At) {
  bool Own = At.Where == Storage::Thread || At.Owner == Team::Thread;
  return {Own ? Binding::Kind::Local : Binding::Kind::Memory};
}

/// Whether the region only reads the struct \p V, and nothing else can have put
/// another value on the device.
bool matchesHost(const Planner &P, const VarDecl *V) {
  const Effects &InRegion = effectsOf(P.U, P.Region->Body);
  return V->hasLocalStorage() && !V->getType()->isReferenceType() &&
         V->getDeclContext() == P.Function && !P.Region->Async &&
         !P.privateClause(V) && !InRegion.declares(V) &&
         !InRegion.of(V).mayChange() &&
         !effectsOf(P.U, P.Function->getBody()).of(V).Escapes &&
         llvm::none_of(P.U.Directives.All, [&](const Directive &D) {
           return &D != P.Region && itemFor(D, V, /*Whole=*/true);
         });
}

} // namespace

const DataItem *RegionContext::visibleClause(const VarDecl *V,
                                             bool Whole) const {
  for (const Directive *D = Region; D; D = D->Parent)
    if (const DataItem *Item = itemFor(*D, V, Whole))
      return Item;
  for (const Stmt *S = Region ? Region->Node : nullptr; S;
       S = Live.parentOf(S)) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(Live.parentOf(S));
    if (!Block)
      continue;
    for (const Stmt *Earlier : Block->body()) {
      if (Earlier == S)
        break;
      const Directive *D =
          isa<DeclStmt>(Earlier) ? U.Directives.at(Earlier) : nullptr;
      if (const DataItem *Item = D ? itemFor(*D, V, Whole) : nullptr)
        return Item;
    }
  }
  return nullptr;
}

bool RegionContext::isDevicePointer(const VarDecl *V) const {
  const DataItem *Item = visibleClause(V, /*Whole=*/false);
  if (!Item)
    Item = U.Directives.declareOf(V);
  // `deviceptr(s.p)` says nothing of `s`.
  return Item && Item->Clause == DataClause::DevicePtr &&
         Item->Ref.namesVariable();
}

const VarRef *RegionContext::privateClause(const VarDecl *V) const {
  if (!Region)
    return nullptr;
  for (const VarRef &Ref : Region->FirstPrivate)
    if (isNamedBy(Ref, V))
      return &Ref;
  if (!Region->isLoop())
    for (const VarRef &Ref : Region->Private)
      if (isNamedBy(Ref, V))
        return &Ref;
  return nullptr;
}

bool RegionContext::hidesMoves(const VarDecl *V) const {
  return objectType(V)->isPointerType() && !visibleClause(V, /*Whole=*/true);
}

Sharing RegionContext::sharingOf(const VarDecl *V) const {
  if (!Region)
    return V->hasLocalStorage() && !V->getType()->isReferenceType() &&
                   V->getDeclContext() == Function
               ? Sharing::FirstPrivate
               : Sharing::Mapped;
  if (const VarRef *Ref = privateClause(V))
    return llvm::any_of(Region->FirstPrivate,
                        [Ref](const VarRef &Other) { return &Other == Ref; })
               ? Sharing::FirstPrivate
               : Sharing::Private;
  if (isDevicePointer(V))
    return isScalar(V) ? Sharing::FirstPrivate : Sharing::Mapped;
  if (providesVariable(U, V))
    return Sharing::Provided;
  QualType T = objectType(V);
  if (T->isPointerType())
    return OnDevice.contains(V) ? Sharing::Mapped : Sharing::Pointer;
  if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
      Class && Class->isLambda())
    return visibleClause(V, /*Whole=*/true) &&
                   (effectsOf(U, Region->Body).of(V).Itself & touch::Writes)
               ? Sharing::Mapped
               : Sharing::FirstPrivate;
  return !isScalar(V) || inKernels() || OnDevice.contains(V) ||
                 visibleClause(V, /*Whole=*/true)
             ? Sharing::Mapped
             : Sharing::FirstPrivate;
}

bool RegionContext::isSheltered(const VarDecl *V) const {
  const bool Refers = V->getType()->isReferenceType();
  if (!Region)
    return V->hasLocalStorage() && !Refers;
  if (effectsOf(U, Region->Body).declares(V))
    return !Refers;
  // In `kernels`, the host has tested that.
  const Sharing How = sharingOf(V);
  return How != Sharing::Provided &&
         (How != Sharing::Mapped || (inKernels() && !ScalarsMayAlias));
}

bool Planner::isMapped(const VarDecl *V) const {
  if (!isOutside(V))
    return V->getType()->isReferenceType() || V->isStaticLocal();
  Sharing How = sharingOf(V);
  return How == Sharing::Mapped || How == Sharing::Provided ||
         ReducedForHost.contains(V);
}

bool Planner::isLiveAfter(const Stmt *S, const VarDecl *V) const {
  if (isMapped(V))
    return Live.isLiveAfter(S, V);
  const Stmt *Within = Region ? Region->Body : Function->getBody();
  // A pointer to the variable may be read anywhere in the kernel.
  return effectsOf(U, K.Code, S).of(V).Escapes ||
         Live.isLiveAfter(S, V, Within);
}

std::optional<VariableUse> Planner::freeUse(ArrayRef<const Stmt *> Code,
                                            const VarDecl *V) const {
  SmallVector<const Stmt *, 8> Skip, All(Code);
  // Most variables have no private copy, and the walk is long.
  if (llvm::any_of(K.Loops, [V](const Loop &L) { return privatizes(L, V); }))
    for (const Stmt *Root : Code)
      walk(Root, [&](const Stmt *S) {
        const Loop *L = K.loopAt(S);
        if (!L || !privatizes(*L, V))
          return true;
        Skip.push_back(S);
        if (L->Form)
          All.append(L->Form->inputs());
        return false;
      });
  const Effects &Free = effectsOf(U, All, Skip);
  if (!Free.mentions(V))
    return std::nullopt;
  return Free.of(V);
}

bool Planner::hostKnows(const Stmt *E) const {
  if (const auto *Value = dyn_cast<Expr>(E); Value && constantOf(U, Value))
    return !llvm::any_of(effectsOf(U, E).Variables, [&](const auto &Use) {
      return !isOutside(Use.first);
    });
  const Effects &Here = effectsOf(U, E);
  if (!Region || (inKernels() && readsQualifiedVariable(E)) || Here.This ||
      Here.Calls || Here.ReadsMemory || Here.WritesMemory)
    return false;
  return llvm::all_of(Here.Variables, [&](const auto &Entry) {
    const VarDecl *V = Entry.first;
    if (objectType(V)->isRecordType())
      return matchesHost(*this, V);
    if (!isOutside(V) || !isScalar(V) || K.Used.of(V).mayChange() ||
        Entry.second.mayChange() || OnDevice.contains(V))
      return false;
    Sharing How = sharingOf(V);
    if (How == Sharing::Provided)
      return objectType(V).isConstQualified();
    return How == Sharing::Mapped ? inKernels() : How != Sharing::Private;
  });
}

Team Planner::teamInside(const Loop *L) const {
  unsigned Threads = 0;
  for (; L; L = L->Parent)
    Threads |= L->Over.Threads;
  if (Threads & ThreadsX)
    return Team::Thread;
  return Threads ? Team::Warp : K.Top;
}

Binding Planner::bindingInside(const Loop *L, const VarDecl *V) const {
  auto IsOnVariable = [V](const Reduction &R) { return R.Var == V && !R.Part; };
  for (; L; L = L->Parent) {
    if (const Private *Copy = findPrivate(L->Privates, V))
      return bindingAt(Copy->At);
    if ((L->isPartitioned() && L->Form->controls(V)) ||
        llvm::is_contained(L->WriteBacks, V))
      return {};
    if (llvm::any_of(L->Reductions, IsOnVariable) ||
        llvm::any_of(L->GridReductions, [&](size_t Position) {
          return IsOnVariable(K.Reductions[Position]);
        }))
      return {Binding::Kind::Partial};
  }
  if (const Private *Copy = findPrivate(K.Privates, V))
    return bindingAt(Copy->At);
  if (const auto *Found = K.Homes.find(V); Found != K.Homes.end())
    return bindingAt(Found->second);
  if (llvm::any_of(K.Reductions, [&](const Reduction &R) {
        return IsOnVariable(R) && !R.OriginalUsed;
      }))
    return {Binding::Kind::Partial};
  bool Constant = inKernels() && isScalar(V) && isOutside(V) &&
                  !OnDevice.contains(V) && !K.Used.of(V).mayChange();
  return {isMapped(V) && !Constant ? Binding::Kind::Memory
                                   : Binding::Kind::Local,
          isOutside(V)};
}

ArrayRef<VarRef> privateClauses(const Loop &L) {
  return L.Annotation ? ArrayRef(L.Annotation->Private) : ArrayRef<VarRef>();
}

ArrayRef<ReductionItem> reductionClauses(const Loop &L) {
  return L.Annotation ? ArrayRef(L.Annotation->Reductions)
                      : ArrayRef<ReductionItem>();
}

bool privatizes(const Loop &L, const VarDecl *V) {
  if (findPrivate(L.Privates, V) ||
      llvm::any_of(privateClauses(L),
                   [V](const VarRef &Ref) { return isNamedBy(Ref, V); }))
    return true;
  if (!L.Form || !L.Form->controls(V) || !L.isPartitioned())
    return false;
  // With no start in the header, the value from outside is needed.
  auto TakesValue = [V](const Induction &I) { return I.Var == V && !I.Start; };
  return L.Form->Range || !(TakesValue(L.Form->Index) ||
                            llvm::any_of(L.Form->Companions, TakesValue));
}

bool readsQualifiedVariable(const Stmt *S) {
  bool Found = false;
  walk(S, [&](const Stmt *Part) {
    const auto *Use = dyn_cast<DeclRefExpr>(Part);
    Found |= Use && Use->hasQualifier() && variableOf(Use) &&
             !Use->getType().isConstQualified();
    return !Found;
  });
  return Found;
}

bool isScalar(const VarDecl *V) { return objectType(V)->isScalarType(); }

QualType foldExtents(const Unit &U, QualType T) {
  const ArrayType *Array = U.Context.getAsArrayType(T);
  if (!Array || !T->isVariablyModifiedType())
    return T;
  const auto *Variable = dyn_cast<VariableArrayType>(Array);
  const auto *Fixed = dyn_cast<ConstantArrayType>(Array);
  const int64_t Extent =
      Fixed ? int64_t(Fixed->getZExtSize())
            : constantOf(U, Variable ? Variable->getSizeExpr() : nullptr)
                  .value_or(0);
  const QualType Element = foldExtents(U, Array->getElementType());
  if (Extent <= 0 || Element->isVariablyModifiedType())
    return T;
  return U.Context.getConstantArrayType(Element, llvm::APInt(64, Extent),
                                        nullptr, ArraySizeModifier::Normal, 0);
}

std::optional<int64_t> bytesOf(const Unit &U, QualType T,
                               const Bound *Section) {
  std::optional<int64_t> Count = 1;
  if (Section && !Section->Single)
    Count = constantOf(U, Section->Length);
  if (!Count || T->isIncompleteType() || !T->isConstantSizeType())
    return std::nullopt;
  return *Count * U.Context.getTypeSizeInChars(T).getQuantity();
}

Loop *Loop::tightChild() const {
  return Children.size() == 1 && soleStatement(Body) == Children[0]->Node
             ? Children[0]
             : nullptr;
}

} // namespace acc2cuda
