// The names that a function declares: registers, variables and labels.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_SCOPES_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_SCOPES_H

#include "Program.h"

namespace acc2cuda::simulator {

struct Register {
  Slot Where;
  Type Of;
};

/// A variable's address is Base + Offset.
struct Location {
  /// Local for a `.param` variable that is in the frame.
  Space In;
  Slot Base;
  Word Offset;
  const ptx::Variable *Declared;
};

class Scopes {
public:
  /// Lays out the parameters of \p F.
  Scopes(Program &Whole, Function &F);

  /// \p Start is the index in the body of a ScopeStart.
  void open(std::size_t Start);
  void close();
  void declare(const ptx::Variable &V);

  std::optional<Register> findRegister(std::string_view Name);
  std::optional<Location> findVariable(std::string_view Name);
  [[nodiscard]] Function *findFunction(std::string_view Name) const;
  /// The label's index in the body.
  [[nodiscard]] std::optional<std::size_t>
  findLabel(std::string_view Name) const;

  Slot newSlot() { return {F.SlotCount++}; }

private:
  template <class T> using Names = std::unordered_map<std::string_view, T>;
  struct Scope {
    Names<const ptx::Variable *> Registers, Ranges;
    /// Registers get a slot when they are first used.
    Names<Register> Used;
    Names<Location> Variables;
    Names<std::size_t> Labels;
    Word ParamEndBefore = 0;
  };

  Word addToFrame(Word &End, const ptx::Variable &V);
  [[nodiscard]] Word bytesOfCalls() const;
  Location locateShared(const ptx::Variable &V);

  Program &Whole;
  Function &F;
  /// The innermost comes first.
  std::deque<Scope> Open{1};
  /// The `.param` variables of a scope give their place up when it closes.
  Word ParamEnd = 0;
};

} // namespace acc2cuda::simulator

#endif
