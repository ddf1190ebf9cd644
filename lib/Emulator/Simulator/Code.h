// PTX decoded for running. An instruction becomes one step, or a few.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_CODE_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_CODE_H

#include "Lanes.h"
#include "Ptx/Syntax.h"

#include <set>

namespace acc2cuda::simulator {

using ptx::Space;
using ptx::Type;

class Warp;
struct Function;
struct Piece;
struct Step;

/// A row among the registers of the running function, or among the constants.
struct Slot {
  std::uint32_t Index : 31 = 0;
  std::uint32_t IsConstant : 1 = 0;
};
/// Holds where a function's frame starts in each thread's local memory.
constexpr Slot FrameBase{0};

using Handler = void (*)(Warp &W, const Step &S, Mask Lanes);

/// Where lanes go after a step. Only Next has a handler.
enum class Flow : std::uint8_t {
  Next,
  Jump,
  /// Through Function::Tables[Target], by the first slot.
  JumpTable,
  /// Function::Calls[Target]. With no callee, the first slot points to one.
  Call,
  Return,
  Exit,
  /// Waits for other lanes of the warp. Option is a Meeting, and the slots are
  /// the members, a value, and for a shuffle its lane and segment.
  Meet,
  /// Option is a BarrierUse, and the slots are the barrier's number, its count
  /// of threads or zero, and a predicate.
  Barrier,
};

enum class BarrierUse : std::uint32_t { Sync, Arrive, Count, All, Any };

/// The memory of a load, a store or an atomic.
struct Access {
  Space In = Space::Generic;
  /// False for the arguments of calls, which a GPU passes in registers.
  bool IsTraffic = true;
  /// The value may come from another thread that this one is waiting for.
  bool Polls = false;
  /// An atomic on a byte or two is a load and a compare-and-swap of their word,
  /// which may reach past the end of their object and changes nothing there.
  bool MayOverhang = false;
  std::uint32_t Bytes = 0;
  Slot Base;
  Word Offset = 0;
  /// The bits that the base register has.
  Word AddressMask = ~Word();

  /// The object that the last access was in, while Run::Epoch is the same: an
  /// address less than Span after Start is legal, and is really Shift further.
  mutable Word Epoch = 0, Start = 0, Span = 0, Shift = 0;
};

struct Step {
  Handler Run = nullptr;
  Flow Does = Flow::Next;
  /// The first step of an instruction.
  bool IsCounted = false;
  bool IsDouble = false;
  bool IsGuarded = false;
  bool GuardIsNegated = false;
  /// All threads of the block have to come to this very barrier.
  bool IsAligned = false;
  Slot Guard;
  /// Results come first.
  std::array<Slot, 8> Slots{};
  std::uint32_t Target = 0;
  /// These two mean what the handler takes them to.
  std::uint32_t Option = 0;
  Handler Inner = nullptr;
  /// An index of Program::Places; 0 if the PTX gives no line.
  std::uint32_t Place = 0;
  std::uint32_t PtxLine = 0;
  Access Memory;
};

/// Some bytes of a frame.
struct FramePart {
  std::uint64_t Offset, Bytes;
};

struct Call {
  /// Null for a call through a pointer.
  Function *Callee;
  std::vector<FramePart> Arguments, Results;
};

/// What the driver provides in place of a body, for one lane.
using SystemCall = Word (*)(Warp &W, unsigned Lane,
                            const std::array<Word, 5> &Arguments);

struct Function {
  const ptx::Function *Syntax;
  const Piece *From;
  Word Address = 0;
  bool IsAddressTaken = false;
  bool IsDecoded = false;
  SystemCall System = nullptr;

  std::vector<Step> Steps;
  std::vector<std::vector<std::uint32_t>> Tables;
  std::vector<Call> Calls;
  /// In its frame; for a kernel, among its arguments.
  std::vector<FramePart> Parameters, Results;
  std::uint32_t SlotCount = 0;
  /// The frame holds `.param` variables, then LocalBytes of `.local` ones.
  std::uint64_t FrameBytes = 0, LocalBytes = 0, FrameAlignment = 16;
  /// Indices of Program::SharedVariables.
  std::set<unsigned> SharedVariables;
};

/// Orders the steps of \p F so that lanes which part meet again.
void layOutForConvergence(Function &F);

} // namespace acc2cuda::simulator

#endif
