// One launch of a kernel on the simulator.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_RUN_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_RUN_H

#include "DeviceHeap.h"
#include "Module.h"
#include "Profile.h"
#include "Program.h"

namespace acc2cuda::simulator {

using emulator::Dim3;
using emulator::Result;

/// Where a shared variable is in the memory of a block.
struct SharedPlace {
  unsigned Variable;
  Word Offset;
};

class Kernel final : public emulator::Runnable {
public:
  /// Decodes it, and throws ptx::Error if it cannot.
  Kernel(Program &In, Function &Code);
  [[nodiscard]] Result run(const emulator::Launch &What) const override;

  Program &In;
  const Function &Code;
  Compilation From;
  std::vector<SharedPlace> Shared;
  Word DynamicSharedOffset = 0;
};

/// A thread at a step.
struct Position {
  unsigned Place, PtxLine;
  Dim3 Block;
  unsigned Thread;
};

/// Thrown to end a launch.
struct Fault {
  Position At;
  std::string Message;
  Result Error;
};

class Run {
public:
  Run(const Kernel &Entry, const emulator::Launch &What);

  /// Throws Fault.
  void runBlocks();
  /// Adds the counts to the profile.
  void record() const;

  Counts &countsAt(unsigned Place) {
    if (Place != LastPlace)
      LastCounts = &(*Lines)[LastPlace = Place];
    return *LastCounts;
  }
  /// Steps remember the object that they last accessed, until this is called.
  void forgetObjects() { Epoch = ++LastEpoch; }
  /// `file.c:12`.
  [[nodiscard]] std::string describe(const Position &At) const;

  const Kernel &Entry;
  Program &Code;
  const emulator::Launch &What;
  const unsigned BlockThreads;
  emulator::DeviceHeap Heap;
  /// By Step::Place. Null unless a profile is wanted.
  std::unique_ptr<std::unordered_map<unsigned, Counts>> Lines;
  Word Epoch = 0;
  /// What the clock registers give; it only ever grows.
  static inline Word Ticks = 0;

private:
  static inline Word LastEpoch = 0;
  unsigned LastPlace = ~0U;
  Counts *LastCounts = nullptr;
};

} // namespace acc2cuda::simulator

#endif
