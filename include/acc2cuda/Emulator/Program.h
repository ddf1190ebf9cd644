// Device code compiled for the emulator is a shared object that exports one
// Program. The compiler writes these structures and the emulator reads them.

#ifndef ACC2CUDA_EMULATOR_PROGRAM_H
#define ACC2CUDA_EMULATOR_PROGRAM_H

#include <cstdint>

namespace acc2cuda::emulator {

constexpr const char *ProgramSymbol = "acc2cuda_program";

/// Fills memory that nothing has written. It reads as a huge number of any
/// type; a NaN would slip through a program's own `fabs(a - b) > tolerance`.
constexpr unsigned char Poison = 0x7b;

/// What a Site does to memory.
enum AccessFlag : std::uint8_t {
  Writes = 1 << 0,
  Reads = 1 << 1,
  /// Atomic or volatile: two such accesses do not race.
  Atomic = 1 << 2,
  /// Moves bytes without using them, so they may be unwritten.
  Copies = 1 << 3,
  Calls = 1 << 4,
};

/// One place in the code that calls a hook.
struct Site {
  /// The emulator's note of the last access here: an address less than `Span`
  /// after `Base` is legal, and its bytes are `Shift` further on.
  std::uintptr_t Base, Span, Shift;
  /// The user's file, as an offset into Program::Files, and line.
  std::uint32_t File, Line;
  std::uint32_t Bytes;
  std::uint8_t AlignmentMask;
  std::uint8_t Flags;
  std::uint16_t Unused;
};

enum class WarpOperation : std::uint32_t {
  Sync,
  Ballot,
  ShuffleIndex,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
};

/// What compiled code calls in place of the GPU's instructions.
struct Hooks {
  /// These two check an access and return where its bytes really are.
  void *(*Access)(Site *At, std::uintptr_t Address);
  void *(*AccessRange)(Site *At, std::uintptr_t Address, std::uint64_t Bytes);
  /// Checks an access to a variable whose extent the compiler knows.
  void (*AccessVariable)(Site *At, std::uintptr_t Address, std::uint64_t Bytes,
                         std::uintptr_t Variable, std::uint64_t VariableBytes);
  std::uint32_t (*IsLocal)(Site *At, std::uintptr_t Address);
  /// Returns how many threads of the block gave a true predicate.
  std::uint32_t (*Barrier)(Site *At, std::uint32_t Predicate);
  /// The operands are those of PTX's `shfl.sync`.
  std::uint32_t (*Warp)(Site *At, WarpOperation Operation, std::uint32_t Mask,
                        std::uint32_t Value, std::uint32_t Lane,
                        std::uint32_t Segment);
  void (*Fence)(Site *At);
  /// A recursive function starts, or with negative bytes returns.
  void (*GrowStack)(Site *At, std::int64_t Bytes);
  int (*Print)(Site *At, std::uintptr_t Format, std::uintptr_t Arguments);
  std::uintptr_t (*Allocate)(Site *At, std::uint64_t Bytes);
  void (*Free)(Site *At, std::uintptr_t Address);
  void (*AssertionFailed)(Site *At, std::uintptr_t Condition);
  void (*Trap)(Site *At);
};

struct Dim3 {
  std::uint32_t X, Y, Z;
};

// From here on every member is eight bytes, which the compiler relies on.

enum class VariableKind : std::uint64_t { Global, Constant, Shared, Function };

struct Variable {
  const char *Name;
  char *Address;
  std::uint64_t Bytes;
  VariableKind Kind;
};

struct Parameter {
  std::uint64_t Offset, Bytes;
};

struct Kernel {
  const char *Name;
  /// Runs one thread, on arguments that are laid out as Parameters says.
  void (*Entry)(const void *Arguments);
  const Parameter *Parameters;
  std::uint64_t ParameterCount;
  /// The shared variables that it can reach, as indices of Program::Variables.
  const std::uint64_t *Shared;
  std::uint64_t SharedCount;
  std::uint64_t LocalBytes;
  /// From `__launch_bounds__`; 0 without.
  std::uint64_t MaxThreads;
};

struct Program {
  std::uint64_t RaceCheck;
  const char *Files;
  const Kernel *Kernels;
  std::uint64_t KernelCount;
  const Variable *Variables;
  std::uint64_t VariableCount;
  /// The emulator fills in these.
  Hooks *Calls;
  Dim3 *ThreadIdx, *BlockIdx, *BlockDim, *GridDim;
};

} // namespace acc2cuda::emulator

#endif
