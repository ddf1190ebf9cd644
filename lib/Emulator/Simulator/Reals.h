// A GPU's floating-point numbers, where they differ from the host's.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_REALS_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_REALS_H

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace acc2cuda::simulator {

/// A number of 16 bits. It is computed with as a double.
template <int FractionBits> struct ShortReal {
  /// Rounds in the current direction.
  explicit ShortReal(long double Value);
  explicit operator double() const;

  std::uint16_t Bits;
};
using Half = ShortReal<10>;
using BrainFloat = ShortReal<7>;

template <class T>
using Computed = std::conditional_t<std::is_class_v<T>, double, T>;

/// Arithmetic on floats gives one NaN only.
template <class T> T asResult(Computed<T> Value) {
  if constexpr (std::is_same_v<T, float>)
    return std::isnan(Value) ? std::bit_cast<float>(0x7fffffff) : Value;
  else
    return T(Value);
}

} // namespace acc2cuda::simulator

#endif
