// ACC2CUDA_PROFILE: the counts of all launches, written when the driver ends.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_PROFILE_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_PROFILE_H

#include "Counts.h"

#include <map>
#include <vector>

namespace acc2cuda::simulator {

struct KernelProfile {
  std::string Name;
  /// With Start, it tells kernels of one name apart.
  std::string Symbol;
  SourceLine Start;
  std::uint64_t Launches = 0, Threads = 0;
  /// Registers are 0 where the image has no machine code.
  std::uint64_t Registers = 0, SharedBytes = 0, LocalBytes = 0;
  std::map<SourceLine, Counts> Lines;

  [[nodiscard]] Counts total() const {
    Counts Sum;
    for (const auto &[Where, Counted] : Lines)
      Sum += Counted;
    return Sum;
  }
};

/// Reads the setting, and ends the program if its file cannot be written.
void startProfile();
bool isProfiling();
void addToProfile(KernelProfile Launch);
void finishProfile();

/// The kernels side by side, and what stands out in each.
std::string profileTable(const std::vector<KernelProfile> &Kernels);

} // namespace acc2cuda::simulator

#endif
