// Takes an expression of a team's code apart, into the calls that all threads
// must enter and the values that one of them may have to compute:
//
//   while (norm(a) > 1 && tries[g]++ < 9)     call norm(a)
//                                             value 1
//                                             value tries[g]++ < 9
//
// What cannot be taken apart without changing its order refuses the team.

#include "Values.h"
#include "Objects.h"
#include "Routines.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = Node::Kind;

/// Whether \p E does nothing but evaluate its operands and combine them.
bool isTransparent(const Expr *E) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return !Binary->isAssignmentOp() && !Binary->isPtrMemOp();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->isArithmeticOp();
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return Cast->getCastKind() != CK_LValueToRValue;
  return isa<ParenExpr, FullExpr, ConditionalOperator>(E);
}

/// Whether \p Operand is sure to be evaluated, and may be before the rest.
bool mayGoFirst(const Unit &U, const Stmt *Whole, const Stmt *Operand) {
  const SmallVector<const Stmt *, 4> Operands = childrenOf(Whole);
  const auto *Binary = dyn_cast<BinaryOperator>(Whole);
  if (Operand == Operands.front())
    return isa<Expr>(Whole) && !isa<StmtExpr, LambdaExpr>(Whole) &&
           !(Binary && Binary->isCommaOp());
  if (Binary && !Binary->isShiftOp())
    return !Binary->isLogicalOp() && !Binary->isCommaOp();
  if (!Binary &&
      !isa<CallExpr, CXXConstructExpr, InitListExpr, ArraySubscriptExpr>(Whole))
    return false;
  // These evaluate some operands in order.
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Whole);
  const auto *Construction = dyn_cast<CXXConstructExpr>(Whole);
  const bool AllInOrder =
      isa<InitListExpr>(Whole) || (Operator && !Operator->isAssignmentOp()) ||
      (Construction && Construction->isListInitialization());
  const Effects &Own = effectsOf(U, Operand);
  for (const Stmt *Earlier : Operands) {
    if (Earlier == Operand || (!AllInOrder && Earlier != Operands.front()))
      break;
    const Effects &Before = effectsOf(U, Earlier);
    if (Before.WritesMemory || (Before.ReadsMemory && Own.WritesMemory) ||
        llvm::any_of(Before.Variables, [&](const auto &Entry) {
          return Entry.second.mayChange() ? Own.touches(Entry.first)
                                          : Own.of(Entry.first).mayChange();
        }))
      return false;
  }
  return true;
}

/// Whether a copy of the bytes of \p E, or its address, can stand in for it.
bool canBePassed(const Planner &P, const Expr *E) {
  if (E->getType()->isVoidType())
    return true;
  if (E->isPRValue())
    return E->getType().isTriviallyCopyableType(P.U.Context) &&
           !E->getType()->isArrayType();
  bool Temporary = false;
  walkEvaluated(E, [&](const Stmt *S) {
    return !(Temporary |= isa<MaterializeTemporaryExpr>(S));
  });
  return E->isLValue() && !E->refersToBitField() && !Temporary;
}

bool hasText(const Expr *E) {
  return E->getBeginLoc().isValid() && !E->isDefaultArgument();
}

class Splitter {
public:
  explicit Splitter(TeamCode &Code) : Code(Code), U(Code.U) {}
  void value(const Expr *E, bool Discarded, Nodes &Out);
  void calls(const Expr *E, Node &N);
  void argument(const Expr *E, Nodes &Out);

private:
  Node call(const CallExpr *Call);
  void checkTemporaries(const CallExpr *Call);
  bool findCalls(const Stmt *S, SmallVectorImpl<const Stmt *> &Found);
  void refuse(const Stmt *S, const Twine &Why) {
    Code.refuse(S->getBeginLoc(), Why);
  }

  TeamCode &Code;
  const Unit &U;
};

/// Each thread has its own temporaries, so the routine must not change them.
void Splitter::checkTemporaries(const CallExpr *Call) {
  const FunctionDecl *Callee = calleeOf(U, Call);
  const unsigned First =
      isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Callee);
  llvm::SmallPtrSet<const Stmt *, 4> OnlyRead;
  if (Callee->hasBody(Callee))
    for (auto [Argument, Parameter] : llvm::zip(
             llvm::drop_begin(Call->arguments(), First), Callee->parameters()))
      if (!changes(effectsOfFunction(U, Callee).of(Parameter)) &&
          Parameter->getType()->isReferenceType())
        OnlyRead.insert(Argument->IgnoreParenImpCasts()->IgnoreImplicit());
  for (const Stmt *Operand : childrenOf(Call))
    walkEvaluated(Operand, [&](const Stmt *S) {
      if (const auto *E = dyn_cast<Expr>(S);
          E && E->isPRValue() && E->getType()->isArithmeticType())
        return false;
      const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(S);
      if (Temporary && !isUnchanging(U, Temporary->getType()) &&
          !OnlyRead.contains(
              Temporary->IgnoreParenImpCasts()->IgnoreImplicit()))
        refuse(S, "a parallel routine may change this temporary");
      return true;
    });
}

/// To compute an address reads only the pointers and subscripts in it.
void Splitter::argument(const Expr *E, Nodes &Out) {
  E = E->IgnoreParens();
  const auto *Cast = dyn_cast<CastExpr>(E);
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  const auto *Member = dyn_cast<MemberExpr>(E);
  if (isa<DeclRefExpr, CXXThisExpr, StringLiteral>(E))
    return;
  if (isa<ArraySubscriptExpr, MaterializeTemporaryExpr>(E) ||
      (Cast && (Cast->isGLValue() || E->getType()->isPointerType()) &&
       !llvm::is_contained({CK_LValueToRValue, CK_UserDefinedConversion},
                           Cast->getCastKind())) ||
      (Unary &&
       llvm::is_contained({UO_AddrOf, UO_Deref}, Unary->getOpcode())) ||
      (Member && !Member->getMemberDecl()->getType()->isReferenceType()) ||
      (isa<BinaryOperator>(E) && cast<BinaryOperator>(E)->isAdditiveOp() &&
       E->getType()->isPointerType())) {
    for (const Stmt *Operand : childrenOf(E))
      argument(cast<Expr>(Operand), Out);
    return;
  }
  Nodes Parts;
  value(E, /*Discarded=*/false, Parts);
  if (Parts.size() > 1 || anyNode(Parts.front(), [](const Node &N) {
        return N.Shared.any() || N.Accumulates || N.Is == Kind::Call;
      }))
    llvm::move(Parts, std::back_inserter(Out));
}

Node Splitter::call(const CallExpr *Call) {
  Node N = Code.make(Kind::Call, Call);
  Code.describe(N, Call);
  N.Sets.clear();
  checkTemporaries(Call);
  for (const Stmt *Operand : childrenOf(Call))
    argument(cast<Expr>(Operand), N.Children);
  for (const Node &Argument : N.Children)
    if (const auto *E = cast<Expr>(Argument.Code);
        Argument.Shared.Reads && N.Shared.Writes &&
        !(hasText(E) && canBePassed(Code.P, E)))
      refuse(Call, "the routine may write what this argument is made from");
  if (N.Accumulates)
    refuse(Call, "a parallel routine changes a variable that is being reduced");
  return N;
}

/// Lists the outermost calls, and returns whether all may be made first.
bool Splitter::findCalls(const Stmt *S, SmallVectorImpl<const Stmt *> &Found) {
  if (isa<CallExpr>(S) && parallelRoutineOf(U, S)) {
    Found.push_back(S);
    return canBePassed(Code.P, cast<Expr>(S)) &&
           !cast<Expr>(S)->getType()->isVoidType();
  }
  if (parallelRoutineOf(U, S) ||
      isa<StmtExpr, CXXDefaultArgExpr, CXXDefaultInitExpr,
          BinaryConditionalOperator>(S)) {
    refuse(S, "parallel work stands where not all threads can enter it");
    return false;
  }
  bool First = true;
  for (const Stmt *Operand : childrenOf(S))
    if (holdsParallelWork(Code.P, Operand) &&
        (!isa<LambdaExpr>(S) || Operand != cast<LambdaExpr>(S)->getBody()))
      First &= findCalls(Operand, Found) && mayGoFirst(U, S, Operand);
  return First;
}

void Splitter::calls(const Expr *E, Node &N) {
  SmallVector<const Stmt *, 2> Found;
  const bool First = !holdsParallelWork(Code.P, E) || findCalls(E, Found);
  Code.describe(N, E, Found);
  for (const Stmt *Call : Found)
    N.Children.push_back(call(cast<CallExpr>(Call)));
  if (!Found.empty() && N.needsLeader() && (!First || N.Is == Kind::Value))
    refuse(E, "this expression both calls a parallel routine and has other "
              "side effects");
}

void Splitter::value(const Expr *E, bool Discarded, Nodes &Out) {
  const bool Parallel = holdsParallelWork(Code.P, E);
  if (Parallel && isa<CallExpr>(E) && parallelRoutineOf(U, E))
    return Out.push_back(call(cast<CallExpr>(E)));
  if (Parallel && isTransparent(E)) {
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    for (const Stmt *Operand : childrenOf(E))
      value(cast<Expr>(Operand),
            Binary && Binary->isCommaOp() &&
                (Discarded || Operand == Binary->getLHS()),
            Out);
    return;
  }
  Node N = Code.make(Kind::Value, E);
  N.Discarded = Discarded;
  calls(E, N);
  if (N.needsLeader() &&
      (!hasText(E) || (!Discarded && !canBePassed(Code.P, E)) ||
       (isa<InitListExpr>(E) && isNameless(Code.P, E->getType()))))
    refuse(E, "one thread cannot evaluate this expression for the others");
  Out.push_back(std::move(N));
}

/// Checks what no part of \p E shows by itself.
void checkWhole(TeamCode &Code, const Expr *E) {
  if (jumpOutOf(E))
    Code.refuse(E->getBeginLoc(), "control jumps out of this expression");
  if (holdsParallelWork(Code.P, E))
    walkEvaluated(E, [&](const Stmt *S) {
      if (isa<CXXBindTemporaryExpr>(S))
        Code.refuse(S->getBeginLoc(),
                    "each thread would destroy this temporary, which lives "
                    "while a parallel routine runs");
      return true;
    });
}

} // namespace

void addLiterals(TeamCode &Code, const Stmt *Root, Nodes &Out) {
  if (Code.K.Literals.empty() || !isa_and_nonnull<Expr>(Root))
    return;
  for (const CompoundLiteralExpr *Literal :
       literalObjectsIn(Code.U, cast<Expr>(Root)))
    if (const auto *At = Code.K.Literals.find(Literal);
        At != Code.K.Literals.end()) {
      Node &N = Out.emplace_back(Code.make(Kind::Storage, Literal));
      N.Object.At = At->second;
      N.Type = Literal->getType();
    }
}

void addValue(TeamCode &Code, const Expr *E, bool Discarded, Nodes &Out) {
  checkWhole(Code, E);
  Splitter(Code).value(E, Discarded, Out);
}

void addAddress(TeamCode &Code, const Expr *E, Nodes &Out) {
  checkWhole(Code, E);
  Splitter(Code).argument(E, Out);
}

void addCalls(TeamCode &Code, const Expr *E, Node &N) {
  checkWhole(Code, E);
  Splitter(Code).calls(E, N);
}

Node callingStatement(TeamCode &Code, const Expr *E) {
  Node N = Code.make(Kind::Statement, E);
  if (isTransparent(E->IgnoreImplicit()->IgnoreParens()))
    addValue(Code, E, /*Discarded=*/true, N.Children);
  else
    addCalls(Code, E, N);
  return N;
}

} // namespace acc2cuda
