// Arithmetic on integers. It wraps, and no division traps.

#include "Instructions.h"

#include <algorithm>
#include <limits>

namespace acc2cuda::simulator {
namespace {

using enum Type;

template <class Visit> void withInteger(Decoder &D, Visit With) {
  D.withType<S32, U32, S64, U64, S16, U16>(D.type(), With);
}

/// Holds a product of two.
template <class T>
using Wide = std::conditional_t<
    sizeof(T) == 8,
    std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>,
    std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;

template <class T> T highProduct(T A, T B) {
  return T(Wide<T>(A) * B >> 8 * sizeof(T));
}

int32_t clamped(int64_t Value) {
  return int32_t(std::clamp<int64_t>(Value, INT32_MIN, INT32_MAX));
}

/// `add.cc`, `subc` and their kin. As on the hardware, a subtraction adds the
/// complement and leaves a carry if it did not borrow; nvcc's code relies on
/// it.
void addWithCarry(Decoder &D, Type T, Slot A, Slot B, bool Subtracts,
                  bool TakesCarry, bool GivesCarry) {
  const Slot In = TakesCarry ? D.carry() : D.constant(Subtracts);
  if (Subtracts)
    B = D.evaluate([](Word X) { return ~X; }, B);
  D.withType<S32, U32, S64, U64>(T, [&]<class Given>() {
    using U = std::make_unsigned_t<Given>;
    const Slot Out = D.evaluate(
        [](U X, U Y, bool C) {
          return bool((Wide<U>(X) + Y + C) >> 8 * sizeof(U));
        },
        A, B, In);
    D.emit([](U X, U Y, bool C) { return U(X + Y + C); }, D.target(0, T), A, B,
           In);
    if (GivesCarry)
      D.copy(D.carry(), Out);
  });
}

void addOrSubtract(Decoder &D) {
  const bool Subtracts = D.opcode().starts_with("sub");
  const bool TakesCarry = D.opcode().ends_with('c'), GivesCarry = D.has("cc");
  if (TakesCarry || GivesCarry) {
    D.expectOperands(3);
    const Type T = D.type();
    const Slot A = D.source(1, T), B = D.source(2, T);
    return addWithCarry(D, T, A, B, Subtracts, TakesCarry, GivesCarry);
  }
  if (D.has("sat")) {
    D.oneOf({"s32"});
    D.compute([](int32_t A, int32_t B,
                 int64_t Sign) { return clamped(A + Sign * B); },
              {D.constant(Subtracts ? -1 : 1)});
    return;
  }
  withInteger(D, [&]<class Given>() {
    using U = std::make_unsigned_t<Given>;
    if (Subtracts)
      D.compute([](U A, U B) { return U(A - B); });
    else
      D.compute([](U A, U B) { return U(A + B); });
  });
}

enum Part { Low, High, Whole };

/// `mul`, and `mad` if \p Adds.
template <class T> void multiplyAs(Decoder &D, Part Which, bool Adds) {
  using U = std::make_unsigned_t<T>;
  const auto Emit = [&](auto Operation) {
    Adds ? D.compute(Operation) : D.compute(Operation, {D.constant(0)});
  };
  if (Which == Low)
    Emit([](U A, U B, U C) { return U(Word(A) * B + C); });
  else if (Which == High)
    Emit([](T A, T B, U C) { return U(U(highProduct(A, B)) + C); });
  else if constexpr (sizeof(T) == 4)
    Emit([](T A, T B, Word C) { return Word(Wide<T>(A) * B) + C; });
  else if constexpr (sizeof(T) == 2)
    Emit([](T A, T B, uint32_t C) { return uint32_t(Wide<T>(A) * B + C); });
  else
    D.failUnknown();
}

void multiply(Decoder &D) {
  const auto Which = Part(D.oneOf({"lo", "hi", "wide"}));
  const bool Adds = D.opcode() != "mul";
  const bool TakesCarry = D.opcode() == "madc",
             GivesCarry = Adds && D.has("cc");
  if (!TakesCarry && !GivesCarry)
    return withInteger(D, [&]<class T>() { multiplyAs<T>(D, Which, Adds); });
  if (Which == Whole)
    D.failUnknown();
  D.expectOperands(4);
  const Type Given = D.type();
  D.withType<S32, U32, S64, U64>(Given, [&]<class T>() {
    const Slot A = D.source(1, Given), B = D.source(2, Given);
    const Slot Product = D.evaluate(
        [](T X, T Y, bool IsHigh) {
          return IsHigh ? highProduct(X, Y) : T(Word(X) * Word(Y));
        },
        A, B, D.constant(Which == High));
    addWithCarry(D, Given, Product, D.source(3, Given), /*Subtracts=*/false,
                 TakesCarry, GivesCarry);
  });
}

void multiply24(Decoder &D) {
  const Slot Shift = D.constant(16 * D.oneOf({"lo", "hi"}));
  D.withType<S32, U32>(D.type(), [&]<class T>() {
    const auto Operation = [](uint32_t A, uint32_t B, uint32_t C, Word Down) {
      return uint32_t((Wide<T>(T(A << 8) >> 8) * (T(B << 8) >> 8) >> Down) + C);
    };
    if (D.opcode() == "mad24")
      D.compute(Operation, {Shift});
    else
      D.compute(Operation, {D.constant(0), Shift});
  });
}

void divide(Decoder &D) {
  withInteger(D, [&]<class T>() {
    if (D.opcode() == "div")
      D.compute([](T A, T B) {
        return B == 0                              ? T(-1)
               : std::is_signed_v<T> && B == T(-1) ? T(-Word(A))
                                                   : T(A / B);
      });
    else
      D.compute([](T A, T B) {
        return B == 0                              ? T(-1)
               : std::is_signed_v<T> && B == T(-1) ? T(0)
                                                   : T(A % B);
      });
  });
}

void changeSign(Decoder &D) {
  D.withType<S32, S64, S16>(D.type(), [&]<class T>() {
    if (D.opcode() == "neg")
      D.compute([](T A) { return T(-Word(A)); });
    else
      D.compute([](T A) { return A < 0 ? T(-Word(A)) : A; });
  });
}

void choose(Decoder &D) {
  const bool NotBelowZero = D.has("relu");
  withInteger(D, [&]<class T>() {
    const Slot Least =
        D.constant(NotBelowZero ? 0 : std::numeric_limits<T>::min());
    if (D.opcode() == "min")
      D.compute([](T A, T B, T C) { return std::max(std::min(A, B), C); },
                {Least});
    else
      D.compute([](T A, T B, T C) { return std::max({A, B, C}); }, {Least});
  });
}

void sumOfDifference(Decoder &D) {
  withInteger(D, [&]<class T>() {
    D.compute([](T A, T B, T C) {
      return T(Word(C) + Word(std::max(A, B)) - Word(std::min(A, B)));
    });
  });
}

int32_t field(uint32_t Bits, unsigned Index, unsigned Width, bool Signed) {
  Bits <<= 32 - (Index + 1) * Width;
  return Signed ? int32_t(Bits) >> (32 - Width) : int32_t(Bits >> (32 - Width));
}

/// `dp4a` and `dp2a`: B has bytes, and A bytes or halves.
void dotProduct(Decoder &D) {
  const unsigned Count = D.opcode() == "dp4a" ? 4 : 2;
  const unsigned First = Count == 2 ? 2 * D.oneOf({"lo", "hi"}) : 0;
  const Type OfA = D.type(), OfB = D.type();
  for (const Type T : {OfA, OfB})
    if (T != S32 && T != U32)
      D.failUnknown();
  D.compute(
      [](uint32_t A, uint32_t B, uint32_t Sum, Word Terms, Word FirstOfB,
         bool ASigned, bool BSigned) {
        for (unsigned I = 0; I < Terms; ++I)
          Sum += field(A, I, 32 / Terms, ASigned) *
                 field(B, FirstOfB + I, 8, BSigned);
        return Sum;
      },
      {D.constant(Count), D.constant(First), D.constant(OfA == S32),
       D.constant(OfB == S32)});
}

} // namespace

Opcodes integerOpcodes() {
  static constexpr Opcodes::value_type All[] = {
      {"add", addOrSubtract},   {"sub", addOrSubtract}, {"addc", addOrSubtract},
      {"subc", addOrSubtract},  {"mul", multiply},      {"mad", multiply},
      {"madc", multiply},       {"mul24", multiply24},  {"mad24", multiply24},
      {"div", divide},          {"rem", divide},        {"neg", changeSign},
      {"abs", changeSign},      {"min", choose},        {"max", choose},
      {"sad", sumOfDifference}, {"dp4a", dotProduct},   {"dp2a", dotProduct}};
  return All;
}

} // namespace acc2cuda::simulator
