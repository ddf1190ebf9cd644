// Comparing and selecting.

#include "Instructions.h"

namespace acc2cuda::simulator {
namespace {

using enum Type;

/// A comparison is the set of the outcomes for which it holds.
enum Outcome : Word { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

Word takeComparison(Decoder &D, Type T) {
  if (ptx::isReal(T))
    return 1 + D.oneOf({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu",
                        "equ", "leu", "gtu", "neu", "geu"});
  static constexpr Word Unsigned[] = {Less, Less | Equal, Greater,
                                      Greater | Equal};
  if (const auto Found =
          ptx::isSigned(T) ? std::nullopt : D.anyOf({"lo", "ls", "hi", "hs"}))
    return Unsigned[*Found];
  return 1 + D.oneOf({"lt", "eq", "le", "gt", "ne", "ge"});
}

struct Comparison {
  Comparison(Decoder &D, Type Of)
      : D(D), Of(Of), Holds(takeComparison(D, Of)),
        Flushes(ptx::isReal(Of) && D.has("ftz")),
        Combination(D.anyOf({"and", "or", "xor"})) {
    D.expectOperands(Combination ? 4 : 3);
    A = D.source(1, Of);
    B = D.source(2, Of);
  }

  /// Of the lower halves, if the operands are pairs.
  void into(Slot To, Slot X, Slot Y, bool Opposite = false) const {
    const Type Element = elementOf(Of);
    if (Flushes) {
      X = flushed(D, Element, X);
      Y = flushed(D, Element, Y);
    }
    const Slot Result = Combination ? D.temporary() : To;
    D.withType<S32, U32, B32, S64, U64, B64, S16, U16, B16, F32, F64, F16,
               BF16>(Element, [&]<class T>() {
      D.emit(
           [](T First, T Second, Word Set) {
             const auto P = Computed<T>(First), Q = Computed<T>(Second);
             return bool(Set & (P < Q    ? Less
                                : P == Q ? Equal
                                : P > Q  ? Greater
                                         : Unordered));
           },
           Result, X, Y, D.constant(Opposite ? ~Holds : Holds))
          .IsDouble = Of == F64;
    });
    // The truth tables of and, or and xor.
    static constexpr Word Tables[] = {0b1000, 0b1110, 0b0110};
    if (Combination)
      D.emit([](bool P, bool Q,
                Word Table) { return bool(Table >> (2 * P + Q) & 1); },
             To, Result, D.source(3, Pred), D.constant(Tables[*Combination]));
  }
  /// Of the upper halves of pairs, or else the opposite comparison.
  [[nodiscard]] Slot second() const {
    const Slot Result = D.temporary();
    if (elementOf(Of) == Of)
      into(Result, A, B, /*Opposite=*/true);
    else
      into(Result, upperHalf(D, Of, A), upperHalf(D, Of, B));
    return Result;
  }

  Decoder &D;
  Type Of;
  Word Holds;
  bool Flushes;
  std::optional<unsigned> Combination;
  Slot A, B;
};

void select(Decoder &D, Slot To, Slot IfTrue, Slot IfFalse, Slot Condition) {
  D.emit([](Word A, Word B, bool P) { return P ? A : B; }, To, IfTrue, IfFalse,
         Condition);
}

void setPredicate(Decoder &D) {
  const Comparison C(D, D.type());
  const auto [First, Second] = D.targetPair(0, Pred);
  const Slot Other = Second ? C.second() : Slot();
  C.into(First, C.A, C.B);
  if (Second)
    D.copy(*Second, Other);
}

void setValue(Decoder &D) {
  const Type Result = D.type();
  const Comparison C(D, D.type());
  const Type Element = elementOf(Result);
  const Slot True = D.constant(Element == F32    ? toWord(1.0F)
                               : Element == F16  ? toWord(Half(1))
                               : Element == BF16 ? toWord(BrainFloat(1))
                                                 : ~Word());
  const Slot To = D.target(0, Result), Holds = D.temporary();
  C.into(Holds, C.A, C.B);
  if (elementOf(C.Of) == C.Of)
    return select(D, To, True, D.constant(0), Holds);
  const Slot Upper = C.second();
  for (const Slot Part : {Holds, Upper})
    select(D, Part, True, D.constant(0), Part);
  joinHalves(D, C.Of, To, Holds, Upper);
}

void selectByPredicate(Decoder &D) {
  const Type T = D.type();
  D.expectOperands(4);
  if (T == B128)
    D.failUnknown();
  select(D, D.target(0, T), D.source(1, T), D.source(2, T), D.source(3, Pred));
}

void selectBySign(Decoder &D) {
  const Type T = D.type(), Tested = D.type();
  D.expectOperands(4);
  Slot Value = D.source(3, Tested);
  if (Tested == F32 && D.has("ftz"))
    Value = flushed(D, F32, Value);
  D.withType<S32, F32>(Tested, [&]<class Number>() {
    select(D, D.target(0, T), D.source(1, T), D.source(2, T),
           D.evaluate([](Number X) { return X >= 0; }, Value));
  });
}

} // namespace

Opcodes comparisonOpcodes() {
  static constexpr Opcodes::value_type All[] = {{"setp", setPredicate},
                                                {"set", setValue},
                                                {"selp", selectByPredicate},
                                                {"slct", selectBySign}};
  return All;
}

} // namespace acc2cuda::simulator
