// A pointer that device code only copies must keep the host's address:
//
//   const char *names[] = {"low", "high"};
//   label[i] = names[a[i] > 0];         the host reads label[i] afterwards
//   size[i] = strlen(names[a[i] > 0]);  the strings must be on the device
//
// So a pointer counts as followed only if the code follows some pointer of its
// type, or hands one to code that is out of sight.

#include "acc2cuda/Analysis/StaticData.h"

#include "Summariser.h"
#include "acc2cuda/Analysis/Reach.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Object = StaticData::Object;
using Pointers = StaticData::Pointers;

const VarDecl *initializing(const VarDecl *V) {
  const VarDecl *Definition = nullptr;
  return V->getAnyInitializer(Definition) ? Definition : nullptr;
}

/// 0 if it is not known.
int64_t sizeOf(const Unit &U, QualType T) {
  return T->isIncompleteType() || !T->isConstantSizeType()
             ? 0
             : U.Context.getTypeSizeInChars(T).getQuantity();
}

bool isDataPointer(QualType T) {
  return (T->isPointerType() || T->isReferenceType()) &&
         !T->getPointeeType()->isFunctionType();
}

/// Calls \p Visit with the type and offset of each base and field of \p Record.
void forEachPart(
    const ASTContext &Context, const RecordDecl *Record,
    llvm::function_ref<void(QualType, int64_t, const FieldDecl *)> Visit) {
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Base.isVirtual())
        Visit(Base.getType(),
              Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
                  .getQuantity(),
              nullptr);
  for (const FieldDecl *Field : Record->fields())
    Visit(Field->getType(),
          int64_t(Context.getFieldOffset(Field) / Context.getCharWidth()),
          Field);
}

class Finder {
public:
  Finder(const Unit &U, const Effects &Done) : U(U), Done(Done) {}

  void addNamed(const VarDecl *V);
  void addUsedByRoutines(const Reach &Called);
  bool hasInitialPointers() const;
  void noteUses(const Stmt *Code, bool InKernel);
  void noteUses(const Reach &Called);
  void noteFollowed(QualType T);
  StaticData finish();

private:
  unsigned add(const void *Key, Object New, QualType T);
  std::optional<unsigned> addTarget(const APValue::LValueBase &Base,
                                    unsigned Holder);
  const APValue *initialValue(const Object &O, APValue &Storage) const;
  void addInitial(const APValue &Value, QualType T, unsigned Holder,
                  int64_t Offset);
  void addWritten(const Expr *Value, unsigned Holder, int64_t Offset);
  void addPointers(QualType T, Pointers Place);
  bool isFollowed(QualType T) const;

  const Unit &U;
  const Effects &Done;
  StaticData Result;
  std::vector<QualType> Types;
  llvm::DenseMap<const void *, unsigned> Positions;
  llvm::SmallPtrSet<const Type *, 8> Followed;
  /// Pointers that become numbers, and whether any number becomes a pointer.
  std::vector<QualType> Numbered;
  bool MakesPointers = false, FollowsAll = false;
};

} // namespace

unsigned Finder::add(const void *Key, Object New, QualType T) {
  const auto [Known, IsNew] = Positions.try_emplace(Key, Types.size());
  if (IsNew) {
    New.Bytes = sizeOf(U, T) + (New.Var ? flexibleBytesOf(New.Var) : 0);
    New.MayChange = Done.WritesMemory && !isImmutable(U, T) &&
                    !isa_and_nonnull<StringLiteral>(New.Literal);
    Result.Objects.push_back(New);
    Types.push_back(T);
  }
  return Known->second;
}

static bool isStatic(const Unit &U, const VarDecl *V) {
  const QualType T = V->getMostRecentDecl()->getType();
  return V->hasGlobalStorage() && !V->getTLSKind() && !V->isTemplated() &&
         !T->isReferenceType() && sizeOf(U, T) > 0;
}

void Finder::addNamed(const VarDecl *V) {
  if (isStatic(U, V))
    add(V->getCanonicalDecl(), {.Var = V->getCanonicalDecl(), .IsNamed = true},
        V->getMostRecentDecl()->getType());
}

void Finder::addUsedByRoutines(const Reach &Called) {
  for (const VarDecl *V : Called.Globals.keys())
    addNamed(V);
  for (const VarDecl *V : llvm::concat<const VarDecl *const>(
           Done.Variables.keys(), Done.Unnamed.keys()))
    if (V->isFileVarDecl() && U.Directives.declareOf(V))
      addNamed(V);
}

bool Finder::hasInitialPointers() const {
  return llvm::any_of(Result.Objects, [](const Object &O) {
    return initializing(O.Var) && holdsPointers(objectType(O.Var));
  });
}

std::optional<unsigned> Finder::addTarget(const APValue::LValueBase &Base,
                                          unsigned Holder) {
  const VarDecl *From = Result.Objects[Holder].Var;
  const bool FromLocal = From && From->isStaticLocal();
  if (const auto *E = Base.dyn_cast<const Expr *>()) {
    // The host finds the others through their holder, before `main`.
    if (isa<StringLiteral>(E) ||
        (isa<CompoundLiteralExpr, MaterializeTemporaryExpr>(E) && !FromLocal))
      return add(E, {.Literal = E}, E->getType());
    return std::nullopt;
  }
  const auto *V = dyn_cast_or_null<VarDecl>(Base.dyn_cast<const ValueDecl *>());
  if (!V || !isStatic(U, V))
    return std::nullopt;
  // A static local has no symbol to go by, so nothing may hide its name.
  if (V->isStaticLocal() &&
      (!FromLocal || From->getDeclContext() != V->getDeclContext() ||
       llvm::any_of(V->getDeclContext()->decls(), [V](const Decl *D) {
         const auto *Other = dyn_cast<NamedDecl>(D);
         return Other && Other != V && Other->getDeclName() == V->getDeclName();
       })))
    return std::nullopt;
  return add(V->getCanonicalDecl(), {.Var = V->getCanonicalDecl()},
             V->getMostRecentDecl()->getType());
}

const APValue *Finder::initialValue(const Object &O, APValue &Storage) const {
  if (O.Var)
    return initializing(O.Var) ? initializing(O.Var)->evaluateValue() : nullptr;
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(O.Literal))
    return Temporary->getOrCreateValue(/*MayCreate=*/false);
  Expr::EvalResult Value;
  if (!cast<CompoundLiteralExpr>(O.Literal)->getInitializer()->EvaluateAsRValue(
          Value, U.Context))
    return nullptr;
  return &(Storage = Value.Val);
}

void Finder::addInitial(const APValue &Value, QualType T, unsigned Holder,
                        int64_t Offset) {
  if (Value.isLValue() && isDataPointer(T) && isFollowed(T)) {
    if (const auto Target = addTarget(Value.getLValueBase(), Holder)) {
      Result.Objects[*Target].IsTarget = true;
      Result.Held.push_back(
          {.Holder = Holder,
           .Offset = Offset,
           .AreFollowed = true,
           .Target = Target,
           .TargetOffset = Value.getLValueOffset().getQuantity(),
           .Type = T});
    }
  } else if (Value.isArray()) {
    const QualType Element = U.Context.getAsArrayType(T)->getElementType();
    for (unsigned I = 0; I < Value.getArrayInitializedElts(); ++I)
      addInitial(Value.getArrayInitializedElt(I), Element, Holder,
                 Offset + I * sizeOf(U, Element));
  } else if (Value.isUnion() && Value.getUnionField()) {
    addInitial(Value.getUnionValue(), Value.getUnionField()->getType(), Holder,
               Offset);
  } else if (Value.isStruct()) {
    unsigned Bases = 0;
    forEachPart(U.Context, T->getAsRecordDecl(),
                [&](QualType Part, int64_t At, const FieldDecl *Field) {
                  addInitial(Field
                                 ? Value.getStructField(Field->getFieldIndex())
                                 : Value.getStructBase(Bases++),
                             Part, Holder, Offset + At);
                });
  }
}

/// Part by part, for an initialiser that is no constant as a whole, such as one
/// with a flexible array member.
void Finder::addWritten(const Expr *Value, unsigned Holder, int64_t Offset) {
  const QualType T = Value->getType();
  const auto *List = dyn_cast<InitListExpr>(Value->IgnoreImplicit());
  if (!holdsPointers(T) || Value->isValueDependent() || Value->isGLValue())
    return;
  if (Expr::EvalResult Part; Value->EvaluateAsRValue(Part, U.Context))
    return addInitial(Part.Val, T, Holder, Offset);
  if (!List || List->isTransparent())
    return;
  if (const ArrayType *Array = U.Context.getAsArrayType(T)) {
    for (auto [I, Element] : llvm::enumerate(List->inits()))
      addWritten(Element, Holder,
                 Offset + int64_t(I) * sizeOf(U, Array->getElementType()));
  } else if (T->isStructureOrClassType()) {
    unsigned Next = 0;
    forEachPart(U.Context, T->getAsRecordDecl(),
                [&](QualType, int64_t At, const FieldDecl *Field) {
                  if ((!Field || !Field->isUnnamedBitField()) &&
                      Next < List->getNumInits())
                    addWritten(List->getInit(Next++), Holder, Offset + At);
                });
  }
}

/// The program may aim any of the others at a static object later.
void Finder::addPointers(QualType T, Pointers Place) {
  if (isDataPointer(T)) {
    Place.AreFollowed = isFollowed(T);
    return Result.Held.push_back(Place);
  }
  if (!holdsPointers(T))
    return;
  if (const ConstantArrayType *Array = U.Context.getAsConstantArrayType(T)) {
    Pointers Inner = {Place.Holder, Place.Offset, Array->getSExtSize(),
                      sizeOf(U, Array->getElementType())};
    // One entry has one stride, so the shorter dimension is written out.
    if (Inner.Count < Place.Count)
      std::swap(Inner, Place);
    for (int64_t I = 0; I < Place.Count; ++I, Inner.Offset += Place.Stride)
      addPointers(Array->getElementType(), Inner);
  } else if (const RecordDecl *Record = T->getAsRecordDecl()) {
    forEachPart(U.Context, Record,
                [&](QualType Part, int64_t At, const FieldDecl *) {
                  addPointers(Part, {Place.Holder, Place.Offset + At,
                                     Place.Count, Place.Stride});
                });
  }
}

static const Type *pointeeOf(QualType T) {
  return T->getPointeeType().getCanonicalType()->getBaseElementTypeUnsafe();
}

bool Finder::isFollowed(QualType T) const {
  return FollowsAll || T->isReferenceType() || Followed.contains(pointeeOf(T));
}

void Finder::noteFollowed(QualType T) {
  if (!T.isNull() && T->isPointerType())
    Followed.insert(pointeeOf(T));
}

void Finder::noteUses(const Stmt *Code, bool InKernel) {
  auto Follow = [&](const Expr *Pointer) {
    // The address of an array or of a host's local comes from no such pointer.
    const VarDecl *V = variableOf(Pointer);
    const bool IsHostsLocal = V && InKernel && V->hasLocalStorage() &&
                              !Done.declares(V) && !Done.of(V).mayChange();
    if (!Pointer->IgnoreParenImpCasts()->getType()->isArrayType() &&
        !IsHostsLocal)
      noteFollowed(Pointer->getType());
  };
  walk(Code, [&](const Stmt *S) {
    if (S->getStmtClass() == Stmt::UnaryOperatorClass &&
        cast<UnaryOperator>(S)->getOpcode() == UO_Deref) {
      Follow(cast<UnaryOperator>(S)->getSubExpr());
    } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S)) {
      Follow(Element->getBase());
    } else if (const auto *Member = dyn_cast<MemberExpr>(S)) {
      Follow(Member->getBase());
    } else if (S->getStmtClass() == Stmt::BinaryOperatorClass &&
               cast<BinaryOperator>(S)->getOpcode() == BO_PtrMemI) {
      Follow(cast<BinaryOperator>(S)->getLHS());
    } else if (const auto *Cast = dyn_cast<CastExpr>(S)) {
      if (Cast->getCastKind() == CK_PointerToIntegral)
        Numbered.push_back(Cast->getSubExpr()->getType());
      MakesPointers |= Cast->getCastKind() == CK_IntegralToPointer;
      const QualType From = Cast->getSubExpr()->getType(), To = Cast->getType();
      if (From->isPointerType() && To->isPointerType() &&
          pointeeOf(From) != pointeeOf(To))
        Follow(Cast->getSubExpr());
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      if (!Call->getDirectCallee() || !Call->getDirectCallee()->hasBody())
        llvm::for_each(Call->arguments(), Follow);
    } else if (isa<CXXDefaultArgExpr>(S)) {
      noteUses(cast<CXXDefaultArgExpr>(S)->getExpr(), /*InKernel=*/false);
    }
    return true;
  });
}

void Finder::noteUses(const Reach &Called) {
  FollowsAll = !Called.Elsewhere.empty();
  for (const FunctionDecl *F : Called.Functions) {
    if (F->isTemplated())
      continue;
    noteUses(F->getBody(), /*InKernel=*/false);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
      for (const CXXCtorInitializer *Each : Constructor->inits())
        noteUses(Each->getInit(), /*InKernel=*/false);
  }
}

StaticData Finder::finish() {
  if (MakesPointers)
    for (const QualType T : Numbered)
      noteFollowed(T);
  // The list grows meanwhile.
  for (unsigned Next = 0; Next < Types.size(); ++Next) {
    const QualType T = Types[Next];
    if (!holdsPointers(T))
      continue;
    const VarDecl *V = Result.Objects[Next].Var;
    APValue Storage;
    if (const APValue *Value = initialValue(Result.Objects[Next], Storage))
      addInitial(*Value, T, Next, 0);
    else if (V && initializing(V))
      addWritten(initializing(V)->getInit(), Next, 0);
  }
  if (Result.Held.empty())
    return {};
  for (auto [Position, T] : llvm::enumerate(Types))
    addPointers(T, {.Holder = unsigned(Position)});
  return std::move(Result);
}

/// Whether the clauses of \p Construct say where the pointer \p V leads.
static bool isSettledByClause(const Directive &Construct, const VarDecl *V) {
  if (!objectType(V)->isPointerType())
    return false;
  for (const Directive *D = &Construct; D; D = D->Parent)
    if (D->Default == DefaultClause::Present ||
        llvm::any_of(D->Data, [V](const DataItem &Item) {
          return variableOf(Item.Ref.Base) == V &&
                 (!Item.Ref.Bounds.empty() ||
                  llvm::is_contained({DataClause::Present, DataClause::NoCreate,
                                      DataClause::DevicePtr},
                                     Item.Clause));
        }))
      return true;
  return false;
}

static StaticData search(const Unit &U, const Directive &Construct) {
  const Effects &Done = effectsOf(U, Construct.Body);
  Finder Find(U, Done);
  for (const VarDecl *V : Done.Variables.keys())
    if (!Done.declares(V) && !isSettledByClause(Construct, V))
      Find.addNamed(V);
  const Reach Called = reachOf(U, Construct.Body);
  Find.addUsedByRoutines(Called);
  if (!Find.hasInitialPointers())
    return {};
  Find.noteUses(Construct.Body, /*InKernel=*/true);
  Find.noteUses(Called);
  return Find.finish();
}

static StaticData search(const Unit &U, const FunctionDecl *Routine) {
  Finder Find(U, effectsOfFunction(U, Routine));
  const Reach Called = reachOfCall(U, Routine);
  Find.addUsedByRoutines(Called);
  if (!Find.hasInitialPointers())
    return {};
  Find.noteUses(Called);
  Find.noteFollowed(Routine->getReturnType());
  return Find.finish();
}

template <class Code>
static const StaticData &remember(const Unit &U, const void *Key,
                                  const Code &Searched) {
  std::shared_ptr<StaticData> &Known = knownEffects(U).Statics[Key];
  if (!Known)
    Known = std::make_shared<StaticData>(search(U, Searched));
  return *Known;
}

const StaticData &findStaticData(const Unit &U, const Directive &Construct) {
  return remember(U, &Construct, Construct);
}

const StaticData &findStaticData(const Unit &U, const FunctionDecl *Routine) {
  return remember(U, Routine, Routine);
}

int64_t flexibleBytesOf(const VarDecl *V) {
  const VarDecl *Definition = initializing(V);
  const ASTContext &Context = V->getASTContext();
  return Definition && Definition->hasFlexibleArrayInit(Context)
             ? Definition->getFlexibleArrayInitChars(Context).getQuantity()
             : 0;
}

} // namespace acc2cuda
