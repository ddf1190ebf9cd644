// How partial results are combined (OpenACC 3.3, 2.5.15 and 2.9.11).
//
// A variable is reduced once, at the outermost parallel loop that folds values
// into it. Inner loops just add to each thread's partial result.

#include "Planner.h"

#include "acc2cuda/Analysis/Reduction.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Above this, a thread's partial results are kept in global memory.
constexpr int64_t MostLocalBytes = 1024;

void addPieces(const Unit &U, QualType T, const std::string &Path,
               std::vector<ReductionPiece> &Pieces);

/// The members of \p Record, which is \p Whole or one of its bases.
void addMembers(const Unit &U, const RecordDecl *Whole,
                const RecordDecl *Record, const std::string &Path,
                std::vector<ReductionPiece> &Members) {
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      addMembers(U, Whole, Base.getType()->getAsRecordDecl(), Path, Members);
  for (const FieldDecl *Field : Record->fields()) {
    if (Field->isBitField() || Record->isUnion()) {
      Members.push_back({});
      continue;
    }
    if (Field->isAnonymousStructOrUnion()) {
      addMembers(U, Whole, Field->getType()->getAsRecordDecl(), Path, Members);
      continue;
    }
    // Another member may hide a base's, or share its name.
    const bool Inherited =
        Record != Whole && !Record->isAnonymousStructOrUnion();
    addPieces(U, Field->getType(),
              Path + "." + (Inherited ? Record->getNameAsString() + "::" : "") +
                  Field->getNameAsString(),
              Members);
  }
}

void addPieces(const Unit &U, QualType T, const std::string &Path,
               std::vector<ReductionPiece> &Pieces) {
  QualType Element = U.Context.getBaseElementType(T).getUnqualifiedType();
  int64_t Count = bytesOf(U, T).value_or(0) /
                  std::max<int64_t>(bytesOf(U, Element).value_or(1), 1);
  const RecordDecl *Record = Element->getAsRecordDecl();
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record);
  // A class with its own operators, such as std::complex, is one value.
  if (!Record || (Class && !Class->isAggregate()))
    return Pieces.push_back({Path, Element, Count, T});
  std::vector<ReductionPiece> Members;
  addMembers(U, Record, Record, Path, Members);
  bool Uniform =
      !Members.empty() && llvm::all_of(Members, [&](const auto &Piece) {
        return !Piece.Scalar.isNull() &&
               U.Context.hasSameType(Piece.Scalar, Members[0].Scalar);
      });
  if (Uniform)
    Pieces.push_back({Path, Members[0].Scalar,
                      *bytesOf(U, T) / *bytesOf(U, Members[0].Scalar), T});
  else if (T->isArrayType())
    Pieces.push_back({});
  else
    llvm::append_range(Pieces, Members);
}

/// The code for which a clause of the kernel reduces \p Ref.
const Stmt *scopeOf(const Planner &P, const VarRef &Ref) {
  for (const Loop &L : P.K.Loops)
    for (const ReductionItem &Item : reductionClauses(L))
      if (&Item.Ref == &Ref)
        return L.For;
  return P.Region->Body;
}

std::optional<Reduction> describe(const Planner &P, ReductionOp Op,
                                  const VarDecl *V, const VarRef *Ref) {
  Reduction R{Op, V ? V->getCanonicalDecl() : nullptr, Ref};
  auto Refuse = [&](const Twine &Why) {
    P.U.error(Ref->Whole->getExprLoc(), Why);
    return std::nullopt;
  };
  if (!Ref || Ref->Bounds.empty()) {
    R.Part = Ref && !Ref->namesVariable() ? Ref->Base : nullptr;
    R.Type = R.Part ? R.Part->getType() : objectType(V);
  } else if (llvm::all_of(Ref->Bounds,
                          [](const Bound &B) { return B.Single; }) &&
             (Ref->Bounds.size() > 1 || !Ref->namesVariable())) {
    R.Part = Ref->Whole;
    R.Type = R.Part->getType();
  } else if (Ref->Bounds.size() > 1 &&
             Ref->Bounds[1].Indexed->isPointerType()) {
    return Refuse("a reduction cannot follow pointers to its rows");
  } else {
    // The name must go on meaning the original, if that is needed too.
    R.Strays = findStrayUses(P.U, scopeOf(P, *Ref), *Ref);
    R.Part = Ref->namesVariable() && R.Strays.empty() ? nullptr : Ref->Base;
    R.Section = &Ref->Bounds.front();
    const ArrayType *Array = P.U.Context.getAsArrayType(R.Section->Indexed);
    R.Type =
        Array ? Array->getElementType() : R.Section->Indexed->getPointeeType();
  }
  R.Type = R.Type.getUnqualifiedType();
  if (!bytesOf(P.U, R.Type))
    return Refuse("give this reduction a section with rows of constant size, "
                  "such as 'a[0:n]'");
  addPieces(P.U, R.Type, "", R.Pieces);
  if (llvm::any_of(R.Pieces,
                   [](const auto &Piece) {
                     return Piece.Scalar.isNull() ||
                            Piece.Scalar->isPointerType();
                   }) ||
      (R.Section && R.Pieces.size() != 1))
    return Refuse("a reduction needs numbers, arrays of one kind of number, or "
                  "a struct of those");
  std::optional<int64_t> Bytes = bytesOf(P.U, R.Type, R.Section);
  R.InScratch = !Bytes || (P.Region && *Bytes > MostLocalBytes);
  bool OnRegion =
      P.Region && llvm::any_of(P.Region->Reductions, [Ref](const auto &Item) {
        return &Item.Ref == Ref;
      });
  if (!Bytes && !OnRegion && R.Section->Length &&
      !P.hostKnows(R.Section->Length))
    return Refuse(
        "the length of this reduction must be known before the region "
        "starts");
  return R;
}

bool sameTarget(const Unit &U, const Reduction &A, const Reduction &B) {
  if (A.Part && B.Part)
    return sameExpression(U, A.Part, B.Part);
  return !A.Part && !B.Part && A.Var == B.Var;
}

/// Whether \p Code mentions the variable, or the member, that \p R is about.
bool mentionsTarget(const Planner &P, ArrayRef<const Stmt *> Code,
                    ArrayRef<const Stmt *> Skip, const Reduction &R) {
  if (!R.Part)
    return effectsOf(P.U, Code, Skip).mentions(R.Var);
  bool Found = false;
  for (const Stmt *Root : Code)
    walk(Root, [&](const Stmt *S) {
      Found |= isa<Expr>(S) && sameExpression(P.U, cast<Expr>(S), R.Part);
      return !Found && !llvm::is_contained(Skip, S);
    });
  return Found;
}

/// Whether the clause names the same memory all through \p Code.
bool isFixedIn(const Planner &P, const VarRef &Ref,
               ArrayRef<const Stmt *> Code) {
  SmallVector<const Stmt *, 4> Inputs{Ref.Base};
  for (const Bound &B : Ref.Bounds)
    Inputs.append({B.Start, B.Length});
  const Effects &Whole = effectsOf(P.U, Code);
  return llvm::none_of(
      effectsOf(P.U, Inputs).Variables, [&](const auto &Entry) {
        const VarDecl *V = Entry.first;
        return Whole.declares(V) || (isScalar(V) && Whole.of(V).mayChange() &&
                                     variableOf(Ref.Base) != V);
      });
}

/// The reductions that apply to \p L: by a clause on it, around it or inside
/// it, or by the form of its body.
std::vector<Reduction> candidatesOf(const Planner &P, const Loop &L) {
  std::vector<Reduction> Found;
  auto Add = [&](std::optional<Reduction> R) {
    if (R && llvm::none_of(Found, [&](const Reduction &Other) {
          return sameTarget(P.U, *R, Other);
        }))
      Found.push_back(*R);
  };
  auto IsReduced = [&](const Reduction &R) {
    if (R.Var && !R.Part && !R.Section && isScalar(R.Var)) {
      auto Role = L.Scalars.find(R.Var);
      return Role != L.Scalars.end() && Role->second == ScalarRole::Reduced;
    }
    return mentionsTarget(P, L.Body, {}, R) &&
           (R.Part || (!privatizes(L, R.Var) && P.freeUse(L.Body, R.Var)));
  };
  for (const Loop *Around = &L; Around; Around = Around->Parent)
    for (const ReductionItem &Item : reductionClauses(*Around))
      if (auto R = describe(P, Item.Op, Item.Ref.Root, &Item.Ref);
          R && IsReduced(*R))
        Add(R);
  if (P.Region)
    for (const ReductionItem &Item : P.Region->Reductions)
      if (auto R = describe(P, Item.Op, Item.Ref.Root, &Item.Ref);
          R && IsReduced(*R))
        Add(R);
  for (const Loop &Inner : P.K.Loops)
    for (const ReductionItem &Item : reductionClauses(Inner)) {
      if (&Inner == &L || !isWithin(&Inner, L) ||
          !isFixedIn(P, Item.Ref, L.For))
        continue;
      std::optional<Reduction> R =
          describe(P, Item.Op, Item.Ref.Root, &Item.Ref);
      if (R && IsReduced(*R) &&
          ((R->Var && isScalar(R->Var) && !R->Section && !R->Part) ||
           !mentionsTarget(P, L.Body, Inner.Node, *R)))
        Add(R);
    }
  for (const auto &[V, Role] : L.Scalars)
    if (Role == ScalarRole::Reduced)
      if (std::optional<ReductionOp> Op = findReduction(P.U, L.Body, V))
        Add(describe(P, *Op, V, nullptr));
  return Found;
}

bool isAlreadyPartial(const Planner &P, const Loop &L, const Reduction &R) {
  if (!R.Part)
    return P.bindingInside(L.Parent, R.Var).What == Binding::Kind::Partial;
  auto Same = [&](const Reduction &Other) { return sameTarget(P.U, R, Other); };
  for (const Loop *Around = L.Parent; Around; Around = Around->Parent)
    if (llvm::any_of(Around->Reductions, Same) ||
        llvm::any_of(Around->GridReductions,
                     [&](size_t At) { return Same(P.K.Reductions[At]); }))
      return true;
  return llvm::any_of(P.K.Reductions, [&](const Reduction &Other) {
    return Same(Other) && !Other.OriginalUsed;
  });
}

void reduceOverGrid(Planner &P, Loop &L, Reduction R) {
  std::vector<Reduction> &All = P.K.Reductions;
  auto Same = llvm::find_if(
      All, [&](const Reduction &Other) { return sameTarget(P.U, R, Other); });
  L.GridReductions.push_back(Same - All.begin());
  if (Same == All.end()) {
    R.How = Reduction::Method::Grid;
    R.OriginalUsed = true;
    All.push_back(std::move(R));
  } else if (Same->Op != R.Op) {
    P.U.error(L.For->getBeginLoc(),
              "the gangs of one region cannot reduce a variable with two "
              "operators; put this loop in a region of its own");
  }
}

bool isZeroedJustBefore(const Planner &P, const Loop &L, const VarDecl *V) {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(P.Live.parentOf(L.Node));
  if (!Block || Block->body_front() == L.Node)
    return false;
  auto IsZero = [](const Expr *E) {
    E = E ? E->IgnoreParenImpCasts() : nullptr;
    const auto *Whole = dyn_cast_or_null<IntegerLiteral>(E);
    const auto *Real = dyn_cast_or_null<FloatingLiteral>(E);
    return (Whole && Whole->getValue().isZero()) ||
           (Real && Real->getValue().isZero());
  };
  const Stmt *Before = *std::prev(llvm::find(Block->body(), L.Node));
  if (const auto *Set = dyn_cast<BinaryOperator>(Before))
    return Set->getOpcode() == BO_Assign && variableOf(Set->getLHS()) == V &&
           IsZero(Set->getRHS());
  const auto *Declaration = dyn_cast<DeclStmt>(Before);
  return Declaration && llvm::is_contained(Declaration->decls(), V) &&
         llvm::all_of(Declaration->decls(), [&](const Decl *D) {
           return isa<VarDecl>(D) && IsZero(cast<VarDecl>(D)->getInit());
         });
}

void planLoop(Planner &P, Loop &L) {
  for (Reduction &R : candidatesOf(P, L)) {
    if (isAlreadyPartial(P, L, R))
      continue;
    Binding Original{Binding::Kind::Memory, true};
    if (R.Var)
      Original = P.bindingInside(L.Parent, R.Var);
    bool BehindPointer = R.Var && objectType(R.Var)->isPointerType();
    bool AllGangs = Original.Outside && !(R.Var && P.privateClause(R.Var)) &&
                    (BehindPointer || Original.What == Binding::Kind::Memory);
    if (AllGangs && P.Region && P.K.ManyGangs &&
        (!R.Ref || isFixedIn(P, *R.Ref, P.K.Code))) {
      reduceOverGrid(P, L, std::move(R));
    } else if (L.Over.Grid && (AllGangs || BehindPointer) &&
               !P.privateClause(R.Var)) {
      P.U.error(R.Ref ? R.Ref->Whole->getExprLoc() : L.For->getBeginLoc(),
                "the gangs can only reduce what the host can name before the "
                "region starts");
    } else if (L.Over.Threads) {
      R.By = P.teamInside(L.Parent);
      bool InRegisters = Original.What == Binding::Kind::Local && !R.Part &&
                         !R.Section && isScalar(R.Var);
      R.How =
          InRegisters ? Reduction::Method::InPlace : Reduction::Method::Into;
      R.StartsAtZero = InRegisters && isZeroedJustBefore(P, L, R.Var);
      L.Reductions.push_back(std::move(R));
    }
  }
}

/// A clause on `parallel` or `serial` itself gives each gang a copy.
void planRegionClauses(Planner &P) {
  for (const ReductionItem &Item : P.Region->Reductions) {
    std::optional<Reduction> R = describe(P, Item.Op, Item.Ref.Root, &Item.Ref);
    if (!R)
      continue;
    R->How = Reduction::Method::Grid;
    if (!R->Part && !R->Section && isScalar(R->Var)) {
      SmallVector<const Stmt *, 4> Parallel;
      for (const Loop &L : P.K.Loops)
        if (L.isPartitioned() && P.teamInside(&L) == Team::Thread)
          Parallel.push_back(L.Node);
      R->OncePerGang = effectsOf(P.U, P.K.Code, Parallel).mentions(R->Var) &&
                       findReduction(P.U, P.Region->Body, R->Var) != R->Op;
    }
    P.K.Reductions.push_back(*R);
  }
}

} // namespace

void findGridScalars(Planner &P) {
  if (!P.Region || P.inKernels())
    return;
  for (const ReductionItem &Item : P.Region->Reductions)
    if (const VarDecl *V = variableOf(Item.Ref.Base);
        V && isScalar(V) && Item.Ref.Bounds.empty())
      P.ReducedForHost.insert(V);
  if (!P.Region->isLoop())
    planRegionClauses(P);
  // Other compilers hand the result to the host here, and programs count on it.
  for (const Loop &L : P.K.Loops) {
    SmallVector<const VarDecl *, 4> Reduced;
    for (const ReductionItem &Item : reductionClauses(L))
      if (const VarDecl *V = variableOf(Item.Ref.Base);
          V && Item.Ref.Bounds.empty())
        Reduced.push_back(V);
    for (const auto &[V, Role] : L.Scalars)
      if (Role == ScalarRole::Reduced && L.isPartitioned() &&
          findReduction(P.U, P.Region->Body, V))
        Reduced.push_back(V);
    bool OverGangs = false;
    for (const Loop *Around = &L; Around; Around = Around->Parent) {
      OverGangs |= Around->Over.Grid.has_value();
      llvm::erase_if(Reduced,
                     [&](const VarDecl *V) { return privatizes(*Around, V); });
    }
    for (const VarDecl *V : Reduced)
      if (isScalar(V) && P.isOutside(V) && !P.privateClause(V) &&
          (OverGangs || !P.K.ManyGangs) &&
          (L.Over.Grid || flowOf(P.U, P.Region->Body, V).Exposed))
        P.ReducedForHost.insert(V);
  }
}

void planReductions(Planner &P) {
  Kernel &K = P.K;
  size_t OnRegion = K.Reductions.size();
  for (Loop &L : K.Loops)
    if (L.Over.any())
      planLoop(P, L);
  for (size_t Position = OnRegion; Position < K.Reductions.size(); ++Position) {
    SmallVector<const Stmt *, 4> Covered;
    Reduction &R = K.Reductions[Position];
    for (const Loop &L : K.Loops)
      if (llvm::is_contained(L.GridReductions, Position) ||
          (!R.Part && privatizes(L, R.Var)))
        Covered.push_back(L.Node);
    R.OriginalUsed = mentionsTarget(P, K.Code, Covered, R);
  }
}

} // namespace acc2cuda
