// An operand stands in for an expression, and not for an address. So it makes
// no difference whether the user wrote `a[i * n + k]`, `a[i][k]` or `a(i, k)`:
// it is enough that the expression changes nothing, and that its value follows
// from the indices and from memory that the pass has shown to stay as it is.

#include "Elements.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace acc2cuda {
namespace {

constexpr int64_t MostElementBytes = 64;

class Walker {
public:
  const Nest &Loops;
  llvm::function_ref<bool(const Expr *, Occurrence)> Visit;
  std::array<const VarDecl *, 2> Diagonal;

  void list(ArrayRef<const Stmt *> Code, Occurrence Here) const;
  void visit(const Stmt *S, Occurrence Here) const;

private:
  Occurrence under(const Expr *Condition, bool Holds, Occurrence Here) const;
};

Occurrence Walker::under(const Expr *Condition, bool Holds,
                         Occurrence Here) const {
  const auto *Test =
      Condition ? dyn_cast<BinaryOperator>(Condition->IgnoreParenImpCasts())
                : nullptr;
  const bool Off = Test && Diagonal[0] &&
                   Test->getOpcode() == (Holds ? BO_NE : BO_EQ) &&
                   std::is_permutation(Diagonal.begin(), Diagonal.end(),
                                       std::array{variableOf(Test->getLHS()),
                                                  variableOf(Test->getRHS())}
                                           .data());
  Here.When =
      std::min(Here.When, Off ? Certainty::OffDiagonal : Certainty::Sometimes);
  return Here;
}

void Walker::list(ArrayRef<const Stmt *> Code, Occurrence Here) const {
  for (const Stmt *S : Code) {
    visit(S, Here);
    if (!jumpOutOf(S))
      continue;
    const auto *If = dyn_cast<IfStmt>(S);
    Here = under(If && !If->getElse() ? If->getCond() : nullptr, false, Here);
  }
}

void Walker::visit(const Stmt *S, Occurrence Here) const {
  if (isa_and_nonnull<OpenACCAtomicConstruct>(S) &&
      Loops.K.Reshaped->Updates.contains(S))
    return visit(Loops.U.Directives.at(S)->Body, Here);
  if (!S || isa<LambdaExpr, UnaryExprOrTypeTraitExpr, StmtExpr, CXXNoexceptExpr,
                CXXTypeidExpr, GenericSelectionExpr, ChooseExpr,
                OpenACCAtomicConstruct, BinaryConditionalOperator,
                ArrayInitLoopExpr, RequiresExpr>(S))
    return;
  if (isa<Expr>(S) && !Visit(cast<Expr>(S), Here))
    return;
  const Occurrence Maybe = under(nullptr, true, Here);
  const auto *Logical = dyn_cast<BinaryOperator>(S);
  if (const auto *If = dyn_cast<IfStmt>(S)) {
    visit(If->getInit(), Here);
    visit(If->getCond(), Here);
    visit(If->getThen(), under(If->getCond(), true, Here));
    visit(If->getElse(), under(If->getCond(), false, Here));
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(S)) {
    visit(Choice->getCond(), Here);
    visit(Choice->getTrueExpr(), under(Choice->getCond(), true, Here));
    visit(Choice->getFalseExpr(), under(Choice->getCond(), false, Here));
  } else if (Logical && Logical->isLogicalOp()) {
    visit(Logical->getLHS(), Here);
    visit(Logical->getRHS(),
          under(Logical->getLHS(), Logical->getOpcode() == BO_LAnd, Here));
  } else if (const Loop *L = Loops.K.loopAt(S)) {
    const bool Runs =
        L->Form && L->Form->ConstantTrips > 0 && !jumpOutOf(L->Body);
    visit(L->Body, {Runs ? Here.When : Maybe.When, true});
  } else if (isa<CompoundStmt>(S)) {
    list(childrenOf(S), Here);
  } else {
    const auto *Call = dyn_cast<CallExpr>(S);
    // A builtin may leave its arguments unevaluated.
    const bool Sure =
        isa<Expr, DeclStmt>(S) && (!Call || !Call->getBuiltinCallee() ||
                                   isArithmetic(Call->getDirectCallee()));
    for (const Stmt *Child : childrenOf(S))
      visit(Child, Sure ? Here : Occurrence{Maybe.When, true});
  }
}

/// The variable or member that names the array of \p E.
std::string arrayOf(const Expr *E) {
  std::string Name;
  walk(E, [&](const Stmt *S) {
    const auto *Member = dyn_cast<MemberExpr>(S);
    if (Name.empty() && Member && isa<FieldDecl>(Member->getMemberDecl()) &&
        isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
      Name = Member->getMemberDecl()->getNameAsString();
    if (Name.empty() && isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)))
      Name = variableOf(cast<Expr>(S))->getNameAsString();
    return Name.empty();
  });
  return Name;
}

class Finder {
public:
  Finder(const Nest &Loops, ArrayRef<const Stmt *> Code,
         llvm::function_ref<bool(LoopSet)> Wanted, bool Writes)
      : Loops(Loops), U(Loops.U), Wanted(Wanted), Writes(Writes),
        Around(U, Code) {}
  bool visit(const Expr *E, Occurrence Here);

  std::vector<Element> Found;

private:
  bool canCopy(const Expr *E) const;
  std::optional<LoopSet> qualifies(const Expr *E);

  const Nest &Loops;
  const Unit &U;
  llvm::function_ref<bool(LoopSet)> Wanted;
  const bool Writes;
  Uses Around;
  /// In Found, by spelling and type.
  std::map<std::pair<std::string, const void *>, size_t> Positions;
  /// Pointers and references that lead to a site, and so to its operand.
  llvm::SmallPtrSet<const VarDecl *, 4> Leading;
};

bool Finder::canCopy(const Expr *E) const {
  const QualType T = E->getType();
  return (T->isArithmeticType() || T->isEnumeralType() || T->isRecordType()) &&
         !T.isVolatileQualified() && E->isOrdinaryOrBitFieldObject() &&
         !E->refersToBitField() && !E->isXValue() &&
         bytesOf(U, T).value_or(INT64_MAX) <= MostElementBytes &&
         T.isTriviallyCopyableType(U.Context) && !holdsPointers(T) &&
         (E->isLValue() || !T->isRecordType());
}

std::optional<LoopSet> Finder::qualifies(const Expr *E) {
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  const VarDecl *Named = isa<DeclRefExpr>(E) ? variableOf(E) : nullptr;
  const bool Fetches = isa<ArraySubscriptExpr, CallExpr>(E) ||
                       (isa<MemberExpr>(E) && E->isLValue()) ||
                       (Unary && Unary->getOpcode() == UO_Deref) ||
                       (Writes && Named && Named->getType()->isReferenceType());
  const std::optional<LoopSet> Depends =
      Fetches && canCopy(E) ? Loops.dependsOn(E) : std::nullopt;
  if (!Depends || !Wanted(*Depends) || !isPure(U, E))
    return std::nullopt;
  const Effects &Here = effectsOf(U, E);
  if (llvm::any_of(Here.Variables.keys(),
                   [&](const VarDecl *V) { return Leading.contains(V); }))
    return std::nullopt;
  if (E->isPRValue() &&
      isa_and_nonnull<MaterializeTemporaryExpr>(Around.parentOf(E)))
    return std::nullopt;
  if (E->isPRValue())
    return Here.ReadsMemory || !llvm::all_of(Here.Variables.keys(), isScalar)
               ? Depends
               : std::nullopt;
  if (Writes && Around.assignmentTo(E))
    return Depends;
  // Other iterations may be writing the members that this one leaves unread.
  const Stmt *Up = Around.parentOf(E);
  const bool Copied = isa_and_nonnull<ImplicitCastExpr>(Up) &&
                      (cast<Expr>(Up)->isPRValue() ||
                       isa_and_nonnull<CXXConstructExpr>(Around.parentOf(Up)));
  if (E->getType()->isRecordType() && !Copied &&
      llvm::any_of(Here.Variables.keys(), [&](const VarDecl *V) {
        const VariableUse Use = Loops.K.Used.of(V);
        return Use.WrittenThrough || (!isScalar(V) && Use.Written);
      }))
    return std::nullopt;
  return Around.isOnlyRead(E) ? Depends : std::nullopt;
}

bool Finder::visit(const Expr *E, Occurrence Here) {
  // The user's arithmetic stays in view, around the elements that it takes.
  bool HasInner = false;
  if (isa<CallExpr>(E))
    for (const Stmt *Child : childrenOf(E))
      walk(Child, [&](const Stmt *S) {
        return !(HasInner |= isa<Expr>(S) && qualifies(cast<Expr>(S)));
      });
  const std::optional<LoopSet> Depends = HasInner ? std::nullopt : qualifies(E);
  if (!Depends)
    return true;
  const auto [Known, IsNew] = Positions.try_emplace(
      {spelling(U, E), E->getType().getCanonicalType().getAsOpaquePtr()},
      Found.size());
  Element &Own =
      IsNew ? Found.emplace_back(Element{E, *Depends}) : Found[Known->second];
  Own.Sites.push_back(E);
  Own.When = std::max(Own.When, Here.When);
  Own.Written |= Around.assignmentTo(E) != nullptr;
  Own.InLoop |= Here.InLoop;
  const QualType T = E->getType();
  const auto *Use = dyn_cast_or_null<Expr>(Around.parentOf(E));
  Own.FitsRegister &=
      (!T->isRecordType() || (T.isTrivialType(U.Context) &&
                              !T->castAs<RecordType>()->hasConstFields())) &&
      (!T.isConstQualified() || E->isPRValue() ||
       (isa_and_nonnull<CastExpr, CXXConstructExpr>(Use) && Use->isPRValue()));
  for (const VarDecl *V : Around.referrersOf(E)) {
    Leading.insert(V);
    Own.IsReferredTo = true;
  }
  return false;
}

/// Whether \p S assigns on every path. \p Read is set if it may read first.
bool assigns(const Element &Found, const Stmt *S, bool &Read) {
  auto Mentions = [&](const Stmt *Code) {
    const llvm::DenseSet<const Stmt *> Parts = partsOf(Code);
    return llvm::any_of(Found.Sites,
                        [&](const Expr *Site) { return Parts.contains(Site); });
  };
  if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    return llvm::any_of(Block->body(), [&](const Stmt *Each) {
      return assigns(Found, Each, Read);
    });
  }
  if (const auto *If = dyn_cast<IfStmt>(S);
      If && If->getElse() && !If->getInit() && !If->getConditionVariable()) {
    Read |= Mentions(If->getCond());
    const bool Then = assigns(Found, If->getThen(), Read);
    return assigns(Found, If->getElse(), Read) && Then;
  }
  const auto *Set =
      isa<Expr>(S) ? dyn_cast<BinaryOperator>(cast<Expr>(S)->IgnoreImplicit())
                   : nullptr;
  if (Set && Set->getOpcode() == BO_Assign && !Mentions(Set->getRHS()) &&
      llvm::is_contained(Found.Sites, Set->getLHS()->IgnoreParens()))
    return true;
  Read |= Mentions(S) || jumpOutOf(S);
  return false;
}

} // namespace

void forEachEvaluated(const Nest &Loops, ArrayRef<const Stmt *> Code,
                      llvm::function_ref<bool(const Expr *, Occurrence)> Visit,
                      std::array<const VarDecl *, 2> Diagonal) {
  Walker{Loops, Visit, Diagonal}.list(Code, {});
}

std::vector<Element>
findElements(const Nest &Loops, ArrayRef<const Stmt *> Code,
             llvm::function_ref<bool(LoopSet)> Wanted, bool Writes,
             std::array<const VarDecl *, 2> Diagonal,
             llvm::function_ref<bool(const Expr *)> Suits) {
  Finder Elements(Loops, Code, Wanted, Writes);
  forEachEvaluated(
      Loops, Code,
      [&](const Expr *E, Occurrence Here) {
        return (Suits && !Suits(E)) || Elements.visit(E, Here);
      },
      Diagonal);
  return std::move(Elements.Found);
}

bool isAssignedFirst(const Element &Found, ArrayRef<const Stmt *> Code) {
  bool Read = false;
  return llvm::any_of(Code,
                      [&](const Stmt *S) { return assigns(Found, S, Read); }) &&
         !Read;
}

llvm::DenseSet<const Stmt *> partsOf(ArrayRef<Element> Found) {
  Statements Sites;
  for (const Element &Each : Found)
    llvm::append_range(Sites, Each.Sites);
  return partsOf(ArrayRef<const Stmt *>(Sites));
}

bool readsFromAround(const Touch &T,
                     const llvm::DenseSet<const Stmt *> &Parts) {
  if (T.Writes || Parts.contains(T.Site))
    return false;
  bool Found = false;
  walk(T.Site, [&](const Stmt *S) {
    Found |= Parts.contains(S);
    // What is loaded on the way, as a subscript is, has a touch of its own.
    const auto *Cast = dyn_cast<CastExpr>(S);
    return !Found &&
           (S == T.Site || !Cast || Cast->getCastKind() != CK_LValueToRValue);
  });
  return Found;
}

std::string namesOf(ArrayRef<Element> Found) {
  std::vector<std::string> Names;
  for (const Element &Each : Found)
    if (std::string Name = arrayOf(Each.Value);
        !llvm::is_contained(Names, Name))
      Names.push_back(std::move(Name));
  return Names.size() < 2 ? llvm::join(Names, "")
                          : llvm::join(ArrayRef(Names).drop_back(), ", ") +
                                " and " + Names.back();
}

} // namespace acc2cuda
