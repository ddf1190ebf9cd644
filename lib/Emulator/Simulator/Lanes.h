// A register of a warp is a row of 32 words of 64 bits, whatever its type. A
// value is extended to 64 bits when it is written and cut when it is read.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_LANES_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_LANES_H

#include "acc2cuda/Runtime/GpuLimits.h"

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

namespace acc2cuda::simulator {

using Mask = std::uint32_t;
constexpr Mask AllLanes = ~Mask();
constexpr unsigned WarpSize = gpu::WarpSize;

using Word = std::uint64_t;
template <class T> using PerLane = std::array<T, WarpSize>;
using Row = PerLane<Word>;

inline Mask laneBit(unsigned Lane) { return Mask(1) << Lane; }
inline unsigned firstLane(Mask Lanes) { return std::countr_zero(Lanes); }

template <class Visit>
[[gnu::always_inline]] inline void forLanes(Mask Lanes, Visit Each) {
  if (Lanes == AllLanes) {
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      Each(Lane);
    return;
  }
  for (; Lanes; Lanes &= Lanes - 1)
    Each(firstLane(Lanes));
}

template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) == 2, std::uint16_t,
    std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

template <class T> T fromWord(Word Bits) {
  if constexpr (std::is_same_v<T, bool>)
    return Bits & 1;
  else if constexpr (std::is_integral_v<T>)
    return T(Bits);
  else
    return std::bit_cast<T>(BitsOf<T>(Bits));
}

template <class T> Word toWord(T Value) {
  if constexpr (std::is_integral_v<T>)
    return Word(Value);
  else
    return std::bit_cast<BitsOf<T>>(Value);
}

} // namespace acc2cuda::simulator

#endif
