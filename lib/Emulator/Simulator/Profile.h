// ACC2CUDA_PROFILE: the counts of all launches, written when the driver ends.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_PROFILE_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_PROFILE_H

#include "Counts.h"

#include <map>
#include <vector>

namespace acc2cuda::simulator {

/// The file that the compiler was given for a kernel, and the hash of its CUDA.
struct Compilation {
  std::string Source, Fingerprint;
};

struct KernelProfile {
  std::string Name;
  /// With Start and From, it tells kernels of one name apart.
  std::string Symbol;
  SourceLine Start;
  /// Empty for nvcc's objects, and for older ones.
  Compilation From;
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
/// \p List is an image's part of the kind `Sources`.
void addSourcesToProfile(std::string_view List);
/// By symbol, from an image's part of the kind `Fingerprints`.
std::map<std::string, Compilation> readFingerprints(std::string_view List);
void finishProfile();

struct Finding {
  SourceLine Where;
  std::string Text;
};
std::vector<Finding> findingsIn(const KernelProfile &K);

/// `1,024`, and a quotient with one decimal.
std::string grouped(std::uint64_t Number);
std::string ratio(std::uint64_t Part, std::uint64_t Whole);

/// The kernels side by side, and what stands out in each.
std::string profileTable(const std::vector<KernelProfile> &Kernels);

} // namespace acc2cuda::simulator

#endif
