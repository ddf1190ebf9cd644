// Two accesses are apart if their types cannot alias (C 6.5), if they are in
// different variables or members, or if `restrict` says so (C 6.7.3.1).

#include "Aliasing.h"

#include "acc2cuda/Analysis/Effects.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace acc2cuda {

static bool hasMayAlias(QualType Type) {
  const auto *Typedef = Type->getAs<TypedefType>();
  if (Typedef)
    return Typedef->getDecl()->hasAttr<MayAliasAttr>() ||
           hasMayAlias(Typedef->desugar());
  const TagDecl *Tag = Type->getAsTagDecl();
  return Tag && Tag->hasAttr<MayAliasAttr>();
}

/// Whether the program promises that \p Access reaches only objects of its
/// type.
static bool keepsToItsType(const Unit &U, const MemoryAccess &Access) {
  if (!U.Options.StrictAliasing || hasMayAlias(Access.Type))
    return false;
  return llvm::none_of(Access.Where.Path, [](const Step &S) {
    return S.Member && S.Member->getParent()->hasAttr<MayAliasAttr>();
  });
}

/// The scalar types in \p Type, with those that may alias each other as one.
static void collectScalars(const ASTContext &Context, QualType Type,
                           std::set<const clang::Type *> &Scalars) {
  Type = Context.getBaseElementType(Type).getAtomicUnqualifiedType();
  if (const auto *Complex = Type->getAs<ComplexType>())
    Type = Complex->getElementType();
  if (const RecordDecl *Record = Type->getAsRecordDecl()) {
    for (const FieldDecl *Field : Record->fields())
      collectScalars(Context, Field->getType(), Scalars);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Record);
        Class && Class->hasDefinition())
      for (const CXXBaseSpecifier &Base : Class->bases())
        collectScalars(Context, Base.getType(), Scalars);
    return;
  }
  if (Type->isPointerType() || Type->isReferenceType())
    Type = Context.VoidPtrTy;
  else if (Type->isIntegralOrEnumerationType())
    Type = Context.getIntTypeForBitwidth(Context.getTypeSize(Type), true);
  else if (!Type->isRealFloatingType())
    Type = Context.SignedCharTy;
  Scalars.insert(Type.isNull() ? Context.SignedCharTy.getTypePtr()
                               : Type.getCanonicalType().getTypePtr());
}

static bool typesMayAlias(const ASTContext &Context, QualType A, QualType B) {
  std::set<const Type *> Left, Right;
  collectScalars(Context, A, Left);
  collectScalars(Context, B, Right);
  const Type *Byte = Context.SignedCharTy.getTypePtr();
  return Left.contains(Byte) || Right.contains(Byte) ||
         llvm::any_of(Left, [&](const Type *T) { return Right.contains(T); });
}

/// Compares two paths from the same object.
static Overlap comparePaths(ArrayRef<Step> A, ArrayRef<Step> B,
                            Overlap Result) {
  for (auto [Left, Right] : llvm::zip(A, B)) {
    if (Left.What != Right.What)
      break;
    if (Left.Member != Right.Member)
      return {.Possible = false};
    if (Left.What == Step::Kind::Index)
      Result.Subscripts.emplace_back(Left.Index, Right.Index);
  }
  return Result;
}

static ArrayRef<Step> offsetOf(const Place &Where) {
  return ArrayRef(Where.Path).drop_front(Where.baseLength());
}

static bool isExclusive(const Place &Where) {
  return Where.baseLength() > 0 && Where.Path[Where.baseLength() - 1].Exclusive;
}

/// A pointer that was computed from a `restrict` one may alias it, so one
/// `restrict` is enough only where the other pointer cannot come from it.
bool Aliasing::excludes(const Place &Restricted, const Place &Other) {
  if (!isExclusive(Restricted) || Other.Start.What == Root::Kind::Lost)
    return false;
  // A container's elements are no variable, and a `restrict` pointer's target
  // is not used by name.
  if (Other.baseLength() == 0)
    return true;
  const VarDecl *Pointer = Restricted.Start.Variable;
  if (Restricted.baseLength() != 1 || !Pointer || !Pointer->hasLocalStorage() ||
      !Pointer->getType().isRestrictQualified())
    return false;
  return !mayBeBasedOn(
      U, Other.baseLength() == 1 ? Other.Start.Variable : nullptr, Pointer);
}

Overlap Aliasing::overlapOf(const Place &A, const Place &B, bool Typed) {
  ArrayRef<Step> Left = offsetOf(A), Right = offsetOf(B);
  bool Indirect = A.baseLength() > 0 && B.baseLength() > 0;
  if (A.baseLength() == 0 && B.baseLength() == 0)
    return A.Start == B.Start ? comparePaths(Left, Right, {})
                              : Overlap{.Possible = false};
  if (Indirect && A.pointer() == B.pointer() && !A.pointer().varies())
    return comparePaths(Left, Right, {});

  // Exclusive pointers share a target only if they are one and the same.
  if (isExclusive(A) && isExclusive(B)) {
    Overlap Pointers = overlapOf(A.pointer(), B.pointer(), Typed);
    return Pointers.Possible ? comparePaths(Left, Right, Pointers) : Pointers;
  }
  if (excludes(A, B) || excludes(B, A))
    return {.Possible = false};

  // Two structs of one type are the same or apart.
  auto FromMember = [](ArrayRef<Step> Path) {
    return Path.drop_until([](const Step &S) { return S.Member != nullptr; });
  };
  Left = FromMember(Left);
  Right = FromMember(Right);
  if (Typed && !Left.empty() && !Right.empty() &&
      Left[0].Member->getParent() == Right[0].Member->getParent())
    return comparePaths(Left, Right, {.DifferentBases = true});
  return {.DifferentBases = true};
}

/// One struct's scalar member, such as `m->rows`.
static bool isLoneScalar(const MemoryAccess &Access) {
  const Place &Where = Access.Where;
  return !Where.varies() && Access.Type->isScalarType() &&
         !Where.Path.empty() && Where.Path.back().Member;
}

bool Aliasing::isSwept(const Place &Where) const {
  ArrayRef<Step> Offset = offsetOf(Where);
  if (Offset.empty() || Where.Start.What == Root::Kind::Lost)
    return false;
  // A stride or a table of subscripts may hold zeros.
  return llvm::any_of(
      Offset.back().Index.terms(), [&](const Polynomial::Term &Term) {
        const Polynomial::Monomial &Factors = Term.first;
        return Factors.size() == 1 && Factors[0] >= Varying &&
               Symbols[Factors[0]].What == SymbolInfo::Kind::Counter;
      });
}

/// Whether \p Pointer, which follows one, may come to the variable \p Scalar.
bool Aliasing::mayLeadTo(const VarDecl *Scalar, const Place &Pointer) const {
  if (!mayBeAliased(U, Scalar))
    return false;
  // A variable by itself is no member, row or later element. Nor does a loop
  // run through it, unless a pointer in sight was aimed at it.
  const ArrayRef<Step> Offset = offsetOf(Pointer);
  if (!Scalar->getType()->isReferenceType() && !Pointer.Blurred &&
      (Offset.size() != 1 ||
       (Pointer.Start.What != Root::Kind::Lost &&
        Offset[0].Index.constant().value_or(0) != 0) ||
       (isSwept(Pointer) && !(useInFunction(U, Scalar).Itself & touch::Hold))))
    return false;
  const VarDecl *Given =
      Pointer.baseLength() == 1 ? Pointer.Start.Variable : nullptr;
  if (isa_and_nonnull<ParmVarDecl>(Given) && Scalar->hasLocalStorage() &&
      !Scalar->getType()->isReferenceType() &&
      Scalar->getDeclContext() == Given->getDeclContext() &&
      !useInFunction(U, Given).mayChange())
    return false;
  if (!IsSheltered(Scalar))
    return true;
  // Then only the region itself can have taken its address.
  return Region.of(Scalar).AddressKept &&
         (!Given || Region.declares(Given) || Region.of(Given).mayChange());
}

/// The variable, if \p Access is to the whole of a scalar one.
static const VarDecl *scalarOf(const MemoryAccess &Access) {
  const VarDecl *V = Access.Where.Start.Variable;
  return V && Access.Where.Path.empty() && objectType(V)->isScalarType()
             ? V
             : nullptr;
}

std::optional<unsigned> Aliasing::kindOf(const MemoryAccess &Access) {
  const Place &Where = Access.Where;
  const VarDecl *V = Where.Start.Variable;
  if (!V || Where.baseLength() > 1 || V->getType()->isReferenceType() ||
      (scalarOf(Access) && mayBeAliased(U, V)) ||
      llvm::any_of(Where.Path, [](const Step &S) { return S.Member; }))
    return std::nullopt;
  const bool IsPointer = Where.baseLength() == 1;
  unsigned Traits = 0;
  for (bool Trait :
       {Where.Blurred, isExclusive(Where), scalarOf(Access) != nullptr,
        V->getType().isRestrictQualified(), isa<ParmVarDecl>(V),
        IsPointer && useInFunction(U, V).mayChange(),
        IsPointer && mayBeBasedOn(U, nullptr, V)})
    Traits = 2 * Traits + Trait;
  return Kinds
      .try_emplace({Access.Type.getAsOpaquePtr(), V->getDeclContext(),
                    Where.baseLength(), Traits},
                   Kinds.size())
      .first->second;
}

Overlap Aliasing::overlapOf(const MemoryAccess &A, const MemoryAccess &B) {
  bool Typed = keepsToItsType(U, A) && keepsToItsType(U, B);
  Overlap Result = overlapOf(A.Where, B.Where, Typed);
  if (!Result.Possible || !Result.DifferentBases)
    return Result;
  auto IsApart = [&](const MemoryAccess &One, const Place &Other) {
    if (const VarDecl *V = scalarOf(One))
      return !mayLeadTo(V, Other);
    return Typed && isLoneScalar(One) && isSwept(Other);
  };
  bool SameTypes = !Typed || A.Where.Blurred || B.Where.Blurred ||
                   typesMayAlias(U.Context, A.Type, B.Type);
  Result.Possible = SameTypes && !IsApart(A, B.Where) && !IsApart(B, A.Where);
  return Result;
}

} // namespace acc2cuda
