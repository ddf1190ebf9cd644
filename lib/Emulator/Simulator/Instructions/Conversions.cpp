// `cvt`.

#include "Instructions.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace acc2cuda::simulator {
namespace {

using enum Type;

template <class Visit> void withInteger(Decoder &D, Type T, Visit With) {
  D.withType<S32, U32, S64, U64, S16, U16, S8, U8>(T, With);
}

std::optional<unsigned> takeRounding(Decoder &D) {
  return D.anyOf({"rn", "rz", "rm", "rp"});
}
std::optional<unsigned> takeRoundingToWhole(Decoder &D) {
  return D.anyOf({"rni", "rzi", "rmi", "rpi"});
}

void integerToInteger(Decoder &D, Type Result, Type Given, Slot To, Slot From) {
  const bool Saturates = D.has("sat");
  withInteger(D, Result, [&]<class R>() {
    withInteger(D, Given, [&]<class T>() {
      using Limits = std::numeric_limits<R>;
      if (Saturates)
        D.emit(
            [](T X) {
              return R(std::clamp<__int128>(X, Limits::min(), Limits::max()));
            },
            To, From);
      else
        D.emit([](T X) { return R(X); }, To, From);
    });
  });
}

/// A long double holds every integer and every other real, so it rounds once.
template <class R, class T> R toReal(T X) {
  if constexpr (std::is_class_v<R> || std::is_same_v<T, uint64_t>) {
    // The host compiler's own way from 64 bits holds only when rounding to
    // nearest.
    const volatile long double Exact = Computed<T>(X);
    return R(Exact);
  } else {
    return asResult<R>(R(Computed<T>(X)));
  }
}

/// Out of range it saturates. A NaN gives zero, unless a type has 64 bits.
template <class R, class T> R toInteger(T Given) {
  using Limits = std::numeric_limits<R>;
  const auto X = double(Computed<T>(Given));
  if (std::isnan(X))
    return sizeof(R) == 8 || sizeof(T) == 8 ? R(Word(1) << (8 * sizeof(R) - 1))
                                            : 0;
  return X <= double(Limits::min())   ? Limits::min()
         : X >= double(Limits::max()) ? Limits::max()
                                      : R(X);
}

Slot roundedToWhole(Decoder &D, Type Given, Slot Value, unsigned Direction) {
  const Slot Result = D.temporary();
  withReal(D, Given, [&]<class T>() {
    roundStep(
        D.emit([](T X) { return asResult<T>(std::nearbyint(Computed<T>(X))); },
               Result, Value),
        Direction);
  });
  return Result;
}

void realToInteger(Decoder &D, Type Result, Type Given, Slot To, Slot From) {
  constexpr unsigned TowardsZero = 1;
  const std::optional<unsigned> Direction = takeRoundingToWhole(D);
  if (!Direction)
    D.failUnknown();
  D.has("sat");
  if (D.has("ftz") && Given == F32)
    From = flushed(D, F32, From);
  if (Direction != TowardsZero)
    From = roundedToWhole(D, Given, From, *Direction);
  withInteger(D, Result, [&]<class R>() {
    withReal(D, Given, [&]<class T>() {
      D.emit([](T X) { return toInteger<R>(X); }, To, From);
    });
  });
}

void addToReal(Decoder &D, Type Result, Type Given, Slot To, Slot From,
               unsigned Direction) {
  withReal(D, Result, [&]<class R>() {
    D.withType<S32, U32, S64, U64, S16, U16, S8, U8, F32, F64, F16, BF16>(
        Given, [&]<class T>() {
          roundStep(D.emit([](T X) { return toReal<R>(X); }, To, From),
                    Direction);
        });
  });
}

void anyToReal(Decoder &D, Type Result, Type Given, Slot To, Slot From) {
  const bool Flushes = D.has("ftz");
  if (Flushes && Given == F32)
    From = flushed(D, F32, From);
  if (const auto Direction =
          Result == Given ? takeRoundingToWhole(D) : std::nullopt)
    From = roundedToWhole(D, Given, From, *Direction);
  addToReal(D, Result, Given, To, From, takeRounding(D).value_or(0));
  if (Flushes && Result == F32)
    D.copy(To, flushed(D, F32, To));
  if (D.has("sat"))
    D.copy(To, saturated(D, Result, To));
}

void convertToPair(Decoder &D, Type Result, Type Given) {
  D.expectOperands(3);
  const unsigned Direction = takeRounding(D).value_or(0);
  const Slot Upper = D.temporary(), Lower = D.temporary();
  addToReal(D, elementOf(Result), Given, Upper, D.source(1, Given), Direction);
  addToReal(D, elementOf(Result), Given, Lower, D.source(2, Given), Direction);
  joinHalves(D, Result, D.target(0, Result), Lower, Upper);
}

void convert(Decoder &D) {
  const Type Result = D.type(), Given = D.type();
  if (elementOf(Result) != Result)
    return convertToPair(D, Result, Given);
  D.expectOperands(2);
  const auto Add = ptx::isReal(Result)  ? anyToReal
                   : ptx::isReal(Given) ? realToInteger
                                        : integerToInteger;
  Add(D, Result, Given, D.target(0, Result), D.source(1, Given));
  D.F.Steps.back().IsDouble = Result == F64 || Given == F64;
}

} // namespace

Opcodes conversionOpcodes() {
  static constexpr Opcodes::value_type All[] = {{"cvt", convert}};
  return All;
}

} // namespace acc2cuda::simulator
