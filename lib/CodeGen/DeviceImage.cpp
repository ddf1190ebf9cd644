#include "acc2cuda/CodeGen/DeviceImage.h"

#include "../Headers/acc2cuda/pointer_map.h"
#include "ImageCode.h"
#include "Views.h"
#include "acc2cuda/Inspect/SourceMap.h"
#include "acc2cuda/Runtime/PtxPath.h"
#include "acc2cuda/Toolchain/PrefixMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace acc2cuda {

using image::PartKind;

bool isPointerTarget(StringRef Symbol) {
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

Expected<GpuCode> buildGpuCode(Session &S, ArrayRef<CompiledUnit> Units,
                               bool Viewed, StageFiles &Files,
                               ArrayRef<std::string> NvccObjects) {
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
    std::ignore = sys::fs::make_absolute(Path);
    if (!NamesAreMapped)
      return std::string(Path);
    // The current folder is recorded only under a new name.
    const std::string Mapped = mapPrefix(Options, Path);
    return Path == Name || Path == Mapped ? Name.str() : Mapped;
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

/// Adds what a profile says that it was taken from.
static void addSources(ArrayRef<CompiledUnit> Units, ImageWriter &Image) {
  std::string Sources, Fingerprints;
  auto Line = [](const std::string &Hash, StringRef Path) {
    return Hash + ' ' + encodePtxPath(sys::path::filename(Path)) + '\n';
  };
  for (const CompiledUnit &Unit : Units) {
    for (const auto &[Name, Hash] : zip(Unit.SourceFiles, Unit.Hashes))
      if (!Hash.empty())
        Sources += Line(Hash, Name);
    if (!Unit.Fingerprint.empty())
      for (const KernelSummary &Kernel : Unit.Kernels)
        Fingerprints +=
            (Units.size() > 1 ? Unit.linkedName(Kernel.Name) : Kernel.Name) +
            ' ' + Line(Unit.Fingerprint, Unit.Source);
  }
  Image.add(PartKind::Sources, Sources);
  Image.add(PartKind::Fingerprints, Fingerprints);
}

Error addCode(Session &S, ArrayRef<CompiledUnit> Units, const GpuCode &Code,
              ImageWriter &Image) {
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
    addSources(Units, Image);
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
  if (Error Failure =
          showFile(S, RealSource, RealFile.Cuda, Path, File, Code, Files))
    return Failure;
  if (Files.finished())
    return "";
  if (Options.emulates())
    if (Error Failure = compileUnit(S, Route::Emulator, Source, Path, File.Cuda)
                            .moveInto(Unit))
      return Failure;

  Unit.Tag = Tag;
  Unit.Fingerprint = fingerprintOf(RealSource, RealFile.Cuda);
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

} // namespace acc2cuda
