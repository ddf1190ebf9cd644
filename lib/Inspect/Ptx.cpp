#include "Ptx.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace acc2cuda {

static SmallVector<StringRef> registersIn(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " \t,;{}[]+|");
  erase_if(Words, [](StringRef Word) { return !Word.starts_with("%"); });
  return Words;
}

PtxInstruction::PtxInstruction(StringRef Text) {
  StringRef Rest;
  std::tie(Opcode, Rest) = getToken(Text);
  Predicated = Opcode.starts_with("@");
  if (Predicated)
    std::tie(Opcode, Rest) = getToken(Rest);
  Rest = Rest.ltrim();
  Address = Rest.split('[').second.split(']').first;
  // The first operand is the result, unless it is an address.
  const size_t End =
      Rest.starts_with("[") ? 0 : Rest.find(Rest.starts_with("{") ? '}' : ',');
  Results = registersIn(Rest.take_front(End));
  Operands = registersIn(Rest.substr(End));
}

/// An access through a generic address counts, since it is most often global.
bool PtxInstruction::accessesGlobal(StringRef Prefix) const {
  return Opcode.starts_with(Prefix) &&
         none_of(std::array{".param", ".shared", ".local", ".const"},
                 [&](StringRef Space) { return Opcode.contains(Space); });
}

StringRef PtxInstruction::parameter(const KernelSummary *Kernel) const {
  StringRef Number = Address.rsplit("_param_").second;
  size_t Index = 0;
  if (!Kernel || Number.consumeInteger(10, Index) ||
      Index >= Kernel->Parameters.size())
    return "";
  return Kernel->Parameters[Index];
}

void AccessCount::add(const StageLine &Ptx) {
  const PtxInstruction Instruction(Ptx.Text);
  Loads += Instruction.loadsGlobal();
  Stores += Instruction.storesGlobal();
}

} // namespace acc2cuda
