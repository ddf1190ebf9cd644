#include "Run.h"
#include "Block.h"
#include "Limits.h"
#include "Machine.h"
#include "acc2cuda/Runtime/RoundUp.h"

#include <cfenv>
#include <list>

namespace acc2cuda::simulator {

Kernel::Kernel(Program &In, Function &Code) : In(In), Code(Code) {
  std::set<unsigned> Variables;
  for (const Function *F : In.decodeFrom(Code)) {
    Variables.insert(F->SharedVariables.begin(), F->SharedVariables.end());
    Needs.LocalBytes = std::max(Needs.LocalBytes, F->LocalBytes);
  }
  for (const unsigned Index : Variables)
    if (const SharedVariable &V = In.SharedVariables[Index]; V.Bytes) {
      Shared.push_back({Index, roundUp(Needs.SharedBytes, V.Alignment)});
      Needs.SharedBytes = Shared.back().Offset + V.Bytes;
    }
  DynamicSharedOffset = Needs.SharedBytes;
  for (const unsigned Index : Variables)
    if (!In.SharedVariables[Index].Bytes)
      Shared.push_back({Index, DynamicSharedOffset});

  const ptx::Function &Syntax = *Code.Syntax;
  Needs.Name = plainName(Syntax.Name);
  for (const FramePart &Part : Code.Parameters)
    Needs.Parameters.push_back({Part.Offset, Part.Bytes});
  Needs.MaxThreads = Syntax.MaxThreads;
  if (const auto &Shape = Syntax.RequiredThreads)
    Needs.RequiredThreads = {std::uint32_t((*Shape)[0]),
                             std::uint32_t((*Shape)[1]),
                             std::uint32_t((*Shape)[2])};
  Needs.Architecture = Code.From->Syntax.Architecture;
}

Result Kernel::run(const emulator::Launch &What) const {
  // The program may round otherwise, flush small numbers or trap on a NaN.
  std::fenv_t Hosts;
  std::fegetenv(&Hosts);
  std::fesetenv(FE_DFL_ENV);
  Run Launch(*this, What);
  Result Outcome = Result::Success;
  try {
    Launch.runBlocks();
    Launch.record();
  } catch (const Fault &F) {
    emulator::reportFault(Launch.describe(F.At), F.Message, Needs.Name,
                          F.At.Block,
                          emulator::unflatten(F.At.Thread, What.Threads));
    Outcome = F.Error;
  }
  std::fesetenv(&Hosts);
  return Outcome;
}

Run::Run(const Kernel &Entry, const emulator::Launch &What)
    : Entry(Entry), Code(Entry.In), What(What),
      BlockThreads(emulator::volume(What.Threads)),
      Heap(*What.Space, What.Device) {
  if (isProfiling())
    Lines = std::make_unique<std::unordered_map<unsigned, Counts>>();
}

/// Blocks start in order, as on a GPU, and one runs to its end unless it polls.
/// Then more start, up to as many as the device holds, and they take turns.
void Run::runBlocks() {
  const std::uint64_t Count = emulator::volume(What.Blocks);
  const std::size_t MostResident =
      std::size_t(emulator::Machine::Multiprocessors) *
      std::max(1U, emulator::residentBlocks(Entry.Needs, BlockThreads,
                                            What.DynamicSharedBytes));
  std::list<Block> Resident, Idle;
  for (std::uint64_t Started = 0; Started < Count || !Resident.empty();) {
    if (Started < Count && Resident.size() < MostResident) {
      if (Idle.empty())
        Idle.emplace_back(*this);
      Idle.front().start(Started++);
      Resident.splice(Resident.end(), Idle, Idle.begin());
    }
    for (auto Next = Resident.begin(); Next != Resident.end();)
      if (const auto Current = Next++; Current->run())
        Idle.splice(Idle.begin(), Resident, Current);
  }
}

void Run::record() const {
  if (!Lines)
    return;
  KernelProfile Launch{.Name = Entry.Needs.Name,
                       .Symbol = std::string(Entry.Code.Syntax->Name),
                       .Start = Code.Places[Entry.Code.Steps.front().Place],
                       .From = Entry.From,
                       .Launches = 1,
                       .Threads = emulator::volume(What.Blocks) * BlockThreads,
                       .Registers = Entry.Needs.Registers,
                       .SharedBytes =
                           Entry.Needs.SharedBytes + What.DynamicSharedBytes,
                       .LocalBytes = Entry.Needs.LocalBytes};
  for (const auto &[Place, Counted] : *Lines)
    if (Counted.WarpInstructions)
      Launch.Lines[Code.Places[Place]] = Counted;
  addToProfile(std::move(Launch));
}

std::string Run::describe(const Position &At) const {
  return At.Place ? Code.Places[At.Place].str()
                  : "line " + std::to_string(At.PtxLine) + " of the PTX";
}

} // namespace acc2cuda::simulator
