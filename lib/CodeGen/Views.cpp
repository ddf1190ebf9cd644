#include "Views.h"

#include "acc2cuda/CodeGen/DeviceImage.h"
#include "acc2cuda/Inspect/Remarks.h"
#include "acc2cuda/Inspect/Views.h"
#include "acc2cuda/Toolchain/PrefixMap.h"
#include "llvm/Support/Path.h"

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

static Error readProfile(const Session &S, SourceMap &Map, bool MustApply) {
  const std::string &Path = S.Options.Profile;
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  if (Error Failure = addProfile(Map, *Text))
    return failure("cannot use the profile '" + Path +
                   "': " + toString(std::move(Failure)));
  if (!Map.Profile.empty() || Map.Kernels.empty())
    return Error::success();
  const std::string Why = "the profile '" + Path + "' has no kernel of '" +
                          Map.Name + "': none ran, or it is of other source";
  if (MustApply)
    return failure(Why);
  warn(Why);
  return Error::success();
}

static Error complete(const Session &S, SourceMap &Map, const StageTexts &Texts,
                      const GpuCode &Code, bool IsAll) {
  if (!Code.Cubins.empty())
    Map.Architecture = Code.Cubins.rbegin()->first;
  readStages(Map, Texts);
  if (!S.Options.Profile.empty())
    if (Error Failure = readProfile(S, Map, IsAll))
      return Failure;
  addAdvice(Map);
  return Error::success();
}

static Error offerViews(const SourceMap &Map, StageFiles &Files) {
  for (const auto &[Which, Write] : {std::pair(Stage::Listing, &writeListing),
                                     {Stage::Html, &writePage},
                                     {Stage::Json, &writeJson}})
    if (Files.wants(Which))
      if (Error Failure = Files.offer(Which, Write(Map)))
        return Failure;
  return Error::success();
}

Error showFile(Session &S, StringRef RealSource, const CudaFile &RealCuda,
               StringRef CudaPath, const Translation &File, const GpuCode &Code,
               StageFiles &Files) {
  const bool Viewed = Files.wantsViews() && !Files.finished();
  if (!Viewed && !S.Options.PerfRemarks)
    return Error::success();
  SourceMap Map;
  Map.Name = mapPrefix(S.Options, RealSource);
  Map.file(Map.Name, RealSource);
  std::set<StringRef> Named;
  for (const auto &[Mapped, Real] : zip(File.Cuda.Lines, RealCuda.Lines))
    if (Mapped.Line != 0 && Named.insert(Mapped.File).second) {
      Map.file(Mapped.File, Real.File);
      // PTX puts the current folder before a name, and maps that too.
      Map.file(mapPrefix(S.Options, absolutePath(Mapped.File)), Real.File);
    }
  Map.Kernels = File.Kernels;
  const Compilation From{sys::path::filename(RealSource).str(),
                         fingerprintOf(RealSource, RealCuda)};
  for (const KernelSummary &Kernel : File.Kernels)
    Map.Compiled[Kernel.Name] = From;
  append_range(Map.Remarks, File.Remarks);
  Expected<std::string> Sass = Viewed ? disassemble(S, Code, Map) : "";
  if (!Sass)
    return Sass.takeError();
  if (Error Failure = complete(
          S, Map,
          {File.Cuda, CudaPath, Code.Llvm, Code.Ptx, *Sass, Code.Resources},
          Code, S.Options.Inputs.size() == 1))
    return Failure;
  if (S.Options.PerfRemarks)
    printRemarks(errs(), to_vector_of<RemarkLine>(Map.Remarks),
                 RemarkLine::Group::Perf, Map.Name);

  if (Files.wants(Stage::Sass) && !Map.SassMissing.empty())
    return failure("--emit=sass needs nvdisasm, which was not found");
  if (Error Failure = Files.offer(Stage::Sass, *Sass))
    return Failure;
  return offerViews(Map, Files);
}

Error showWithoutKernels(StringRef Source, const Translation &File,
                         StageFiles &Files) {
  SourceMap Map;
  Map.Name = Source;
  Map.file(Source);
  append_range(Map.Remarks, File.Remarks);
  Map.SassMissing = "There is no device code.";
  readStages(Map, {File.Cuda});
  return offerViews(Map, Files);
}

static void addUnit(SourceMap &Map, CudaFile &Cuda, const CompiledUnit &Unit,
                    bool IsLinked) {
  for (const auto &[Name, Hash] : zip_longest(Unit.SourceFiles, Unit.Hashes))
    if (Name)
      if (const std::string Now = Map.Files[Map.file(*Name)].Hash;
          Hash && !Hash->empty() && !Now.empty() && Now != *Hash)
        warn("'" + *Name + "' has changed since it was compiled, so the " +
             "program's listing and page may show other lines");
  for (KernelSummary Kernel : Unit.Kernels) {
    if (IsLinked)
      Kernel.Name = Unit.linkedName(Kernel.Name);
    Map.Compiled[Kernel.Name] = {sys::path::filename(Unit.Source).str(),
                                 Unit.Fingerprint};
    Map.Kernels.push_back(std::move(Kernel));
  }
  append_range(Map.Remarks, Unit.Remarks);
  Cuda.Text += Unit.Cuda.Text;
  append_range(Cuda.Lines, Unit.Cuda.Lines);
  Cuda.Lines.resize(StringRef(Cuda.Text).count('\n'));
}

Error showProgram(Session &S, StringRef Output, ArrayRef<CompiledUnit> Units,
                  const GpuCode &Code, StageFiles *Kept) {
  SourceMap Map;
  Map.Name = Output;
  CudaFile Cuda;
  for (const CompiledUnit &Unit : Units)
    addUnit(Map, Cuda, Unit, Units.size() > 1);
  Expected<std::string> Sass = disassemble(S, Code, Map);
  if (!Sass)
    return Sass.takeError();
  if (Error Failure = complete(
          S, Map, {Cuda, "", Code.Llvm, Code.Ptx, *Sass, Code.Resources}, Code,
          /*IsAll=*/true))
    return Failure;
  if (Kept)
    if (Error Failure = offerViews(Map, *Kept))
      return Failure;
  const std::string &Path = S.Options.LinkedListing;
  if (Path.empty())
    return Error::success();
  if (Error Failure = S.checkNotAnInput(Path))
    return Failure;
  return writeFile(Path, writeListing(Map));
}

} // namespace acc2cuda
