#include "acc2cuda/Analysis/Atomic.h"

#include "acc2cuda/Analysis/Effects.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = AtomicForm::Kind;

const Expr *bare(const Stmt *S) {
  const auto *E = dyn_cast<Expr>(S);
  return E ? E->IgnoreImplicit()->IgnoreParenImpCasts() : nullptr;
}

const BinaryOperator *asAssignment(const Stmt *S) {
  const auto *Assign = dyn_cast_or_null<BinaryOperator>(bare(S));
  return Assign && Assign->getOpcode() == BO_Assign ? Assign : nullptr;
}

std::optional<AtomicForm> matchWrite(const Stmt *S) {
  if (const BinaryOperator *Assign = asAssignment(S))
    return AtomicForm{Kind::Write, Assign->getLHS(), Assign->getRHS()};
  return std::nullopt;
}

std::optional<AtomicForm> matchUpdate(const Unit &U, const Stmt *S) {
  AtomicForm Form;
  Form.CapturesNewValue = true;
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(bare(S))) {
    if (!Unary->isIncrementDecrementOp())
      return std::nullopt;
    Form.Target = Unary->getSubExpr();
    Form.Op = Unary->isIncrementOp() ? BO_Add : BO_Sub;
    Form.CapturesNewValue = Unary->isPrefix();
    return Form;
  }
  const auto *Assign = dyn_cast_or_null<BinaryOperator>(bare(S));
  if (!Assign || !Assign->isAssignmentOp())
    return std::nullopt;
  Form.Target = Assign->getLHS();
  if (Assign->isCompoundAssignmentOp()) {
    Form.Op = BinaryOperator::getOpForCompoundAssignment(Assign->getOpcode());
    Form.Operand = Assign->getRHS();
    return Form;
  }
  const auto *Value = dyn_cast<BinaryOperator>(bare(Assign->getRHS()));
  if (!Value)
    return std::nullopt;
  Form.Op = Value->getOpcode();
  Form.Reversed = !sameExpression(U, Value->getLHS(), Form.Target);
  if (Form.Reversed && !sameExpression(U, Value->getRHS(), Form.Target))
    return std::nullopt;
  Form.Operand = Form.Reversed ? Value->getLHS() : Value->getRHS();
  return Form;
}

/// `{ v = x; x++; }`, `{ x++; v = x; }` or `{ v = x; x = value; }`.
std::optional<AtomicForm> matchBlock(const Unit &U, const CompoundStmt *Block) {
  if (Block->size() != 2)
    return std::nullopt;
  for (bool ReadsFirst : {true, false}) {
    const BinaryOperator *Read =
        asAssignment(ReadsFirst ? Block->body_front() : Block->body_back());
    const Stmt *Change = ReadsFirst ? Block->body_back() : Block->body_front();
    std::optional<AtomicForm> Form = matchUpdate(U, Change);
    if (!Form && ReadsFirst)
      Form = matchWrite(Change);
    if (Read && Form && sameExpression(U, Read->getRHS(), Form->Target)) {
      Form->Capture = Read->getLHS();
      Form->CapturesNewValue = !ReadsFirst;
      return Form;
    }
  }
  return std::nullopt;
}

std::optional<AtomicForm> match(const Unit &U, OpenACCAtomicKind Clause,
                                const Stmt *Body) {
  if (Clause == OpenACCAtomicKind::Write)
    return matchWrite(Body);
  if (Clause == OpenACCAtomicKind::Update || Clause == OpenACCAtomicKind::None)
    return matchUpdate(U, Body);
  if (const auto *Block = dyn_cast<CompoundStmt>(Body))
    return matchBlock(U, Block);
  const BinaryOperator *Assign = asAssignment(Body);
  if (!Assign)
    return std::nullopt;
  std::optional<AtomicForm> Form =
      Clause == OpenACCAtomicKind::Read
          ? AtomicForm{Kind::Read, bare(Assign->getRHS())}
          : matchUpdate(U, Assign->getRHS());
  if (Form)
    Form->Capture = Assign->getLHS();
  return Form;
}

} // namespace

std::optional<AtomicForm> analyzeAtomic(const Unit &U,
                                        const Directive &Atomic) {
  std::optional<AtomicForm> Form =
      match(U, cast<OpenACCAtomicConstruct>(Atomic.Node)->getAtomicKind(),
            Atomic.Body);
  if (!Form)
    U.error(Atomic.Body->getBeginLoc(),
            "this statement has none of the forms that 'atomic' supports");
  else if (Form->Target->refersToBitField())
    U.error(Form->Target->getExprLoc(),
            "a GPU cannot access a bit-field atomically");
  else
    return Form;
  return std::nullopt;
}

} // namespace acc2cuda
