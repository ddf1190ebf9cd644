// Arithmetic on floating-point numbers. An approximation gives the nearest
// number, which is within every bound that the PTX manual sets.

#include "Instructions.h"

#include <cfenv>
#include <cmath>
#include <limits>

namespace acc2cuda::simulator {

void roundStep(Step &S, unsigned Direction) {
  static constexpr int Modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD,
                                  FE_UPWARD};
  if (Modes[Direction] == FE_TONEAREST)
    return;
  S.Option = Modes[Direction];
  S.Inner = S.Run;
  S.Run = [](Warp &W, const Step &Own, Mask Lanes) {
    std::fesetround(int(Own.Option));
    Own.Inner(W, Own, Lanes);
    std::fesetround(FE_TONEAREST);
  };
}

static Word signBitOf(Type T) {
  return Word(1) << (8 * ptx::bytesOf(T) - 1) |
         Word(1) << (8 * ptx::bytesOf(elementOf(T)) - 1);
}

Slot flushed(Decoder &D, Type T, Slot Value) {
  const Word Exponent = T == Type::F64   ? Word(0x7ff) << 52
                        : T == Type::F32 ? 0x7f800000
                        : T == Type::F16 ? 0x7c00
                                         : 0x7f80;
  return D.evaluate(
      [](Word X, Word Normal, Word Sign) { return X & Normal ? X : X & Sign; },
      Value, D.constant(Exponent), D.constant(signBitOf(T)));
}

Slot saturated(Decoder &D, Type Given, Slot Value) {
  withReal(D, Given, [&]<class T>() {
    Value = D.evaluate(
        [](T X) {
          const auto Number = Computed<T>(X);
          return T(Number > 1 ? 1 : Number > 0 ? Number : 0);
        },
        Value);
  });
  return Value;
}

static Slot halfWidth(Decoder &D, Type Pair) {
  return D.constant(4 * ptx::bytesOf(Pair));
}

Slot upperHalf(Decoder &D, Type T, Slot Pair) {
  return D.evaluate([](Word Both, Word Bits) { return Both >> Bits; }, Pair,
                    halfWidth(D, T));
}

void joinHalves(Decoder &D, Type T, Slot To, Slot Lower, Slot Upper) {
  D.emit([](Word A, Word B,
            Word Bits) { return B << Bits | (A & ((Word(1) << Bits) - 1)); },
         To, Lower, Upper, halfWidth(D, T));
}

namespace {

template <class T, std::size_t> using Each = T;

template <class T, class Operation, std::size_t... I>
Handler handlerOf(std::index_sequence<I...>) {
  const auto OnLane = [](Each<T, I>... X) {
    return asResult<T>(Operation()(Computed<T>(X)...));
  };
  return LaneByLane<std::remove_const_t<decltype(OnLane)>>::run;
}

struct Manner {
  unsigned Direction;
  bool Flushes, Saturates;
};

void addOnElement(Decoder &D, Handler Run, Type T, const Manner &How,
                  std::vector<Slot> Slots) {
  const Slot To = Slots[0];
  if (How.Flushes)
    for (Slot &Operand : std::span(Slots).subspan(1))
      Operand = flushed(D, T, Operand);
  Step &S = D.add(Run, Slots);
  S.IsDouble = T == Type::F64;
  roundStep(S, How.Direction);
  if (How.Flushes)
    D.copy(To, flushed(D, T, To));
  if (How.Saturates)
    D.copy(To, saturated(D, T, To));
}

void addOperation(Decoder &D, Handler Run, Type T, std::size_t Arity) {
  const Manner How{D.anyOf({"rn", "rz", "rm", "rp"}).value_or(0), D.has("ftz"),
                   D.has("sat")};
  D.expectOperands(1 + Arity);
  std::vector<Slot> Slots{D.target(0, T)};
  while (Slots.size() <= Arity)
    Slots.push_back(D.source(Slots.size(), T));
  if (elementOf(T) == T)
    return addOnElement(D, Run, T, How, Slots);
  std::vector<Slot> Upper{D.temporary()};
  for (const Slot Operand : std::span(Slots).subspan(1))
    Upper.push_back(upperHalf(D, T, Operand));
  addOnElement(D, Run, elementOf(T), How, Upper);
  addOnElement(D, Run, elementOf(T), How, Slots);
  joinHalves(D, T, Slots[0], Slots[0], Upper[0]);
}

template <std::size_t Arity, class Operation>
void operate(Decoder &D, Type Given, Operation) {
  withReal(D, elementOf(Given), [&]<class T>() {
    addOperation(D, handlerOf<T, Operation>(std::make_index_sequence<Arity>()),
                 Given, Arity);
  });
}

template <class Operation> void binary(Decoder &D) {
  operate<2>(D, D.type(), Operation());
}

void fusedMultiplyAdd(Decoder &D) {
  operate<3>(D, D.type(),
             [](auto A, auto B, auto C) { return std::fma(A, B, C); });
}

void divide(Decoder &D) {
  if (D.has("approx"))
    // It multiplies by a reciprocal, which is flushed to zero.
    return operate<2>(D, D.type(), [](auto A, auto B) {
      return std::fabs(B) > 0x1p126F ? A * std::copysign(decltype(A)(), B)
                                     : A / B;
    });
  D.has("full");
  binary<std::divides<>>(D);
}

/// The approximations for doubles that flush use only the upper word.
double upperWord(double X) {
  return std::isnan(X) ? X : fromWord<double>(toWord(X) >> 32 << 32);
}

template <class Operation> void invert(Decoder &D, Operation Exact) {
  const Type T = D.type();
  if (!D.has("approx") || T != Type::F64 || !D.has("ftz"))
    return operate<1>(D, T, Exact);
  D.expectOperands(2);
  const Slot Result = D.temporary();
  D.emit([](double X) { return upperWord(Operation()(upperWord(X))); }, Result,
         flushed(D, T, D.source(1, T)))
      .IsDouble = true;
  D.copy(D.target(0, T), flushed(D, T, Result));
}

void reciprocal(Decoder &D) {
  invert(D, [](auto X) { return 1 / X; });
}

void reciprocalRoot(Decoder &D) {
  invert(D, [](auto X) {
    return decltype(X)(1 / std::sqrt(static_cast<long double>(X)));
  });
}

void squareRoot(Decoder &D) {
  D.has("approx");
  operate<1>(D, D.type(), [](auto X) { return std::sqrt(X); });
}

template <double (*Exact)(double)> void approximate(Decoder &D) {
  D.oneOf({"approx"});
  operate<1>(D, D.type(), [](auto X) { return decltype(X)(Exact(X)); });
}

/// Negative zero is less than positive zero, and a number wins over a NaN.
template <bool Greater, bool KeepsNaN> struct Extreme {
  template <class T> T operator()(T A, T B) const {
    if (std::isunordered(A, B))
      return KeepsNaN ? A + B : std::isnan(A) ? B : A;
    return (A == B ? std::signbit(A) : A < B) != Greater ? A : B;
  }
  template <class T> T operator()(T A, T B, T C) const {
    return (*this)((*this)(A, B), C);
  }
};

template <bool Greater> void choose(Decoder &D) {
  const auto Add = [&](auto Operation) {
    if (D.operandCount() == 4)
      operate<3>(D, D.type(), Operation);
    else
      operate<2>(D, D.type(), Operation);
  };
  if (D.has("NaN"))
    Add(Extreme<Greater, true>());
  else
    Add(Extreme<Greater, false>());
}

void changeSign(Decoder &D) {
  const Type T = D.type();
  D.expectOperands(2);
  Slot Value = D.source(1, T);
  if (elementOf(T) == T && D.has("ftz"))
    Value = flushed(D, T, Value);
  const Word Sign = signBitOf(T);
  const bool Negates = D.opcode() == "neg";
  D.emit([](Word X, Word Clear, Word Flip) { return (X & ~Clear) ^ Flip; },
         D.target(0, T), Value, D.constant(Negates ? 0 : Sign),
         D.constant(Negates ? Sign : 0));
}

void copySign(Decoder &D) {
  D.withType<Type::F32, Type::F64>(D.type(), [&]<class T>() {
    D.compute(
        [](T Sign, T Magnitude) { return std::copysign(Magnitude, Sign); });
  });
}

void classify(Decoder &D) {
  constexpr Word Normal = 1 << FP_NORMAL | 1 << FP_ZERO,
                 Subnormal = 1 << FP_SUBNORMAL, Infinite = 1 << FP_INFINITE,
                 NotANumber = 1 << FP_NAN;
  static constexpr Word Classes[] = {Normal | Subnormal, Infinite, ~NotANumber,
                                     NotANumber,         Normal,   Subnormal};
  const Slot Wanted = D.constant(Classes[D.oneOf(
      {"finite", "infinite", "number", "notanumber", "normal", "subnormal"})]);
  D.withType<Type::F32, Type::F64>(D.type(), [&]<class T>() {
    D.compute([](T X, Word Set) { return bool(Set >> std::fpclassify(X) & 1); },
              {Wanted});
  });
}

} // namespace

Opcodes realOpcodes() {
  static constexpr Opcodes::value_type All[] = {
      {"add", binary<std::plus<>>},
      {"sub", binary<std::minus<>>},
      {"mul", binary<std::multiplies<>>},
      {"fma", fusedMultiplyAdd},
      {"mad", fusedMultiplyAdd},
      {"div", divide},
      {"rcp", reciprocal},
      {"rsqrt", reciprocalRoot},
      {"sqrt", squareRoot},
      {"sin", approximate<::sin>},
      {"cos", approximate<::cos>},
      {"lg2", approximate<::log2>},
      {"ex2", approximate<::exp2>},
      {"tanh", approximate<::tanh>},
      {"min", choose<false>},
      {"max", choose<true>},
      {"neg", changeSign},
      {"abs", changeSign},
      {"copysign", copySign},
      {"testp", classify}};
  return All;
}

} // namespace acc2cuda::simulator
