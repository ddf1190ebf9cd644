// What ptxas gave each kernel, as the machine code's `.nv.info` section says.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_CUBIN_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_CUBIN_H

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace acc2cuda::simulator {

struct KernelResources {
  unsigned Registers = 0;
  /// For each thread, with all that the kernel calls but recursion.
  std::uint64_t StackBytes = 0;
};
using CubinResources = std::map<std::string, KernelResources, std::less<>>;

/// Nothing if \p Cubin is damaged.
std::optional<CubinResources> readResources(std::string_view Cubin);

} // namespace acc2cuda::simulator

#endif
