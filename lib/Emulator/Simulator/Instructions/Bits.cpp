// Logic, shifts, and the instructions that count, find and move bits.

#include "Instructions.h"

#include <algorithm>

namespace acc2cuda::simulator {
namespace {

using enum Type;

template <class T> constexpr uint32_t Width = 8 * sizeof(T);

Word lowBits(Word Count) {
  return Count >= 64 ? ~Word() : (Word(1) << Count) - 1;
}

void logic(Decoder &D) {
  D.withType<Pred, B32, B64, B16>(D.type(), [&]<class T>() {
    if (D.opcode() == "and")
      D.compute([](T A, T B) { return T(Word(A) & B); });
    else if (D.opcode() == "or")
      D.compute([](T A, T B) { return T(Word(A) | B); });
    else if (D.opcode() == "xor")
      D.compute([](T A, T B) { return T(Word(A) ^ B); });
    else if (D.opcode() == "cnot" || std::is_same_v<T, bool>)
      D.compute([](T A) { return T(!A); });
    else
      D.compute([](T A) { return T(~Word(A)); });
  });
}

void truthTable(Decoder &D) {
  D.oneOf({"b32"});
  D.compute([](uint32_t A, uint32_t B, uint32_t C, uint32_t Table) {
    uint32_t Result = 0;
    for (unsigned Line = 0; Line < 8; ++Line)
      if (Table >> Line & 1)
        Result |=
            (Line & 4 ? A : ~A) & (Line & 2 ? B : ~B) & (Line & 1 ? C : ~C);
    return Result;
  });
}

// A shift by the width or more moves all bits out.

void shiftLeft(Decoder &D) {
  D.withType<B32, B64, B16>(D.type(), [&]<class T>() {
    D.compute(
        [](T A, uint32_t By) { return By < Width<T> ? T(A << By) : T(); });
  });
}

void shiftRight(Decoder &D) {
  D.withType<B32, B64, B16, U32, U64, U16, S32, S64, S16>(
      D.type(), [&]<class T>() {
        D.compute([](T A, uint32_t By) {
          return By < Width<T> ? T(A >> By) : T(A >> (Width<T> - 1) >> 1);
        });
      });
}

/// `.clamp` limits a count of bits to 32, and `.wrap` takes its remainder.
uint32_t limited(uint32_t Count, bool Clamps) {
  return Clamps ? std::min(Count, 32U) : Count % 32;
}
Slot takeClamp(Decoder &D) { return D.constant(D.oneOf({"wrap", "clamp"})); }

void funnelShift(Decoder &D) {
  D.oneOf({"b32"});
  D.compute(
      [](uint32_t Low, uint32_t High, uint32_t By, bool Left, bool Clamps) {
        const Word Both = Word(High) << 32 | Low;
        By = limited(By, Clamps);
        return uint32_t(Left ? Both << By >> 32 : Both >> By);
      },
      {D.constant(D.oneOf({"r", "l"})), takeClamp(D)});
}

void countBits(Decoder &D) {
  D.withType<B32, B64>(D.type(), [&]<class T>() {
    if (D.opcode() == "popc")
      D.compute([](T A) { return uint32_t(std::popcount(A)); });
    else
      D.compute([](T A) { return uint32_t(std::countl_zero(A)); });
  });
}

void reverseBits(Decoder &D) {
  D.withType<B32, B64>(D.type(), [&]<class T>() {
    D.compute([](T A) {
      T Result = 0;
      for (unsigned Bit = 0; Bit < Width<T>; ++Bit)
        Result = Result << 1 | (A >> Bit & 1);
      return Result;
    });
  });
}

void findHighestBit(Decoder &D) {
  const Slot FromTop = D.constant(D.has("shiftamt"));
  D.withType<U32, U64, S32, S64>(D.type(), [&]<class T>() {
    D.compute(
        [](T A, bool AsShift) {
          const auto Bits = std::make_unsigned_t<T>(
              std::is_signed_v<T> && A >> (Width<T> - 1) ? ~A : A);
          const uint32_t Zeros = std::countl_zero(Bits);
          return !Bits ? ~0U : AsShift ? Zeros : Width<T> - 1 - Zeros;
        },
        {FromTop});
  });
}

void findNthBit(Decoder &D) {
  D.oneOf({"b32"});
  D.compute([](uint32_t Bits, uint32_t From, int32_t Nth) {
    if (Nth == 0)
      return From < 32 && Bits >> From & 1 ? From : ~0U;
    const int Direction = Nth > 0 ? 1 : -1;
    for (; From < 32; From += Direction)
      if (Bits >> From & 1 && (Nth -= Direction) == 0)
        return From;
    return ~0U;
  });
}

void extractField(Decoder &D) {
  D.withType<U32, U64, S32, S64>(D.type(), [&]<class T>() {
    D.compute([](T A, uint8_t First, uint8_t Length) {
      // Beyond its width, a value has zeros or copies of its sign.
      const Word Field =
          First < Width<T> ? Word(A >> First) : Word(A >> (Width<T> - 1) >> 1);
      const bool Negative = std::is_signed_v<T> && Length &&
                            Field >> (std::min<unsigned>(Length, 64) - 1) & 1;
      return T(Negative ? Field | ~lowBits(Length) : Field & lowBits(Length));
    });
  });
}

void insertField(Decoder &D) {
  D.withType<B32, B64>(D.type(), [&]<class T>() {
    D.compute([](T Field, T Into, uint8_t First, uint8_t Length) {
      if (First >= Width<T>)
        return Into;
      const T Bits = T(lowBits(Length) << First);
      return T((Into & ~Bits) | (Field << First & Bits));
    });
  });
}

void makeMask(Decoder &D) {
  D.oneOf({"b32"});
  D.compute(
      [](uint32_t First, uint32_t Length, bool Clamps) {
        return uint32_t(lowBits(limited(Length, Clamps))
                        << limited(First, Clamps));
      },
      {takeClamp(D)});
}

void extendField(Decoder &D) {
  D.withType<U32, S32>(D.type(), [&]<class T>() {
    D.compute(
        [](uint32_t A, uint32_t Length, bool Clamps) {
          Length = limited(Length, Clamps);
          return Length ? T(T(A << (32 - Length)) >> (32 - Length)) : T();
        },
        {takeClamp(D)});
  });
}

uint32_t permuted(uint32_t Low, uint32_t High, uint32_t Selectors) {
  uint32_t Result = 0;
  for (unsigned I = 0; I < 4; ++I, Selectors >>= 4) {
    const auto Byte = int8_t((Word(High) << 32 | Low) >> Selectors % 8 * 8);
    Result |= uint32_t(uint8_t(Selectors & 8 ? Byte >> 7 : Byte)) << 8 * I;
  }
  return Result;
}

void permuteBytes(Decoder &D) {
  D.oneOf({"b32"});
  // Each mode is four sets of selectors.
  static constexpr Word Modes[] = {
      0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
      0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  if (const auto Mode = D.anyOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}))
    D.compute([](uint32_t A, uint32_t B, uint32_t C,
                 Word Sets) { return permuted(A, B, Sets >> C % 4 * 16); },
              {D.constant(Modes[*Mode])});
  else
    D.compute(
        [](uint32_t A, uint32_t B, uint32_t C) { return permuted(A, B, C); });
}

} // namespace

Opcodes bitOpcodes() {
  static constexpr Opcodes::value_type All[] = {{"and", logic},
                                                {"or", logic},
                                                {"xor", logic},
                                                {"not", logic},
                                                {"cnot", logic},
                                                {"lop3", truthTable},
                                                {"shl", shiftLeft},
                                                {"shr", shiftRight},
                                                {"shf", funnelShift},
                                                {"popc", countBits},
                                                {"clz", countBits},
                                                {"brev", reverseBits},
                                                {"bfind", findHighestBit},
                                                {"fns", findNthBit},
                                                {"bfe", extractField},
                                                {"bfi", insertField},
                                                {"bmsk", makeMask},
                                                {"szext", extendField},
                                                {"prmt", permuteBytes}};
  return All;
}

} // namespace acc2cuda::simulator
