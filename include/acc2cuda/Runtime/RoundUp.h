#ifndef ACC2CUDA_RUNTIME_ROUNDUP_H
#define ACC2CUDA_RUNTIME_ROUNDUP_H

#include <cstdint>

namespace acc2cuda {

constexpr std::uint64_t roundUp(std::uint64_t Value, std::uint64_t PowerOfTwo) {
  return (Value + PowerOfTwo - 1) & -PowerOfTwo;
}

} // namespace acc2cuda

#endif
