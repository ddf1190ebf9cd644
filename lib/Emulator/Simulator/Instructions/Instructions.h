// The opcodes that the simulator knows, by the PTX manual's "Instruction Set".

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_INSTRUCTIONS_INSTRUCTIONS_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_INSTRUCTIONS_INSTRUCTIONS_H

#include "Simulator/Decoder.h"

namespace acc2cuda::simulator {

using std::int16_t, std::int32_t, std::int64_t, std::int8_t;
using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

/// Adds at least one step.
using Meaning = void (*)(Decoder &D);
using Opcodes = std::span<const std::pair<std::string_view, Meaning>>;

Opcodes integerOpcodes();
Opcodes bitOpcodes();
/// These come first, for an instruction that has a floating-point type.
Opcodes realOpcodes();
Opcodes comparisonOpcodes();
Opcodes conversionOpcodes();
Opcodes moveOpcodes();
Opcodes memoryOpcodes();
Opcodes atomicOpcodes();
Opcodes controlOpcodes();
Opcodes synchronizationOpcodes();

/// `%tid.x` and its kin.
std::optional<Slot> readSpecialRegister(Decoder &D, std::string_view Name);

/// For an instruction with no effect here, such as a fence.
inline void addNothing(Decoder &D) {
  D.add([](Warp &, const Step &, Mask) {}, {});
}

/// Takes the modifiers on ordering. Lanes run one at a time, so all accesses
/// are in order anyway. Returns whether it may see another thread's write.
bool takeOrdering(Decoder &D);

// Shared by the instructions on floating-point numbers.

/// In the order of `.rn`, `.rz`, `.rm` and `.rp`.
void roundStep(Step &S, unsigned Direction);
/// \p Value, or zero if it is a subnormal number of type \p T.
Slot flushed(Decoder &D, Type T, Slot Value);
/// \p Value, brought between 0 and 1.
Slot saturated(Decoder &D, Type T, Slot Value);
/// The type of each half of \p T, or itself if it is not a pair.
inline Type elementOf(Type T) {
  return T == Type::F16x2    ? Type::F16
         : T == Type::BF16x2 ? Type::BF16
         : T == Type::F32x2  ? Type::F32
                             : T;
}
Slot upperHalf(Decoder &D, Type T, Slot Pair);
void joinHalves(Decoder &D, Type T, Slot To, Slot Lower, Slot Upper);

template <class Visit> void withReal(Decoder &D, Type T, Visit With) {
  D.withType<Type::F32, Type::F64, Type::F16, Type::BF16>(T, With);
}

} // namespace acc2cuda::simulator

#endif
