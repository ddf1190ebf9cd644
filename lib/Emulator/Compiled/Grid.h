// Runs the threads of one launch, one at a time, on the calling thread.
//
// A thread runs until it ends or has to wait. Only then does the next one need
// a fiber of its own, so a kernel without barriers never switches stacks.

#ifndef ACC2CUDA_LIB_EMULATOR_COMPILED_GRID_H
#define ACC2CUDA_LIB_EMULATOR_COMPILED_GRID_H

#include "DeviceHeap.h"
#include "Fiber.h"
#include "Module.h"
#include "RaceCheck.h"

namespace acc2cuda::emulator {

struct CompiledLaunch : Launch {
  const Program *Code;
  const Kernel *Entry;
};

class Grid {
public:
  /// Prints the first fault, if there is one.
  static Result run(const CompiledLaunch &What);
  /// The launch that is running. The driver's lock lets only one run.
  static Grid &current() { return *Current; }

  const CompiledLaunch &What;
  RaceCheck Races;
  DeviceHeap Heap;
  /// The sites that remember a region, until it may be freed.
  std::vector<Site *> CachedSites;
  void forgetRegions();

  // For the hooks, which run as part of a thread.

  std::uint32_t blockBarrier(const Site &At, bool Predicate);
  std::uint32_t warpOperation(const Site &At, WarpOperation Operation,
                              std::uint32_t Mask, std::uint32_t Value,
                              std::uint32_t Lane, std::uint32_t Segment);
  void growStack(const Site &At, std::int64_t Bytes);
  [[nodiscard]] unsigned rank() const { return Running; }
  /// Of the running thread, among all in the order of their blocks' start.
  [[nodiscard]] std::uint64_t threadNumber() const {
    return (BlockCount - BlocksLeft - 1) * Threads.size() + Running;
  }
  [[nodiscard]] Dim3 indexOf(unsigned Rank) const {
    return Threads[Rank].Index;
  }
  [[nodiscard]] bool isLocal(std::uintptr_t Address) const {
    return Active->holds(Address);
  }
  [[nodiscard]] static bool isOnSomeStack(std::uintptr_t Address);
  /// Reports a fault of the running thread and abandons the launch.
  [[noreturn]] void fail(const Site &At, const std::string &Message,
                         Result Error = Result::IllegalAddress);

private:
  struct Thread {
    Dim3 Index;
    /// Null unless it has started and not ended.
    Fiber *Stack = nullptr;
    std::int64_t RecursionBytes = 0;
    /// Where it waits, and for a warp operation what for.
    const Site *WaitsAt = nullptr;
    WarpOperation Operation{};
    std::uint32_t Mask = 0, Value = 0, SourceLane = 0, Result = 0;
  };
  struct Warp {
    std::uint32_t Alive = 0, Waiting = 0;
    bool Backwards = false;
  };

  explicit Grid(const CompiledLaunch &What);
  [[noreturn]] static void fiberBody();
  static Fiber &idleFiber();
  void runThread();
  bool startBlock();
  void makeAllReady();
  void select(unsigned Rank);
  unsigned takeReady();
  void switchTo(Fiber &Next);
  void wait();
  void releaseLanes(unsigned Index, const Thread &Waiter);
  [[noreturn]] void failDivergence(unsigned Waiter, const std::string &Others);

  static inline Grid *Current = nullptr;

  Fiber Caller;
  Fiber *Active = &Caller;
  Result Outcome = Result::Success;

  std::uint64_t BlockCount, BlockStep, NextBlock, BlocksLeft;
  std::vector<Thread> Threads;
  std::vector<Warp> Warps;
  /// All threads, in the order in which they run. It turns round each time.
  std::vector<std::uint16_t> Order;
  bool Backwards = false;
  /// The next to run is last.
  std::vector<std::uint16_t> Ready;
  unsigned Running = 0;

  unsigned Ended = 0, AtBarrier = 0, FirstAtBarrier = 0;
  unsigned Votes = 0, FinalVotes = 0;
};

} // namespace acc2cuda::emulator

#endif
