// Turns instructions into steps. The files in Instructions say what each opcode
// means, by asking a Decoder for its modifiers and operands:
//
//     D.compute([](uint32_t A, uint32_t B) -> uint32_t { return A & B; });
//
// A modifier that nothing has asked for makes the instruction unknown.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_DECODER_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_DECODER_H

#include "Reals.h"
#include "Scopes.h"
#include "Warp.h"

#include <span>

namespace acc2cuda::simulator {

/// Throws ptx::Error, and then leaves \p F as it was.
void decode(Program &Whole, Function &F);

/// The C++ type of each Type that is computed with, and the reverse.
template <Type T> struct HostType;
template <class T> constexpr Type PtxType = Type::B128;
#define ACC2CUDA_HOST_TYPE(Name, Host)                                         \
  template <> struct HostType<Type::Name> {                                    \
    using Is = Host;                                                           \
  };
#define ACC2CUDA_SAME_TYPE(Name, Host)                                         \
  ACC2CUDA_HOST_TYPE(Name, Host)                                               \
  template <> inline constexpr Type PtxType<Host> = Type::Name;
ACC2CUDA_SAME_TYPE(Pred, bool)
ACC2CUDA_SAME_TYPE(B8, std::uint8_t)
ACC2CUDA_SAME_TYPE(B16, std::uint16_t)
ACC2CUDA_SAME_TYPE(B32, std::uint32_t)
ACC2CUDA_SAME_TYPE(B64, std::uint64_t)
ACC2CUDA_HOST_TYPE(U8, std::uint8_t)
ACC2CUDA_HOST_TYPE(U16, std::uint16_t)
ACC2CUDA_HOST_TYPE(U32, std::uint32_t)
ACC2CUDA_HOST_TYPE(U64, std::uint64_t)
ACC2CUDA_SAME_TYPE(S8, std::int8_t)
ACC2CUDA_SAME_TYPE(S16, std::int16_t)
ACC2CUDA_SAME_TYPE(S32, std::int32_t)
ACC2CUDA_SAME_TYPE(S64, std::int64_t)
ACC2CUDA_SAME_TYPE(F16, Half)
ACC2CUDA_SAME_TYPE(BF16, BrainFloat)
ACC2CUDA_SAME_TYPE(F32, float)
ACC2CUDA_SAME_TYPE(F64, double)
#undef ACC2CUDA_SAME_TYPE
#undef ACC2CUDA_HOST_TYPE

/// A lambda with no captures, applied to each lane.
template <class Operation, class = decltype(&Operation::operator())>
struct LaneByLane;
template <class Operation, class R, class... Operands>
struct LaneByLane<Operation, R (Operation::*)(Operands...) const> {
  static constexpr std::array Types{PtxType<R>, PtxType<Operands>...};

  static void run(Warp &W, const Step &S, Mask Lanes) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      Word *To = W.row(S.Slots[0]);
      const std::array<const Word *, sizeof...(I)> From{
          W.row(S.Slots[I + 1])...};
      forLanes(Lanes, [&](unsigned Lane) {
        To[Lane] = toWord(Operation()(fromWord<Operands>(From[I][Lane])...));
      });
    }(std::index_sequence_for<Operands...>());
  }
};

class Decoder {
public:
  Decoder(Program &Whole, Function &F) : F(F), Names(Whole, F), Whole(Whole) {}
  void decodeBody();

  // Modifiers. Each is taken when it is found.

  [[nodiscard]] std::string_view opcode() const { return Opcode; }
  bool has(std::string_view Modifier);
  /// The index of the first of these that it has.
  std::optional<unsigned>
  anyOf(std::initializer_list<std::string_view> Choices);
  unsigned oneOf(std::initializer_list<std::string_view> Choices);
  /// The next type.
  Type type();
  /// Generic if none is given.
  Space space();
  /// 1, or from `.v2` and its kin.
  unsigned vectorLength();
  /// Calls `With.operator()<T>()` for the C++ type of \p Given.
  template <Type... Allowed, class Visit>
  void withType(Type Given, Visit With) {
    if (!((Given == Allowed &&
           (With.template operator()<typename HostType<Allowed>::Is>(),
            true)) ||
          ...))
      failUnknown();
  }

  // Operands

  [[nodiscard]] std::size_t operandCount() const {
    return Now->Operands.size();
  }
  void expectOperands(std::size_t Count) const;
  [[nodiscard]] const ptx::Operand &operand(std::size_t Index) const;
  Slot source(const ptx::Operand &O, Type T);
  Slot target(const ptx::Operand &O, Type T);
  Slot source(std::size_t Index, Type T) { return source(operand(Index), T); }
  Slot target(std::size_t Index, Type T) { return target(operand(Index), T); }
  /// The \p Count parts of a vector, or a lone operand. A b128 is two slots.
  std::vector<Slot> sources(std::size_t Index, Type T, unsigned Count);
  std::vector<Slot> targets(std::size_t Index, Type T, unsigned Count);
  /// The two results of `d|p`; the second is absent from a plain `d`.
  std::pair<Slot, std::optional<Slot>> targetPair(std::size_t Index, Type T);
  Access address(std::size_t Index, Space In, unsigned Bytes);
  /// Stands for the label's step, until the body is complete.
  [[nodiscard]] std::uint32_t label(std::string_view Name) const;

  Slot constant(Word Value) { return Whole.constant(Value); }
  /// Lasts until the end of the instruction.
  Slot temporary();
  /// The flag of `add.cc` and its kin.
  Slot carry();

  // Steps. The result is valid until the next is added.

  Step &add(Handler Run, std::span<const Slot> Slots);
  Step &add(Handler Run, std::initializer_list<Slot> Slots) {
    return add(Run, std::span(Slots));
  }
  Step &add(Flow Does, std::initializer_list<Slot> Slots = {});
  template <class Operation, class... Slots>
  Step &emit(Operation, Slot To, Slots... From) {
    static_assert(LaneByLane<Operation>::Types.size() == 1 + sizeof...(From));
    return add(LaneByLane<Operation>::run, {To, From...});
  }
  /// The same, into a temporary.
  template <class Operation, class... Slots>
  Slot evaluate(Operation Apply, Slots... From) {
    return emit(Apply, temporary(), From...).Slots[0];
  }
  /// The operands are the lambda's result and parameters, before \p Extra.
  template <class Operation>
  Step &compute(Operation, std::initializer_list<Slot> Extra = {}) {
    return compute(LaneByLane<Operation>::run, LaneByLane<Operation>::Types,
                   Extra);
  }
  void copy(Slot To, Slot From);

  [[noreturn]] void fail(const std::string &Why) const;
  [[noreturn]] void failUnknown() const;

  Function &F;
  Scopes Names;

private:
  void decodeInstruction(const ptx::Instruction &I);
  void guardSteps(std::size_t First);
  [[nodiscard]] std::string sourceLine() const;
  Step &compute(Handler Run, std::span<const Type> Types,
                std::initializer_list<Slot> Extra);
  Slot checked(const Register &R, const ptx::Operand &O, Type T) const;
  Slot addressOf(const ptx::Operand &O);
  template <class Decode>
  std::vector<Slot> parts(std::size_t Index, Type T, unsigned Count,
                          Decode One);

  Program &Whole;
  const ptx::Instruction *Now = nullptr;
  std::string_view Opcode;
  std::vector<std::string_view> Modifiers;
  std::vector<Slot> Temporaries;
  std::size_t TemporariesInUse = 0;
  std::optional<Slot> Carry;
};

} // namespace acc2cuda::simulator

#endif
