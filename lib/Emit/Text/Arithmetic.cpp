#include "acc2cuda/Emit/Text/Arithmetic.h"

#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "acc2cuda/Emit/Text/SavedExtents.h"

using namespace clang;

namespace acc2cuda {

std::string Speller::operand(const Expr *E, BinaryOperatorKind Operator) const {
  const Expr *Bare = E->IgnoreImplicit();
  const auto *Binary = dyn_cast<BinaryOperator>(Bare);
  bool Loose = isa<AbstractConditionalOperator>(Bare);
  if (Binary && BinaryOperator::isAdditiveOp(Operator))
    Loose = !Binary->isMultiplicativeOp() && !Binary->isAdditiveOp();
  else if (Binary)
    Loose = true;
  return Loose ? concat("(", Text(E), ")") : Text(E);
}

std::string Speller::start(const Induction &Variable) const {
  QualType Own = objectType(Variable.Var).getUnqualifiedType();
  const Expr *Written = Variable.Start->IgnoreImpCasts();
  bool Converts = Own->isIntegerType() && !Own->isEnumeralType() &&
                  !U.Context.hasSameUnqualifiedType(Own, Written->getType());
  std::optional<int64_t> Value = constantOf(U, Written);
  if (!Converts ||
      (Value && *Value >= 0 && Value == constantOf(U, Variable.Start)))
    return operand(Written, BO_Add);
  return concat("(", Type(Own), ")", operand(Written, BO_Mul));
}

std::string Speller::trips(const LoopForm &Form, std::string Start,
                           std::string Step) const {
  if (Form.Range) {
    const std::string Range =
        Start.empty() ? operand(Form.Range, BO_Mul) : Start;
    return Form.ConstantTrips ? std::to_string(*Form.ConstantTrips)
           : Form.ByIterators
               ? concat("(", Range, ".end() - ", Range, ".begin())")
               : Range + ".size()";
  }
  const Induction &Index = Form.Index;
  if (Start.empty())
    Start = start(Index);
  if (Form.Offset)
    Start += concat(Form.Offset > 0 ? " + " : " - ", std::abs(Form.Offset));
  std::string Limit = Text(Form.Limit);
  if (Form.CompareType->isPointerType()) {
    Limit = concat(operand(Form.Limit, BO_Add), " - (", Start, ")");
    Start = "0";
  } else if (Form.CompareType->isFloatingType()) {
    bool RoundsUp = Form.Compare == BO_LT || Form.Compare == BO_GE;
    Limit = concat(OnHost ? "acc2cuda_" : "(long long)",
                   RoundsUp ? "ceil(" : "floor(", Limit, ")");
    Start = concat("(long long)(", Start, ")");
  } else if (!U.Context.hasSameUnqualifiedType(
                 Form.CompareType,
                 U.Context.isPromotableIntegerType(Form.Limit->getType())
                     ? U.Context.IntTy
                     : Form.Limit->getType()) &&
             Form.CompareType->isUnsignedIntegerType()) {
    Limit =
        concat("(", Type(Form.CompareType), ")", operand(Form.Limit, BO_Mul));
  }
  if (Step.empty() && Index.Step)
    Step = operand(Index.Step, BO_Mul);
  if (Step.empty())
    Step = "1";
  else if (Index.Subtracted == Form.countsUp())
    Step = "-(long long)" + Step;
  StringRef Name = Form.Compare == BO_LT   ? "below"
                   : Form.Compare == BO_LE ? "up_to"
                   : Form.Compare == BO_GT ? "above"
                                           : "down_to";
  if (OnHost)
    return concat("acc2cuda_trips_", Name, "((", Start, "), (", Limit, "), (",
                  Step, "))");
  return concat("acc::trips_", Name, "(", Start, ", ", Limit,
                Index.Step ? ", " + Step : "", ")");
}

Speller hostSpeller(const Unit &U) {
  return {U, true, [&U](const Expr *E) { return hostText(U, E); },
          [&U](QualType T) {
            return T.getCanonicalType().getAsString(
                U.Context.getPrintingPolicy());
          }};
}

std::string hostPrimary(const Unit &U, const Expr *E) {
  bool Primary = isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, ParenExpr,
                     CXXThisExpr, IntegerLiteral>(E->IgnoreImplicit());
  return Primary ? hostText(U, E) : concat("(", hostText(U, E), ")");
}

std::string hostStart(const Unit &U, const Bound &B) {
  return B.Start ? "(long long)" + hostPrimary(U, B.Start) : "0";
}

std::string hostLength(const Unit &U, const Bound &B, StringRef Indexed) {
  if (B.Single)
    return "1";
  if (B.Length)
    return "(long long)" + hostPrimary(U, B.Length);
  std::string Extent = concat("sizeof ", Indexed, " / sizeof ", Indexed, "[0]");
  if (const auto *Fixed = U.Context.getAsConstantArrayType(B.Indexed))
    Extent = std::to_string(Fixed->getZExtSize());
  else if (const auto *Variable = U.Context.getAsVariableArrayType(B.Indexed))
    // A parameter has lost its extent, but its declaration still says it.
    Extent = concat("(acc2cuda_address)&", Indexed, " != (acc2cuda_address)",
                    Indexed, " ? ", declaredExtent(U, Variable->getSizeExpr()),
                    " : ", Extent);
  return concat("(long long)(", Extent, ")",
                B.Start ? " - " + hostStart(U, B) : "");
}

std::string hostValue(const Unit &U, const Symbolic &Value) {
  using Kind = Symbolic::Kind;
  if (Value.What == Kind::Constant)
    return concat(Value.Constant, "LL");
  if (Value.What == Kind::Value)
    return "(long long)" + hostPrimary(U, Value.Value);
  if (Value.What == Kind::Truth)
    return "(long long)!!" + hostPrimary(U, Value.Value);
  std::string Left = hostValue(U, Value.Operands[0]);
  std::string Right = hostValue(U, Value.Operands[1]);
  if (Value.What == Kind::Min || Value.What == Kind::Max)
    return concat(Value.What == Kind::Min ? "acc2cuda_min(" : "acc2cuda_max(",
                  Left, ", ", Right, ")");
  StringRef Operator = Value.What == Kind::Add        ? " + "
                       : Value.What == Kind::Subtract ? " - "
                       : Value.What == Kind::Multiply ? " * "
                                                      : " / ";
  return concat("(", Left, Operator, Right, ")");
}

} // namespace acc2cuda
