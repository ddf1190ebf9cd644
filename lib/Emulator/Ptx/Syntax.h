// PTX as it is written. Names point into the text, and mean nothing yet.

#ifndef ACC2CUDA_LIB_EMULATOR_PTX_SYNTAX_H
#define ACC2CUDA_LIB_EMULATOR_PTX_SYNTAX_H

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace acc2cuda::ptx {

/// Thrown for PTX that is damaged, or that we do not know.
struct Error {
  std::string Message;
  /// In the PTX, or 0.
  unsigned Line = 0;
  /// The user's file and line, if the PTX gives them.
  std::string Where;
};

// clang-format off
enum class Type : std::uint8_t {
  Pred, B8, B16, B32, B64, B128, U8, U16, U32, U64, S8, S16, S32, S64,
  F16, F16x2, BF16, BF16x2, F32, F32x2, F64
};
// clang-format on

enum class Space : std::uint8_t {
  Generic,
  Register,
  Global,
  Const,
  Shared,
  Local,
  Param
};

// These take a word without its dot.
std::optional<Type> typeNamed(std::string_view Word);
std::optional<Space> spaceNamed(std::string_view Word);

unsigned bytesOf(Type T);
inline bool isSigned(Type T) { return T >= Type::S8 && T <= Type::S64; }
inline bool isReal(Type T) { return T >= Type::F16; }

struct Operand {
  enum Form : std::uint8_t {
    /// A register, label or symbol, to which Bits is added.
    Named,
    Integer,
    Single,
    Double,
    /// `[name+4]` or `[4]`.
    Address,
    /// `{a, b}`.
    Vector,
    /// `(a, b)`, in a call.
    List,
    /// `d|p`.
    Pair,
  };

  Form Is = Named;
  /// `!p`.
  bool Negated = false;
  std::string_view Name;
  std::uint64_t Bits = 0;
  std::vector<Operand> Parts;
};

/// From `.loc`. For inlined code it is the outermost call.
struct Place {
  unsigned File = 0, Line = 0;
};

struct Instruction {
  /// With its modifiers: `ld.global.u32`.
  std::string_view Opcode;
  std::optional<Operand> Guard;
  std::vector<Operand> Operands;
  Place Source;
  unsigned Line = 0;
};

/// One element of a variable's initial value: a number, or a symbol's address.
struct Initial {
  Operand::Form Is = Operand::Integer;
  /// Selects a byte of the address, in a packed struct.
  std::uint64_t Mask = ~0ULL;
  std::string_view Symbol;
  std::uint64_t Bits = 0;
};

enum class Linkage : std::uint8_t { Internal, Visible, Weak, External };

struct Variable {
  std::string_view Name;
  Linkage Link = Linkage::Internal;
  Space In = Space::Generic;
  Type Element = Type::B8;
  bool Managed = false;
  std::uint64_t Alignment = 1;
  /// Of elements; 0 for `name[]`.
  std::uint64_t Count = 1;
  /// `%r<8>` declares eight registers.
  std::optional<std::uint64_t> Range;
  std::vector<Initial> Values;
  unsigned Line = 0;

  [[nodiscard]] std::uint64_t bytes() const { return Count * bytesOf(Element); }
};

struct Label {
  std::string_view Name;
  /// Of `.branchtargets`, which makes the label a table and not a place.
  std::vector<std::string_view> Targets;
  unsigned Line = 0;
};
struct ScopeStart {};
struct ScopeEnd {};

using Statement =
    std::variant<Instruction, Variable, Label, ScopeStart, ScopeEnd>;

struct Function {
  std::string_view Name;
  Linkage Link = Linkage::Internal;
  bool IsKernel = false;
  std::vector<Variable> Results, Parameters;
  /// From `.maxntid`; 0 without.
  std::uint64_t MaxThreads = 0;
  std::optional<std::array<std::uint64_t, 3>> RequiredThreads;
  /// Between a ScopeStart and its ScopeEnd; empty in a declaration.
  std::vector<Statement> Body;
  unsigned Line = 0;
};

struct Module {
  /// 90 for sm_90.
  unsigned Architecture = 0;
  std::vector<Variable> Variables;
  std::vector<Function> Functions;
  /// Each name of `.alias`, with the function that it stands for.
  std::map<std::string_view, std::string_view> Aliases;
  std::map<unsigned, std::string> Files;
};

/// Throws Error.
Module parse(std::string_view Text);

} // namespace acc2cuda::ptx

#endif
