#include "acc2cuda/CodeGen/DeviceImage.h"

#include "../Headers/acc2cuda/pointer_map.h"
#include "Routes.h"
#include "Views.h"
#include "acc2cuda/Inspect/SourceMap.h"
#include "acc2cuda/Runtime/PtxPath.h"
#include "acc2cuda/Toolchain/PrefixMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace acc2cuda {

using image::PartKind;

static bool isPointerTarget(StringRef Symbol) {
  return Symbol.starts_with(ACC2CUDA_POINTER_TARGET);
}

static Expected<CompiledUnit> compileUnit(Session &S, Route Compiler,
                                          StringRef Source, StringRef Path,
                                          const CudaFile &Cuda) {
  const DeviceSettings &Device = S.Options.Device;
  CompiledUnit Unit{.Compiler = Compiler,
                    .Source = Source.str(),
                    .Debug = Device.Debug,
                    .LineInfo = Device.LineInfo || Device.Debug,
                    .RaceCheck = Device.RaceCheck,
                    .Managed = Device.Managed};
  if (Compiler != Route::Emulator) {
    Unit.DefaultArchitecture = oldestArchitecture(S);
    if (Error Failure = requestedArchitectures(S).moveInto(Unit.Architectures))
      return Failure;
  }
  if (Device.MaxRegisters)
    Unit.AssemblerFlags.push_back("--maxrregcount=" +
                                  std::to_string(Device.MaxRegisters));
  if (!Device.FusedMultiplyAdd)
    Unit.AssemblerFlags.emplace_back("--fmad=false");
  Unit.Private.insert(Cuda.FileLocalVariables.begin(),
                      Cuda.FileLocalVariables.end());
  const auto Compile =
      Compiler == Route::Nvcc ? compileWithNvcc : compileWithClang;
  if (Error Failure = Compile(S, Path, Cuda, Unit))
    return Failure;
  // Two files may each have a function of one name.
  std::erase_if(Unit.Variables, [&](const std::string &Name) {
    return isPointerTarget(Name) && Unit.Private.insert(Name).second;
  });
  return Unit;
}

/// The architectures that any unit names and that all of them can run on.
static Expected<std::set<unsigned>>
architecturesOf(Session &S, ArrayRef<CompiledUnit> Units, bool UsesNvlink) {
  std::set<unsigned> Named;
  unsigned Oldest = oldestArchitecture(S);
  for (const CompiledUnit &Unit : Units) {
    Named.insert(Unit.Architectures.begin(), Unit.Architectures.end());
    Oldest = std::max(Oldest, Unit.oldestArchitecture());
  }
  if (Named.empty() && UsesNvlink)
    if (Error Failure = oneOfEachGeneration(S).moveInto(Named))
      return Failure;
  Named.erase(Named.begin(), Named.lower_bound(Oldest));
  Named.insert(Oldest);
  return Named;
}

static Expected<GpuCode> buildGpuCode(Session &S, ArrayRef<CompiledUnit> Units,
                                      bool Viewed, StageFiles &Files,
                                      ArrayRef<std::string> NvccObjects = {}) {
  GpuRequest Request{.Units = Units,
                     .NvccObjects = NvccObjects,
                     .WithLines = Viewed || S.Options.Device.LineInfo,
                     .WithLlvm = Viewed || Files.wants(Stage::Llvm),
                     .Relocatable =
                         Units.size() == 1 && !Units[0].Needed.empty()};
  for (const CompiledUnit &Unit : Units) {
    Request.WithLines |= Unit.LineInfo;
    Request.WithLlvm |= Unit.Debug;
  }
  const bool UsesNvlink =
      !NvccObjects.empty() ||
      (Units.size() > 1 && Units[0].Compiler == Route::Nvcc);
  if (Error Failure =
          architecturesOf(S, Units, UsesNvlink).moveInto(Request.Architectures))
    return Failure;
  const auto Lower = Units[0].Compiler == Route::Nvcc ? lowerPtx : lowerBitcode;
  Expected<GpuCode> Code = Lower(S, Request, Files);
  if (Code && !Code->Cubins.empty())
    if (Error Failure =
            Files.offer(Stage::Cubin, Code->Cubins.rbegin()->second))
      return Failure;
  return Code;
}

/// Records what a listing at link time needs, which may be in another folder.
/// \p File is \p RealFile with its names mapped.
static void describeSource(CompiledUnit &Unit, const Translation &File,
                           const Translation &RealFile,
                           const Settings &Options) {
  const bool NamesAreMapped = !prefixMapFlags(Options).empty();
  auto Absolute = [&](StringRef Name) {
    SmallString<128> Path(Name);
    if (!NamesAreMapped)
      std::ignore = sys::fs::make_absolute(Path);
    return std::string(Path);
  };
  std::set<StringRef> Names;
  for (const auto &[Where, Real] : zip(File.Cuda.Lines, RealFile.Cuda.Lines))
    if (Where.Line != 0 && Names.insert(Where.File).second) {
      Unit.SourceFiles.push_back(Absolute(Where.File));
      Unit.Hashes.push_back(hashOfFile(Real.File));
    }
  Unit.Kernels = File.Kernels;
  for (KernelSummary &Kernel : Unit.Kernels)
    Kernel.Where.File = Absolute(Kernel.Where.File);
  Unit.Remarks = File.Remarks;
  for (RemarkLine &Remark : Unit.Remarks)
    Remark.Where.File = Absolute(Remark.Where.File);
  if (!Options.Device.Debug && !Options.Keep)
    return;
  Unit.Cuda = File.Cuda;
  for (SourceLine &Where : Unit.Cuda.Lines)
    Where.File = Where.Line ? Absolute(Where.File) : "";
}

/// Adds what the runtime loads, in the order in which it is to try.
static Error addCode(Session &S, ArrayRef<CompiledUnit> Units,
                     const GpuCode &Code, ImageWriter &Image) {
  if (Units[0].Compiler == Route::Emulator) {
    Expected<std::string> Library = lowerForEmulator(S, Units);
    if (!Library)
      return Library.takeError();
    Image.add(PartKind::Emulated, std::move(*Library));
  } else {
    for (const auto &[Architecture, Cubin] : reverse(Code.Cubins))
      Image.add(PartKind::Cubin, Cubin, Architecture);
    if (Code.PtxPieces.empty())
      Image.add(PartKind::Ptx, Code.Ptx, Code.Cubins.begin()->first);
    for (const std::string &Piece : Code.PtxPieces)
      Image.add(PartKind::PtxPiece, Piece);
    std::string Sources;
    for (const CompiledUnit &Unit : Units)
      for (const auto &[Name, Hash] : zip(Unit.SourceFiles, Unit.Hashes))
        if (!Hash.empty())
          Sources +=
              Hash + ' ' + encodePtxPath(sys::path::filename(Name)) + '\n';
    Image.add(PartKind::Sources, Sources);
  }
  Image.add(PartKind::LlvmText, Code.Llvm);
  return Error::success();
}

static Translation withMappedNames(const Settings &Options, Translation File) {
  auto Map = [&](SourceLine &Where) {
    if (Where.Line != 0)
      Where.File = mapPrefix(Options, Where.File);
  };
  for_each(File.Cuda.Lines, Map);
  for (KernelSummary &Kernel : File.Kernels)
    Map(Kernel.Where);
  for (RemarkLine &Remark : File.Remarks)
    Map(Remark.Where);
  return File;
}

Expected<std::string> buildImage(Session &S, StringRef RealSource,
                                 StringRef Tag, const Translation &RealFile,
                                 StageFiles &Files) {
  const Settings &Options = S.Options;
  const std::string Source = mapPrefix(Options, RealSource);
  const Translation File = withMappedNames(Options, RealFile);
  const std::string Path = Options.Device.Replacement.empty()
                               ? mapPrefix(Options, Files.path(Stage::Cuda))
                               : Options.Device.Replacement;
  const bool Viewed = Files.wantsViews() || Options.PerfRemarks;
  // Beside the emulator, the GPU's code is made only for people to read.
  const bool ForGpu = !Options.emulates() || Options.Emit ||
                      ((Viewed || Files.wantsGpuCode()) && findToolkit(S));
  CompiledUnit Unit;
  GpuCode Code;
  if (ForGpu) {
    const Route Compiler =
        Options.emulates() ? Route::Clang : Options.Device.Compiler;
    if (Error Failure =
            compileUnit(S, Compiler, Source, Path, File.Cuda).moveInto(Unit))
      return Failure;
    const bool Needed =
        Options.Emit || (Unit.Needed.empty() && !Options.emulates());
    if (Needed || Viewed || Files.wantsGpuCode())
      if (Error Failure = buildGpuCode(S, Unit, Viewed, Files).moveInto(Code)) {
        if (Needed)
          return Failure;
        warnNotShown(Source, std::move(Failure));
      }
  }
  if (Error Failure = showFile(S, Source, Path, File, Code, Files))
    return Failure;
  if (Files.finished())
    return "";
  if (Options.emulates())
    if (Error Failure = compileUnit(S, Route::Emulator, Source, Path, File.Cuda)
                            .moveInto(Unit))
      return Failure;

  Unit.Tag = Tag;
  describeSource(Unit, File, RealFile, Options);
  ImageWriter Image;
  Image.add(Unit);
  if (Options.Device.Debug || Options.Keep)
    Image.add(PartKind::CudaText, File.Cuda.Text);
  std::string Undefined;
  for (const auto &[Name, User] : Unit.Needed)
    Undefined += demangle(Name) + '\n';
  Image.add(PartKind::Undefined, Undefined);
  if (Undefined.empty())
    if (Error Failure = addCode(S, Unit, Code, Image))
      return Failure;
  return Image.write();
}

/// Whether one unit calls through pointers, and another has what they may name.
static bool sharePointerTargets(ArrayRef<CompiledUnit> Units) {
  if (!all_equal(map_range(Units, std::mem_fn(&CompiledUnit::Compiler))))
    return false;
  return any_of(Units, [&](const CompiledUnit &Caller) {
    return Caller.Variables.contains(ACC2CUDA_POINTER_MAP) &&
           any_of(Units, [&](const CompiledUnit &Other) {
             return &Other != &Caller && any_of(Other.Private, isPointerTarget);
           });
  });
}

/// Whether the units share anything. Fails if one needs what none defines,
/// unless nvcc's objects may. Those are dropped if nothing is missing.
static Expected<bool> needLink(ArrayRef<CompiledUnit> Units,
                               ArrayRef<std::string> &NvccObjects) {
  bool Shared = sharePointerTargets(Units);
  std::set<std::string> Defined;
  for (const CompiledUnit &Unit : Units) {
    Defined.insert(Unit.Functions.begin(), Unit.Functions.end());
    // A variable that a header defines is one variable, as on the host.
    for (const std::string &Name : Unit.Variables)
      Shared |= !Defined.insert(Name).second;
  }
  Error Failures = Error::success();
  for (const CompiledUnit &Unit : Units)
    for (const auto &[Name, User] : Unit.Needed) {
      Shared = true;
      if (!Defined.contains(Name))
        Failures = joinErrors(
            std::move(Failures),
            failure(
                formatv("undefined reference to '{0}' in device code, from "
                        "'{1}' in {2}; its definition needs '#pragma acc "
                        "routine', or 'declare' if it is a variable, and must "
                        "be linked into the same program or shared library",
                        demangle(Name), demangle(User), Unit.Source)));
    }
  if (!Failures)
    NvccObjects = {};
  else if (NvccObjects.empty() || Units[0].Compiler == Route::Emulator)
    return Failures;
  consumeError(std::move(Failures));
  return Shared;
}

/// Links the units' code for a GPU, and writes the listing if one is wanted.
static Expected<GpuCode> linkAndShow(Session &S, StringRef Output,
                                     ArrayRef<CompiledUnit> Units,
                                     ArrayRef<std::string> NvccObjects,
                                     bool Kept) {
  for (const CompiledUnit &Unit : Units)
    if (Unit.Compiler != Units[0].Compiler)
      return failure(formatv("cannot link the device code of {0} and {1}: they "
                             "differ in -gpu=emulate or -gpu=nollvm",
                             Units[0].Source, Unit.Source));
  const bool Listed = !S.Options.LinkedListing.empty();
  GpuCode Code;
  StageFiles Files(S, sys::path::filename(Output).str() + ".linked");
  const bool Emulated = !Units.empty() && Units[0].Compiler == Route::Emulator;
  if (!Units.empty() && (!Emulated || Listed || (Kept && findToolkit(S))))
    if (Error Failure =
            buildGpuCode(S, Units, Listed || Kept, Files, NvccObjects)
                .moveInto(Code)) {
      if (!Emulated || Listed)
        return Failure;
      warnNotShown(Output, std::move(Failure));
    }
  if (Listed || (Kept && !Code.Ptx.empty()))
    if (Error Failure =
            showProgram(S, Output, Units, Code, Kept ? &Files : nullptr))
      return Failure;
  return Code;
}

Expected<std::string> linkImages(Session &S, StringRef Output,
                                 ArrayRef<CompiledUnit> Units,
                                 ArrayRef<std::string> NvccObjects) {
  const Settings &Options = S.Options;
  Expected<bool> Needed = needLink(Units, NvccObjects);
  if (!Needed)
    return Needed.takeError();
  const bool Listed = !Options.LinkedListing.empty();
  // The kept files of a lone source already show the program's code.
  const bool Kept =
      Options.Keep && !Units.empty() &&
      (Units.size() > 1 || !is_contained(Options.Inputs, Units[0].Source));
  if (!*Needed && !Listed && !Kept)
    return "";
  Expected<GpuCode> Code = linkAndShow(S, Output, Units, NvccObjects, Kept);
  // The program is the same with and without kept files.
  const bool OnlyShown = !*Needed && !Listed;
  if (!Code && (!OnlyShown || !Options.Profile.empty()))
    return Code.takeError();
  if (!Code)
    warnNotShown(Output, Code.takeError());
  if (OnlyShown)
    return "";
  if ((Units.size() <= 1 && NvccObjects.empty()) ||
      (!*Needed && Units[0].Compiler == Route::Emulator))
    return "";

  ImageWriter Image;
  std::string Members;
  for (const CompiledUnit &Unit : Units)
    Members += Unit.Tag + '\n';
  Image.add(PartKind::Members, Members);
  if (Error Failure = addCode(S, Units, *Code, Image))
    return Failure;
  return Image.write();
}

} // namespace acc2cuda
