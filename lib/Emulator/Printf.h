// The device's printf, whose arguments come packed in one buffer.

#ifndef ACC2CUDA_LIB_EMULATOR_PRINTF_H
#define ACC2CUDA_LIB_EMULATOR_PRINTF_H

#include <cstdint>
#include <functional>
#include <string>

namespace acc2cuda::emulator {

/// Checks a read of device memory and returns where its bytes really are.
using DeviceReader =
    std::function<const void *(std::uintptr_t Address, std::uint64_t Bytes)>;

struct Formatted {
  std::string Text;
  /// What printf returns on a GPU.
  int ArgumentCount = 0;
  /// Not empty if the format has what CUDA does not document.
  std::string Mistake;
};

Formatted format(const DeviceReader &Read, std::uintptr_t Format,
                 std::uintptr_t Arguments);
std::string readString(const DeviceReader &Read, std::uintptr_t Address,
                       std::size_t Limit = std::string::npos);

} // namespace acc2cuda::emulator

#endif
