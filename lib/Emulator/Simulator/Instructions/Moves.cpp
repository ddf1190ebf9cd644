// `mov`, and the special registers that it reads.

#include "Instructions.h"
#include "Machine.h"
#include "Simulator/Block.h"

namespace acc2cuda::simulator {
namespace {

using ptx::Operand;

/// The type of each of the \p Count parts of a \p T.
Type partOf(Decoder &D, Type T, std::size_t Count) {
  for (const Type Part : {Type::B8, Type::B16, Type::B32, Type::B64})
    if (Count > 1 && ptx::bytesOf(Part) * Count == ptx::bytesOf(T) &&
        (T != Type::B128 || Part == Type::B64))
      return Part;
  D.fail("a vector has the wrong length");
}

void pack(Decoder &D, Type T) {
  const std::size_t Count = D.operand(1).Parts.size();
  const Type Part = partOf(D, T, Count);
  const std::vector<Slot> From = D.sources(1, Part, Count);
  const Slot Width = D.constant(8 * ptx::bytesOf(Part));
  const auto Join = [](Word Upper, Word Lower, Word Bits) {
    return Upper << Bits | (Lower & ((Word(1) << Bits) - 1));
  };
  Slot Upper = From.back();
  for (std::size_t I = Count - 2; I > 0; --I)
    Upper = D.evaluate(Join, Upper, From[I], Width);
  D.emit(Join, D.target(0, T), Upper, From[0], Width);
}

void unpack(Decoder &D, Type T) {
  const std::size_t Count = D.operand(0).Parts.size();
  const Type Part = partOf(D, T, Count);
  const Slot From = D.source(1, T);
  Word First = 0;
  for (const Slot To : D.targets(0, Part, Count)) {
    D.emit([](Word Whole, Word Bit) { return Whole >> Bit; }, To, From,
           D.constant(First));
    First += 8 * ptx::bytesOf(Part);
  }
}

void move(Decoder &D) {
  const Type T = D.type();
  D.expectOperands(2);
  const bool Unpacks = D.operand(0).Is == Operand::Vector,
             Packs = D.operand(1).Is == Operand::Vector;
  if (T == Type::B128) {
    const std::vector<Slot> To = Unpacks ? D.targets(0, Type::B64, 2)
                                         : D.targets(0, T, 1),
                            From = Packs ? D.sources(1, Type::B64, 2)
                                         : D.sources(1, T, 1);
    D.copy(To[0], From[0]);
    D.copy(To[1], From[1]);
  } else if (Packs) {
    pack(D, T);
  } else if (Unpacks) {
    unpack(D, T);
  } else {
    D.copy(D.target(0, T), D.source(1, T));
  }
}

void readActiveMask(Decoder &D) {
  D.oneOf({"b32"});
  D.expectOperands(1);
  D.add(
      [](Warp &W, const Step &S, Mask Lanes) {
        forLanes(Lanes,
                 [&](unsigned Lane) { W.row(S.Slots[0])[Lane] = Lanes; });
      },
      {D.target(0, Type::B32)});
}

template <auto Value> void fill(Warp &W, const Step &S, Mask Lanes) {
  Word *To = W.row(S.Slots[0]);
  forLanes(Lanes, [&](unsigned Lane) { To[Lane] = Value(W, Lane); });
}

#define ACC2CUDA_SPECIAL(Name, Value)                                          \
  {Name, fill<[]([[maybe_unused]] const Warp &W,                               \
                 [[maybe_unused]] unsigned Lane) -> Word { return Value; }>}
#define ACC2CUDA_AXES(Name, Value)                                             \
  ACC2CUDA_SPECIAL(Name ".x", Value.X), ACC2CUDA_SPECIAL(Name ".y", Value.Y),  \
      ACC2CUDA_SPECIAL(Name ".z", Value.Z)

constexpr std::pair<std::string_view, Handler> SpecialRegisters[] = {
    ACC2CUDA_AXES("%tid", W.ThreadIndices[Lane]),
    ACC2CUDA_AXES("%ntid", W.Of.What.Threads),
    ACC2CUDA_AXES("%ctaid", W.In.Index),
    ACC2CUDA_AXES("%nctaid", W.Of.What.Blocks),
    ACC2CUDA_SPECIAL("%laneid", Lane),
    ACC2CUDA_SPECIAL("%warpid", W.Index),
    ACC2CUDA_SPECIAL("%nwarpid",
                     emulator::Machine::ThreadsPerMultiprocessor / WarpSize),
    ACC2CUDA_SPECIAL("%smid", W.In.Number % emulator::Machine::Multiprocessors),
    ACC2CUDA_SPECIAL("%nsmid", emulator::Machine::Multiprocessors),
    ACC2CUDA_SPECIAL("%lanemask_eq", laneBit(Lane)),
    ACC2CUDA_SPECIAL("%lanemask_lt", laneBit(Lane) - 1),
    ACC2CUDA_SPECIAL("%lanemask_le", 2 * laneBit(Lane) - 1),
    ACC2CUDA_SPECIAL("%lanemask_gt", ~(2 * laneBit(Lane) - 1)),
    ACC2CUDA_SPECIAL("%lanemask_ge", ~(laneBit(Lane) - 1)),
    ACC2CUDA_SPECIAL("%dynamic_smem_size", W.Of.What.DynamicSharedBytes),
    ACC2CUDA_SPECIAL("%total_smem_size", W.Of.Entry.DynamicSharedOffset +
                                             W.Of.What.DynamicSharedBytes),
    ACC2CUDA_SPECIAL("%clock", uint32_t(Run::Ticks += 32)),
    ACC2CUDA_SPECIAL("%clock64", Run::Ticks += 32),
    ACC2CUDA_SPECIAL("%globaltimer", Run::Ticks += 32),
    ACC2CUDA_SPECIAL("WARP_SZ", WarpSize)};

#undef ACC2CUDA_AXES
#undef ACC2CUDA_SPECIAL

} // namespace

std::optional<Slot> readSpecialRegister(Decoder &D, std::string_view Name) {
  for (const auto &[Known, Read] : SpecialRegisters)
    if (Known == Name)
      return D.add(Read, {D.temporary()}).Slots[0];
  return std::nullopt;
}

Opcodes moveOpcodes() {
  static constexpr Opcodes::value_type All[] = {{"mov", move},
                                                {"activemask", readActiveMask}};
  return All;
}

} // namespace acc2cuda::simulator
