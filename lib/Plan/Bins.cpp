// An array that iterations only fold values into can have one copy for a block,
// in shared memory, which its threads update with atomics. That takes the place
// of a reduction's copy for each thread, and of most global atomics:
//
//   reduction(+ : bins)  bins[pixels[i]]++;
//   #pragma acc atomic   bins[pixels[i]]++;
//
// An update outside the block's copy goes to memory at once. So the size of the
// copy only has to be a good guess.

#include "Reshape.h"

#include "acc2cuda/Analysis/Folds.h"
#include "acc2cuda/Analysis/Footprint.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// For one array and for all, of the shared memory that nothing else takes.
constexpr int64_t MostBytes = 16 * 1024, MostBytesInAll = 32 * 1024;
/// A thread keeps so few partial results in registers, or as good as.
constexpr int64_t MostPrivateElements = 8;
/// A block makes so many updates for each bin that it hands in.
constexpr int64_t UpdatesPerBin = 64;
constexpr int64_t FewestPerBlock = 4096, MostPerBlock = 64 * 1024;
constexpr int64_t WideBlock = 512, MostBusyBlocks = 1024;

using Updates = std::vector<std::pair<const Stmt *, BinUpdate>>;

/// The variable of `v`, `v[i]` or `v[i][j]`, if its elements are one piece.
const VarDecl *arrayOf(const Expr *Target) {
  const auto *Element =
      dyn_cast<ArraySubscriptExpr>(Target->IgnoreParenImpCasts());
  if (!Element)
    return variableOf(Target);
  const Expr *Row = Element->getBase()->IgnoreParenImpCasts();
  return isa<DeclRefExpr>(Row) || Row->getType()->isArrayType() ? arrayOf(Row)
                                                                : nullptr;
}

class BinFinder {
public:
  explicit BinFinder(Planner &P) : P(P), U(P.U), K(P.K), Done(*K.Reshaped) {}
  void addReduction(const Reduction &R);
  void addAtomics(const VarDecl *V);
  void chooseLaunch();

private:
  bool canFold(QualType Element, ReductionOp Op) const;
  bool hasOtherCopy(const VarDecl *V) const;
  bool findUpdates(const Stmt *S, const Reduction &R, Updates &Found) const;
  bool readAtomics(Bins &Set, Updates &Found) const;
  bool findExtent(Bins &Set, const Updates &Found, const Expr *&Length) const;
  bool isOnlyWay(const Updates &Found);
  void add(Bins Set, const Updates &Found);
  void decline(const VarDecl *V, const Twine &Why);

  Planner &P;
  const Unit &U;
  Kernel &K;
  Reshaping &Done;
  int64_t Bytes = 0;
  bool Guessed = false;
};

void BinFinder::decline(const VarDecl *V, const Twine &Why) {
  Done.Declined.push_back(
      {K.Code.front()->getBeginLoc(), K.Function,
       ("'" + V->getName() + "' is not gathered in shared memory, because " +
        Why)
           .str()});
}

bool BinFinder::canFold(QualType Element, ReductionOp Op) const {
  const int64_t Size = bytesOf(U, Element).value_or(0);
  return Element->isBuiltinType() && Element->isRealType() &&
         !Element.hasQualifiers() && (Size == 4 || Size == 8) &&
         !isLogical(Op) && Op != ReductionOp::Multiply &&
         Bytes + Size <= MostBytesInAll;
}

bool BinFinder::hasOtherCopy(const VarDecl *V) const {
  return !P.isOutside(V) || P.privateClause(V) ||
         objectType(V)->isVariablyModifiedType() ||
         (objectType(V)->isPointerType() && K.Used.of(V).Written) ||
         llvm::any_of(K.Loops, [V](const Loop &L) {
           return privatizes(L, V) ||
                  llvm::any_of(L.Reductions,
                               [V](const Reduction &R) { return R.Var == V; });
         });
}

/// Whether \p S uses the array only in statements that fold into an element.
bool BinFinder::findUpdates(const Stmt *S, const Reduction &R,
                            Updates &Found) const {
  if (!effectsOf(U, S).mentions(R.Var))
    return true;
  const Stmt *Bare = isa<Expr>(S) ? cast<Expr>(S)->IgnoreImplicit() : S;
  const Expr *Target = nullptr;
  int Mentions = 0, Alike = 0;
  if (isa<Expr, IfStmt>(S))
    walk(S, [&](const Stmt *Part) {
      const auto *E = dyn_cast<ArraySubscriptExpr>(Part);
      if (E && !Target && arrayOf(E) == R.Var)
        Target = E;
      Alike += E && Target && sameExpression(U, E, Target);
      Mentions +=
          isa<DeclRefExpr>(Part) && variableOf(cast<Expr>(Part)) == R.Var;
      return true;
    });
  if (Target && Mentions == Alike && Target->getType()->isRealType() &&
      findUpdate(U, Bare, Target) == R.Op) {
    BinUpdate Update{nullptr, Target};
    const auto *Unary = dyn_cast<UnaryOperator>(Bare);
    const auto *Compound = dyn_cast<CompoundAssignOperator>(Bare);
    Update.IsCompound = Unary || Compound;
    Update.Operand = Compound ? Compound->getRHS() : nullptr;
    Update.Subtracts = Unary
                           ? Unary->isDecrementOp()
                           : Compound && Compound->getOpcode() == BO_SubAssign;
    Found.emplace_back(S, Update);
    return Update.IsCompound || !Target->HasSideEffects(U.Context, false);
  }
  // The value of an update in a header would be used.
  const auto *If = dyn_cast<IfStmt>(S);
  const Loop *L = K.loopAt(S);
  SmallVector<const Stmt *, 4> Bodies;
  if (If)
    Bodies = {If->getThen(), If->getElse()};
  else if (L)
    Bodies = {L->Body};
  else if (isa<WhileStmt, SwitchStmt, SwitchCase, LabelStmt>(S))
    Bodies = {childrenOf(S).back()};
  else if (isa<CompoundStmt>(S))
    Bodies = childrenOf(S);
  llvm::erase(Bodies, nullptr);
  return !Bodies.empty() &&
         !effectsOf(U, L ? L->For : S, Bodies).mentions(R.Var) &&
         llvm::all_of(Bodies, [&](const Stmt *Body) {
           return findUpdates(Body, R, Found);
         });
}

void BinFinder::add(Bins Set, const Updates &Found) {
  const int64_t Size = *bytesOf(U, Set.Element);
  Set.Count =
      std::min(Set.Count, std::min(MostBytes, MostBytesInAll - Bytes) / Size);
  Bytes += Set.Count * Size;
  const Bins &Kept = Done.Binned.emplace_back(Set);
  for (auto [Statement, Update] : Found) {
    Update.Into = &Kept;
    Done.Updates[Statement] = Update;
  }
  Done.Done.push_back(
      llvm::formatv("Gathered in shared memory: a block updates its own copy "
                    "of {0}, and hands that in at its end",
                    Set.Var->getName()));
}

void BinFinder::addReduction(const Reduction &R) {
  if (!R.Var || R.Part || R.OriginalUsed ||
      (!R.Section && !R.Type->isArrayType()))
    return;
  const QualType Element = U.Context.getBaseElementType(R.Type);
  const std::optional<int64_t> Whole = bytesOf(U, R.Type, R.Section);
  const int64_t Count = Whole ? *Whole / *bytesOf(U, Element) : INT64_MAX;
  if (Count <= MostPrivateElements)
    return;
  Updates Found;
  if (!canFold(Element, R.Op) || hasOtherCopy(R.Var))
    return decline(R.Var, "no atomic does this reduction");
  if (!llvm::all_of(K.Code,
                    [&](const Stmt *S) { return findUpdates(S, R, Found); }))
    return decline(R.Var,
                   "a statement does more with it than update an element");
  Guessed |= !Whole;
  add({R.Var, R.Op, Element, Count, 0, &R}, Found);
}

bool BinFinder::readAtomics(Bins &Set, Updates &Found) const {
  SmallVector<const Stmt *, 4> Targets;
  bool Alike = true;
  walk(K.Code.front(), [&](const Stmt *S) {
    const auto Atomic = K.Atomics.find(S);
    if (Atomic == K.Atomics.end() || arrayOf(Atomic->second.Target) != Set.Var)
      return !isa<LambdaExpr>(S);
    const AtomicForm &Form = Atomic->second;
    const ReductionOp Op = Form.Op == BO_And   ? ReductionOp::BitAnd
                           : Form.Op == BO_Or  ? ReductionOp::BitOr
                           : Form.Op == BO_Xor ? ReductionOp::BitXor
                                               : ReductionOp::Add;
    Set.Element = Form.Target->getType();
    Alike &= Form.What == AtomicForm::Kind::Update && !Form.Capture &&
             (Op != ReductionOp::Add || Form.Op == BO_Add ||
              (Form.Op == BO_Sub && !Form.Reversed)) &&
             (Found.empty() || Op == Set.Op) &&
             (!Form.Operand || !Set.Element->isIntegerType() ||
              Form.Operand->IgnoreParenImpCasts()->getType()->isIntegerType());
    Set.Op = Op;
    Found.push_back(
        {S, {nullptr, Form.Target, true, Form.Operand, Form.Op == BO_Sub}});
    Targets.push_back(S);
    int Mentions = 0;
    for (const Expr *Part : {Form.Target, Form.Operand})
      walk(Part, [&](const Stmt *Name) {
        Mentions +=
            isa<DeclRefExpr>(Name) && variableOf(cast<Expr>(Name)) == Set.Var;
        return true;
      });
    Alike &= Mentions == 1;
    return false;
  });
  return Alike && !Found.empty() &&
         !effectsOf(U, K.Code, Targets).touches(Set.Var);
}

/// From the type, from a byte as the subscript, or from a data clause. A length
/// that is not constant is left in \p Length.
bool BinFinder::findExtent(Bins &Set, const Updates &Found,
                           const Expr *&Length) const {
  const QualType T = objectType(Set.Var);
  const int64_t Size = *bytesOf(U, Set.Element);
  if (!T->isPointerType()) {
    Set.Count = bytesOf(U, T).value_or(INT64_MAX) / Size;
    return Set.Count * Size <= MostBytes;
  }
  const int64_t InRow = bytesOf(U, T->getPointeeType()).value_or(Size) / Size;
  const DataItem *Item = P.visibleClause(Set.Var, /*Whole=*/false);
  const Bound *Section =
      Item && Item->Ref.namesVariable() && !Item->Ref.Bounds.empty()
          ? &Item->Ref.Bounds.front()
          : nullptr;
  if (InRow == 1 && llvm::all_of(Found, [&](const auto &Each) {
        const auto *Element = dyn_cast<ArraySubscriptExpr>(
            Each.second.Target->IgnoreParenImpCasts());
        const QualType Subscript =
            Element ? Element->getIdx()->IgnoreParenImpCasts()->getType() : T;
        return Subscript->isUnsignedIntegerType() && bytesOf(U, Subscript) == 1;
      })) {
    Set.Count = UINT8_MAX + 1;
    return true;
  }
  if (!Section || !Section->Length ||
      (Section->Start && !constantOf(U, Section->Start)))
    return false;
  Set.Start = constantOf(U, Section->Start).value_or(0);
  if (const std::optional<int64_t> Rows = constantOf(U, Section->Length)) {
    Set.Count = std::min(*Rows, MostBytes) * InRow;
    return *Rows > 0 && Set.Count * Size <= MostBytes;
  }
  Set.Count = MostBytes / Size;
  Length = Section->Length;
  return InRow == 1 && !P.PlansSmaller && P.hostKnows(Length);
}

/// An iteration may count on seeing its own update under another name.
bool BinFinder::isOnlyWay(const Updates &Found) {
  const Footprint Touched(U, *K.onlyLoop()->Form, Done.Facts->Setting);
  auto IsUpdate = [&](const Touch &T) {
    return llvm::any_of(Found, [&](const auto &Each) {
      return sameExpression(U, T.Source, Each.second.Target);
    });
  };
  std::vector<AliasPair> Tests;
  if (!Touched.obstacle().empty())
    return false;
  for (const Touch &Update : Touched.all())
    for (const Touch &Other : Touched.all())
      if (Update.Writes && IsUpdate(Update) && !IsUpdate(Other) &&
          !Touched.areApart(Update, Other, &Tests))
        return false;
  if (!llvm::all_of(Tests, [&](const AliasPair &Pair) {
        return Done.Facts->HostCanTest(Pair.First) &&
               Done.Facts->HostCanTest(Pair.Second);
      }))
    return false;
  llvm::append_range(K.Assumptions, Tests);
  return true;
}

void BinFinder::addAtomics(const VarDecl *V) {
  Bins Set{V};
  Updates Found;
  const Expr *Length = nullptr;
  if (hasOtherCopy(V) || (!objectType(V)->isPointerType() && !P.isMapped(V)) ||
      llvm::any_of(K.Reductions,
                   [V](const Reduction &R) { return R.Var == V; }) ||
      !readAtomics(Set, Found) || !canFold(Set.Element, Set.Op) ||
      !findExtent(Set, Found, Length))
    return;
  double Trips = 1;
  for (const Loop &L : K.Loops)
    Trips *= double(L.Form && L.Form->ConstantTrips ? *L.Form->ConstantTrips
                                                    : INT32_MAX);
  if (Trips < double(std::max(FewestPerBlock, Set.Count * UpdatesPerBin / 8)))
    return;
  if (Set.Element->isFloatingType() && !U.Options.ReordersFloats)
    return decline(
        V, "floats would be added in other groups, which -gpu=fastmath allows");
  if (!isOnlyWay(Found))
    return decline(V, "the kernel may reach it under another name");
  if (Length)
    Done.Lengths.emplace_back(Length, Set.Count);
  Guessed |= Length != nullptr;
  add(Set, Found);
}

/// Each block hands in all its bins, so there should be few blocks, with much
/// to do. If an iteration takes long, it is more urgent to fill the GPU.
void BinFinder::chooseLaunch() {
  constexpr int64_t LikelyCount = 256;
  const Loop *Innermost = K.onlyLoop();
  while (Innermost && Innermost->tightChild() &&
         Innermost->tightChild()->isPartitioned())
    Innermost = Innermost->tightChild();
  const Effects &Body =
      effectsOf(U, Innermost ? Innermost->Body : K.Code.front());
  if (!Innermost || Body.Repeats || Body.Calls) {
    Done.MostBlocks = MostBusyBlocks;
    return;
  }
  int64_t Count = 0;
  for (const Bins &Set : Done.Binned)
    Count += Set.Count;
  Done.PerBlock = std::clamp((Guessed ? LikelyCount : Count) * UpdatesPerBin,
                             FewestPerBlock, MostPerBlock);
  const Directive *D = Innermost->Annotation;
  if (Innermost == K.onlyLoop() && Innermost->Over.Threads == ThreadsX &&
      !P.Region->VectorLength && !P.Region->NumWorkers &&
      (!D || !D->Vector || !D->Vector->Count))
    K.Block[0].Constant = WideBlock;
}

} // namespace

void findBins(Planner &P) {
  Kernel &K = P.K;
  auto IsShared = [](const Private &Copy) {
    return Copy.At.Where == Storage::Shared;
  };
  if (!K.Reshaped || K.Top == Team::Thread || !K.ManyGangs ||
      P.U.Options.BoundsCheck || !K.Homes.empty() || !K.Literals.empty() ||
      !K.Used.ParallelRoutines.empty() || llvm::any_of(K.Privates, IsShared) ||
      llvm::any_of(K.Loops, [&](const Loop &L) {
        return llvm::any_of(L.Privates, IsShared);
      }))
    return;
  BinFinder Finder(P);
  for (const Reduction &R : K.Reductions)
    Finder.addReduction(R);
  if (!K.Atomics.empty() && K.onlyLoop() && K.onlyLoop()->Independent)
    for (const VarDecl *V : K.Used.Variables.keys())
      if (llvm::any_of(K.Atomics, [V](const auto &Each) {
            return arrayOf(Each.second.Target) == V;
          }))
        Finder.addAtomics(V);
  if (!K.Reshaped->Binned.empty())
    Finder.chooseLaunch();
}

} // namespace acc2cuda
