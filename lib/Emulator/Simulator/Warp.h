// Up to 32 threads that run in step. Lanes that part go on as separate paths,
// and Layout.cpp says how they meet again. As on GPUs since Volta, a path that
// waits, or polls memory, lets the others run.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_WARP_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_WARP_H

#include "Addresses.h"
#include "Meeting.h"
#include "Run.h"

#include <deque>

namespace acc2cuda::simulator {

class Block;

/// One call of a function, by some lanes.
struct Frame {
  const Function *Code;
  Frame *Caller;
  const Step *CalledAt;
  unsigned Depth;
  /// For code that has no line of its own: that of the call.
  unsigned Place;
  /// The lanes that are in it, or in what it has called.
  Mask Inside;
  /// The part of the stack that is not held against the limit.
  std::int64_t UnlimitedBytes;
  Row TopBefore;
  std::vector<Row> Registers;
};

/// A thread's local memory.
struct Stack {
  std::vector<char> Bytes;
  Word Top = FirstLocalAddress;

  char *at(Word Address) { return Bytes.data() + Address; }
};

class Warp {
public:
  Warp(Run &Of, Block &In, unsigned Index);

  /// Puts its threads at the start of the kernel.
  void start();
  /// Until all its threads have ended or wait. Returns false if it stops before
  /// that, because some are polling.
  bool run();
  [[nodiscard]] bool canRun() const;
  [[nodiscard]] bool hasEnded() const { return Alive == 0; }
  /// Lets the lanes go on that wait at a barrier, which gives them \p Value.
  void release(unsigned Barrier, Word Value);
  /// Reports a thread that waits for lanes of the warp, if one does.
  void failIfMeeting();

  // For the handlers of steps.

  [[nodiscard]] Word *row(Slot S) const {
    return Banks[S.IsConstant][S.Index].data();
  }
  [[nodiscard]] unsigned rankOf(unsigned Lane) const {
    return Index * WarpSize + Lane;
  }
  /// What makes an address in that space generic.
  [[nodiscard]] Word windowOf(Space Which, unsigned Lane) const {
    return Which == Space::Local    ? localWindowOf(rankOf(Lane))
           : Which == Space::Shared ? SharedWindow
           : Which == Space::Param  ? ParamWindow
                                    : 0;
  }
  [[nodiscard]] unsigned placeOf(const Step &S) const {
    return S.Place ? S.Place : Current->Place;
  }
  Counts &countsOf(const Step &S) { return Of.countsAt(placeOf(S)); }
  /// Makes room on a thread's stack, and returns where.
  Word push(unsigned Lane, Word Bytes, Word Alignment);
  void checkStackLimit(unsigned Lane, const char *Cause);
  /// The running step.
  [[nodiscard]] Position position(unsigned Lane) const;
  [[noreturn]] void fail(unsigned Lane, const std::string &Message,
                         Result Error = Result::IllegalAddress) const;

  Run &Of;
  Block &In;
  const unsigned Index;
  /// The lanes that the block has threads for.
  const Mask Present;
  PerLane<Dim3> ThreadIndices;
  PerLane<Stack> Stacks;
  PerLane<Arrival> Arrivals;
  /// Reads that may be waiting for another thread, since memory last changed.
  unsigned Polls = 0;

private:
  enum class State : std::uint8_t { Ready, Yielded, Meeting, AtBarrier };
  struct Path {
    Frame *In;
    const Step *Next;
    Mask Lanes;
    State Is = State::Ready;
    unsigned Barrier = 0;
  };

  // Warp.cpp
  std::optional<Path> takeNext();
  bool follow(Path P);
  void count(const Step &S, Mask Lanes, Mask Enabled);
  void transfer(const Step &S, Mask Lanes);
  void select(Frame &F);
  void meet(const Step &S, Mask Lanes);
  void releaseMeetings();
  void waitAtBarrier(const Step &S, Mask Lanes);
  void jumpThroughTable(const Step &S, Mask Lanes);

  // Calls.cpp
  Frame &enter(const Function &Callee, const Step *At, Mask Lanes);
  void call(const Step &S, Mask Lanes);
  void callFunction(const Step &S, const Function &Callee, Mask Lanes);
  void callSystem(const Step &S, const Function &Callee, Mask Lanes);
  void returnFromCall(Mask Lanes);
  void end(Mask Lanes);
  void leave(Frame &F, Mask Lanes);

  /// The registers of the running function, and the constants.
  std::array<Row *, 2> Banks{};
  Frame *Current = nullptr;
  const Step *Running = nullptr;
  Mask Alive = 0;
  /// The lanes whose path is State::Meeting.
  Mask Meeting = 0;
  std::vector<Path> Paths;
  std::deque<Frame> Frames;
  std::vector<Frame *> IdleFrames;
};

} // namespace acc2cuda::simulator

#endif
