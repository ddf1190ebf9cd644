// The PTX of one image, linked and with its variables in a device's memory.
// A function is decoded when a kernel that can reach it is first asked for.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_PROGRAM_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_PROGRAM_H

#include "Code.h"
#include "Counts.h"
#include "Memory.h"

#include <unordered_map>

namespace acc2cuda::simulator {

/// A function, or a variable outside functions.
struct Symbol {
  ptx::Linkage Link;
  Function *Code = nullptr;
  const ptx::Variable *Data = nullptr;
  /// Of a variable in global or constant memory.
  Word Address = 0;
};

/// The PTX of one file.
struct Piece {
  std::string Text;
  ptx::Module Syntax;
  std::unordered_map<std::string_view, Symbol *> Names;
};

struct SharedVariable {
  std::string Name;
  /// 0 for the memory whose size the launch gives.
  Word Bytes, Alignment;
};

class Program {
public:
  Program(emulator::Memory &Space, int Device) : Space(Space), Device(Device) {}
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;
  ~Program();

  // These throw ptx::Error.

  /// Returns false if the device has no room for the variables.
  bool link(const std::vector<std::string_view> &Texts);
  /// Decodes \p Entry and all that it may call, and returns them.
  std::vector<const Function *> decodeFrom(Function &Entry);
  /// The index of a shared variable, which it gets when first used.
  unsigned numberShared(const ptx::Variable &V);

  [[nodiscard]] Symbol *find(std::string_view Name) const;
  [[nodiscard]] const Function *functionAt(Word Address) const;
  Slot constant(Word Value);
  unsigned placeOf(const Piece &In, ptx::Place Where);

  std::vector<Row> Constants;
  std::vector<SourceLine> Places{1};
  std::vector<SharedVariable> SharedVariables;

private:
  void declare(Piece &In, std::string_view Name, Symbol New, unsigned Line);
  void initialize(const Piece &In, const Symbol &Variable);

  emulator::Memory &Space;
  int Device;
  std::deque<Piece> Pieces;
  std::deque<Symbol> Symbols;
  std::deque<Function> Functions;
  std::unordered_map<std::string_view, Symbol *> Exported;
  std::unordered_map<Word, Slot> ConstantSlots;
  std::map<SourceLine, unsigned> PlaceNumbers;
  std::map<const ptx::Variable *, unsigned> SharedNumbers;
};

/// The bits of a number as a \p T, or nothing if it cannot be one.
std::optional<Word> literalAs(Type T, ptx::Operand::Form Is, Word Bits);
/// A name as the source has it, without the scopes that mangling adds.
std::string plainName(std::string_view Symbol);

} // namespace acc2cuda::simulator

#endif
