// Branches, calls and the end of a thread.

#include "Instructions.h"

namespace acc2cuda::simulator {
namespace {

using ptx::Operand;

void branch(Decoder &D) {
  D.has("uni");
  D.expectOperands(1);
  D.add(Flow::Jump).Target = D.label(D.operand(0).Name);
}

void branchByIndex(Decoder &D) {
  D.oneOf({"idx"});
  D.has("uni");
  D.expectOperands(2);
  const auto &Table =
      std::get<ptx::Label>(D.F.Syntax->Body[D.label(D.operand(1).Name)]);
  std::vector<std::uint32_t> &Targets = D.F.Tables.emplace_back();
  for (const std::string_view Name : Table.Targets)
    Targets.push_back(D.label(Name));
  D.add(Flow::JumpTable, {D.source(0, Type::U32)}).Target =
      D.F.Tables.size() - 1;
}

/// The list at \p Next, if there is one.
std::vector<FramePart> takeParts(Decoder &D, std::size_t &Next) {
  std::vector<FramePart> Parts;
  if (Next == D.operandCount() || D.operand(Next).Is != Operand::List)
    return Parts;
  for (const Operand &Part : D.operand(Next++).Parts) {
    const std::optional<Location> V = D.Names.findVariable(Part.Name);
    if (!V || V->In != Space::Local)
      D.fail("the simulator takes only .param variables in a call");
    Parts.push_back({V->Offset, V->Declared->bytes()});
  }
  return Parts;
}

void call(Decoder &D) {
  D.has("uni");
  std::size_t Next = 0;
  std::vector<FramePart> Results = takeParts(D, Next);
  const Operand &Target = D.operand(Next++);
  std::vector<FramePart> Arguments = takeParts(D, Next);
  Function *Callee = D.Names.findFunction(Target.Name);
  if (Callee && Callee->Syntax->IsKernel)
    D.fail("it calls a kernel");
  const Slot Pointer = Callee ? Slot() : D.source(Target, Type::U64);
  // A call through a pointer ends with its prototype.
  D.expectOperands(Next + !Callee);
  D.add(Flow::Call, {Pointer}).Target = D.F.Calls.size();
  D.F.Calls.push_back({Callee, std::move(Arguments), std::move(Results)});
}

template <Flow Does> void leave(Decoder &D) {
  D.has("uni");
  D.expectOperands(0);
  D.add(Does);
}

void trap(Decoder &D) {
  D.expectOperands(0);
  D.add(
      [](Warp &W, const Step &, Mask Lanes) {
        W.fail(firstLane(Lanes), "the kernel trapped", Result::LaunchFailed);
      },
      {});
}

} // namespace

Opcodes controlOpcodes() {
  static constexpr Opcodes::value_type All[] = {{"bra", branch},
                                                {"brx", branchByIndex},
                                                {"call", call},
                                                {"ret", leave<Flow::Return>},
                                                {"exit", leave<Flow::Exit>},
                                                {"trap", trap},
                                                {"brkpt", trap}};
  return All;
}

} // namespace acc2cuda::simulator
