// The device link: one image for all the files of a program, if they need one
// another, and the program's listing.

#include "acc2cuda/CodeGen/DeviceImage.h"

#include "../Headers/acc2cuda/pointer_map.h"
#include "ImageCode.h"
#include "Views.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace acc2cuda {

using image::PartKind;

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
