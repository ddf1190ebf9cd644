#include "Views.h"

#include "acc2cuda/Inspect/Remarks.h"
#include "acc2cuda/Inspect/Views.h"

using namespace llvm;

namespace acc2cuda {

/// The SASS of the newest architecture. If there is none, \p Map says why.
static Expected<std::string> disassemble(Session &S, const GpuCode &Code,
                                         SourceMap &Map) {
  const std::optional<std::string> Program = findDisassembler(S);
  if (Code.Cubins.empty() || !Program) {
    Map.SassMissing = Program ? "There is no SASS: no machine code was made."
                              : "There is no SASS: nvdisasm was not found.";
    return "";
  }
  Expected<std::string> Cubin =
      S.temporary("cubin", Code.Cubins.rbegin()->second);
  if (!Cubin)
    return Cubin.takeError();
  Expected<std::string> Sass =
      S.capture(*Program, {"--print-code", "--print-line-info", *Cubin});
  if (Sass || S.Options.Emit)
    return Sass;
  Map.SassMissing = "There is no SASS: nvdisasm failed.";
  warnNotShown("SASS", Sass.takeError());
  return "";
}

void warnNotShown(StringRef Subject, Error Failure) {
  warn("the kept files and listings are incomplete, for " + Subject + ": " +
       toString(std::move(Failure)));
}

static void complete(SourceMap &Map, const CudaFile &Cuda, StringRef CudaPath,
                     const GpuCode &Code, StringRef Sass) {
  if (!Code.Cubins.empty())
    Map.Architecture = Code.Cubins.rbegin()->first;
  readStages(Map, {Cuda, CudaPath, Code.Llvm, Code.Ptx, Sass, Code.Resources});
  addAdvice(Map);
}

Error showFile(Session &S, StringRef Source, StringRef CudaPath,
               const Translation &File, const GpuCode &Code,
               StageFiles &Files) {
  const bool Viewed = Files.wantsViews() && !Files.finished();
  if (!Viewed && !S.Options.PerfRemarks)
    return Error::success();
  SourceMap Map;
  Map.file(Source);
  Map.Kernels = File.Kernels;
  Map.Remarks = File.Remarks;
  Expected<std::string> Sass = Viewed ? disassemble(S, Code, Map) : "";
  if (!Sass)
    return Sass.takeError();
  complete(Map, File.Cuda, CudaPath, Code, *Sass);
  if (S.Options.PerfRemarks)
    printRemarks(errs(), Map.Remarks, RemarkLine::Group::Perf, Source);

  if (Files.wants(Stage::Sass) && !Map.SassMissing.empty())
    return failure("--emit=sass needs nvdisasm, which was not found");
  if (Error Failure = Files.offer(Stage::Sass, *Sass))
    return Failure;
  for (const auto &[Which, Write] : {std::pair(Stage::Listing, &writeListing),
                                     {Stage::Html, &writePage},
                                     {Stage::Json, &writeJson}})
    if (Files.wants(Which))
      if (Error Failure = Files.offer(Which, Write(Map)))
        return Failure;
  return Error::success();
}

Error showProgram(Session &S, ArrayRef<CompiledUnit> Units,
                  const GpuCode &Code) {
  const std::string &Path = S.Options.LinkedListing;
  if (Error Failure = S.checkNotAnInput(Path))
    return Failure;
  SourceMap Map;
  for (const CompiledUnit &Unit : Units) {
    for (const std::string &Name : Unit.SourceFiles)
      Map.file(Name);
    for (KernelSummary Kernel : Unit.Kernels) {
      if (Units.size() > 1)
        Kernel.Name = Unit.linkedName(Kernel.Name);
      Map.Kernels.push_back(std::move(Kernel));
    }
  }
  Expected<std::string> Sass = disassemble(S, Code, Map);
  if (!Sass)
    return Sass.takeError();
  complete(Map, CudaFile(), "", Code, *Sass);
  return writeFile(Path, writeListing(Map));
}

} // namespace acc2cuda
