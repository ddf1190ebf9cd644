#include "Reals.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace acc2cuda::simulator {
namespace {

constexpr unsigned SignBit = 0x8000, NotANumber = 0x7fff;
template <int FractionBits> constexpr int Bias = (1 << (14 - FractionBits)) - 1;
template <int FractionBits>
constexpr unsigned Infinity = NotANumber >> FractionBits << FractionBits;

} // namespace

template <int FractionBits>
ShortReal<FractionBits>::ShortReal(long double Value) : Bits(NotANumber) {
  if (std::isnan(Value))
    return;
  constexpr int Least = 1 - Bias<FractionBits>;
  const bool Negative = std::signbit(Value);
  std::uint64_t Magnitude = Infinity<FractionBits>;
  if (std::isfinite(Value)) {
    const int Exponent = std::max(std::ilogb(Value), Least);
    // The leading one, and a carry out of the fraction, add to the exponent.
    Magnitude = (std::uint64_t(Exponent - Least) << FractionBits) +
                std::uint64_t(std::fabs(std::nearbyint(
                    std::ldexp(Value, FractionBits - Exponent))));
    const int Direction = std::fegetround();
    const bool Outwards = Direction == FE_TONEAREST ||
                          Direction == (Negative ? FE_DOWNWARD : FE_UPWARD);
    Magnitude =
        std::min<std::uint64_t>(Magnitude, Infinity<FractionBits> - !Outwards);
  }
  Bits = (Negative ? SignBit : 0) | Magnitude;
}

template <int FractionBits> ShortReal<FractionBits>::operator double() const {
  const unsigned Magnitude = Bits & ~SignBit;
  const int Exponent = std::max(int(Magnitude >> FractionBits), 1);
  const double Value =
      Magnitude > Infinity<FractionBits> ? NAN
      : Magnitude == Infinity<FractionBits>
          ? INFINITY
          : std::ldexp(Magnitude - ((Exponent - 1) << FractionBits),
                       Exponent - Bias<FractionBits> - FractionBits);
  return Bits & SignBit ? -Value : Value;
}

template struct ShortReal<10>;
template struct ShortReal<7>;

} // namespace acc2cuda::simulator
