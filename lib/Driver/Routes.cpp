// What the routes share.

#include "Routes.h"

#include "Toolkit.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace acc2cuda {

Expected<std::string> assemble(Session &S, const GpuRequest &Request,
                               StringRef Ptx, unsigned Architecture,
                               std::string &Resources) {
  Expected<std::string> Input = S.temporary("ptx", Ptx);
  if (!Input)
    return Input.takeError();
  Expected<std::string> Output = S.temporary("cubin");
  if (!Output)
    return Output.takeError();
  std::vector<std::string> Arguments{
      "-v", "-arch=sm_" + std::to_string(Architecture), *Input, "-o", *Output};
  std::set<std::string> Flags;
  for (const CompiledUnit &Unit : Request.Units)
    Flags.insert(Unit.AssemblerFlags.begin(), Unit.AssemblerFlags.end());
  append_range(Arguments, Flags);
  if (Request.WithLines)
    Arguments.emplace_back("-lineinfo");
  if (Request.Relocatable)
    Arguments.emplace_back("--compile-only");

  Expected<std::string> Said = runTool(S, "ptxas", Arguments);
  if (!Said)
    return Said.takeError();
  for (StringRef Line : split(StringRef(*Said).rtrim(), '\n'))
    if (S.Options.Device.PrintResources || Line.contains("warning"))
      errs() << Line << '\n';
  Resources += *Said;
  return readFile(*Output);
}

Expected<GpuCode> assembleAll(Session &S, const GpuRequest &Request,
                              GpuCode Code, StageFiles &Files) {
  if (Error Failure = Files.offer(Stage::Ptx, Code.Ptx))
    return Failure;
  if (Files.finished())
    return Code;
  for (const unsigned Architecture : Request.Architectures)
    if (Error Failure =
            assemble(S, Request, Code.Ptx, Architecture, Code.Resources)
                .moveInto(Code.Cubins[Architecture]))
      return Failure;
  return Code;
}

} // namespace acc2cuda
