// The questions that the model answers, and its memory of the answers.

#include "Summariser.h"

using namespace clang;

namespace acc2cuda {

void VariableUse::add(Touches ToItself, Touches ToTarget) {
  using namespace touch;
  Itself |= ToItself;
  Target |= ToTarget;
  this->Read |= (Itself & ~(Write | Reach)) != 0;
  Written |= (Itself & Write) != 0;
  Escapes |= Atomic || (Itself & (Change | Lend | Lose | Return | Expose));
  AddressKept |= (Itself & Keeps) != 0;
  Dereferenced |= (Target & (touch::Read | Write | Change | Reach)) != 0;
  WrittenThrough |= (Target & (Writes | Lose)) != 0;
  Copied |= (Target & (Lend | Lose | Return)) != 0;
}

void VariableUse::add(const VariableUse &Other) {
  Atomic |= Other.Atomic;
  WholeArray |= Other.WholeArray;
  if (First.isInvalid())
    First = Other.First;
  add(Other.Itself, Other.Target);
}

VariableUse Effects::of(const VarDecl *V) const {
  V = V->getCanonicalDecl();
  const auto *Named = Variables.find(V);
  return Named == Variables.end() ? Unnamed.lookup(V) : Named->second;
}

KnownEffects &knownEffects(const Unit &U) {
  if (!U.EffectsMemo)
    U.EffectsMemo = std::make_shared<KnownEffects>();
  return *U.EffectsMemo;
}

static const Effects &remember(const Unit &U, const void *Node,
                               llvm::function_ref<void(Summariser &)> Work) {
  KnownEffects &Known = knownEffects(U);
  if (auto Found = Known.OfNode.find(Node); Found != Known.OfNode.end())
    return *Found->second;
  // On the heap, as this recurses as deep as the statements nest.
  auto Summary = std::make_unique<Summariser>(U);
  Work(*Summary);
  std::unique_ptr<Effects> &Answer = Known.OfNode[Node];
  if (!Answer) {
    Answer = std::make_unique<Effects>(Summary->finish());
    if (Known.Cycle)
      Known.Provisional.push_back(Node);
  }
  return *Answer;
}

const Effects &effectsOf(const Unit &U, ArrayRef<const Stmt *> Code,
                         ArrayRef<const Stmt *> Skip) {
  if (Code.size() == 1 && Code[0] && Skip.empty())
    return remember(U, Code[0], [&](Summariser &S) { S.run(Code[0]); });
  KnownEffects &Known = knownEffects(U);
  if (auto Found = Known.OfList.find({Code, Skip}); Found != Known.OfList.end())
    return *Found->second;
  Summariser Summary(U, Skip);
  for (const Stmt *S : Code)
    Summary.include(S);
  return *(Known.OfList[{Code.copy(Known.Keys), Skip.copy(Known.Keys)}] =
               std::make_unique<Effects>(Summary.finish()));
}

/// A call back into a function that is being summarised adds nothing to that
/// function's effects, but for what it does with its arguments. So the function
/// itself comes out whole, and only the answers on the way there are too small.
const Effects &effectsOfFunction(const Unit &U, const FunctionDecl *F) {
  const FunctionDecl *Definition = visibleDefinition(U, F);
  if (!Definition)
    return remember(U, F, [](Summariser &S) { S.unknown(); });
  KnownEffects &Known = knownEffects(U);
  return remember(U, Definition, [&](Summariser &S) {
    Known.Open.push_back(Definition);
    S.runFunction(Definition);
    Known.Open.pop_back();
    if (Known.Cycle != Known.Open.size())
      return;
    Known.Cycle.reset();
    for (const void *Node : std::exchange(Known.Provisional, {}))
      Known.OfNode.erase(Node);
  });
}

const Effects &effectsOfClauses(const Unit &U, const Directive &D) {
  return remember(U, &D, [&](Summariser &S) { S.runClauses(D); });
}

const BlockIndex &indexOf(const Unit &U, const CompoundStmt *Block) {
  auto [Entry, IsNew] = knownEffects(U).Blocks.try_emplace(Block);
  BlockIndex &Index = Entry->second;
  if (!IsNew)
    return Index;
  for (auto [Position, S] : llvm::enumerate(Block->body())) {
    const Effects &Here = effectsOf(U, S);
    auto Note = [&](const VarDecl *V) {
      SmallVector<unsigned, 2> &Positions = Index.Touching[V];
      if (Positions.empty() || Positions.back() != Position)
        Positions.push_back(Position);
    };
    llvm::for_each(Here.Variables.keys(), Note);
    llvm::for_each(Here.Unnamed.keys(), Note);
    llvm::for_each(Here.Declared, Note);
    if (jumpOutOf(S))
      Index.Jumps.push_back(Position);
    if (Here.HasLabel || Here.HasCase)
      Index.Entries.push_back(Position);
  }
  return Index;
}

static const FunctionDecl *ownerOf(const VarDecl *V) {
  const DeclContext *Scope = V->getDeclContext();
  while (Scope && !isa<FunctionDecl>(Scope))
    Scope = Scope->getParent();
  return cast_or_null<FunctionDecl>(Scope);
}

VariableUse useInFunction(const Unit &U, const VarDecl *V) {
  const FunctionDecl *Owner = ownerOf(V);
  if (Owner && V->hasLocalStorage() && Owner->getBody())
    return isa<CXXConstructorDecl>(Owner)
               ? effectsOfFunction(U, Owner).of(V)
               : effectsOf(U, Owner->getBody()).of(V);
  VariableUse Any;
  Any.add(isImmutable(U, V->getType()) ? touch::Read | touch::Hold
                                       : touch::Anything,
          touch::Anything);
  return Any;
}

bool mayBeAliased(const Unit &U, const VarDecl *V) {
  return V->getType()->isReferenceType() || useInFunction(U, V).AddressKept;
}

bool mayBeBasedOn(const Unit &U, const VarDecl *Other, const VarDecl *Pointer,
                  ArrayRef<const Stmt *> Ignored) {
  const FunctionDecl *Owner = ownerOf(Pointer);
  if (!Owner || !Pointer->hasLocalStorage() ||
      Pointer->getType()->isReferenceType())
    return true;
  // A parameter had its value before the function could copy anything.
  if (isa_and_nonnull<ParmVarDecl>(Other) && ownerOf(Other) == Owner &&
      (Other->getType()->isReferenceType()
           ? !objectType(Other)->isPointerType()
           : !useInFunction(U, Other).mayChange()))
    return false;
  return useInFunction(U, Pointer).isPassedOn() &&
         (Ignored.empty() || isa<CXXConstructorDecl>(Owner) ||
          effectsOf(U, Owner->getBody(), Ignored).of(Pointer).isPassedOn());
}

bool isImmutable(const Unit &U, QualType T) {
  T = U.Context.getBaseElementType(T);
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return T.isConstQualified() &&
         !(Class && Class->hasDefinition() && Class->hasMutableFields());
}

} // namespace acc2cuda
