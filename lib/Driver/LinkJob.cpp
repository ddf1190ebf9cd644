// The linker runs first, so that it decides which archive members are used. The
// images of those it took are then read from its output, and only if they need
// one another is there a device link and a second run of the linker.

#include "Jobs.h"

#include "LinkFlags.h"
#include "acc2cuda/CodeGen/DeviceImage.h"
#include "acc2cuda/CodeGen/Gpu/NvccObjects.h"
#include "acc2cuda/Toolchain/HostCompiler.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace acc2cuda {

static Error runLinker(Session &S, StringRef Linker,
                       ArrayRef<std::string> Arguments) {
  if (sys::commandLineFitsWithinSystemLimits(Linker,
                                             SmallVector<StringRef>(Arguments)))
    return S.run(Linker, Arguments);
  std::string List;
  raw_string_ostream Out(List);
  for (const std::string &Argument : Arguments) {
    sys::printArg(Out, Argument, /*Quote=*/true);
    Out << '\n';
  }
  Expected<std::string> File = S.temporary("txt", List);
  if (!File)
    return File.takeError();
  return S.run(Linker, "@" + *File);
}

/// An object that defines the linked image.
static Expected<std::string> wrapImage(Session &S, StringRef Image) {
  Expected<std::string> Object = S.temporary("o");
  if (!Object)
    return Object;
  auto Compiler =
      createCompiler({"-cc1", "-emit-obj", "-w", "-pic-level", "2", "-xc",
                      S.includeFolder() + "/acc2cuda/module.h", "-o", *Object});
  if (!Compiler)
    return Compiler.takeError();
  embedImage(**Compiler, "ACC2CUDA_LINKED_IMAGE", Image);
  if (Error Failure = compileHost(**Compiler, S.Options))
    return Failure;
  return Object;
}

/// The shared libraries that the command line names, as far as it says where
/// they are.
static std::vector<std::string> sharedLibraries(const Settings &Options) {
  std::vector<std::string> Paths;
  for (const std::string &Input : Options.Inputs)
    if (sys::path::filename(Input).contains(".so"))
      Paths.push_back(Input);
  for (const std::string &Folder : Options.LibraryFolders)
    for (const std::string &Name : Options.Libraries)
      Paths.push_back((Twine(Folder) + "/lib" + Name + ".so").str());
  return Paths;
}

/// A copy of a library's routine would go stale when the library is replaced,
/// and a copy of its variable would be a second variable. So neither is linked.
static Error refuseSharedLibraryCalls(const Settings &Options,
                                      ArrayRef<CompiledUnit> Units) {
  auto Defines = [](ArrayRef<CompiledUnit> Among, const std::string &Name) {
    return any_of(Among, [&](const CompiledUnit &Unit) {
      return Unit.Functions.contains(Name) || Unit.Variables.contains(Name);
    });
  };
  for (const CompiledUnit &Unit : Units)
    for (const auto &[Name, User] : Unit.Needed) {
      if (Defines(Units, Name))
        continue;
      for (const std::string &Library : sharedLibraries(Options))
        if (const auto Theirs = expectedToOptional(readUnits(Library));
            Theirs && Defines(*Theirs, Name))
          return failure(formatv(
              "'{0}', which '{1}' in {2} uses on the device, is in the shared "
              "library '{3}'; device code cannot reach into another shared "
              "library, so link its objects or a static library instead",
              demangle(Name), demangle(User), Unit.Source, Library));
    }
  return Error::success();
}

Error runLinkJob(Session &S, const clang::driver::Command &Job) {
  std::vector<std::string> Arguments = argumentsOf(Job), NvccObjects;
  if (!S.Options.PartialLink)
    if (Error Failure = findRelocatableObjects(S).moveInto(NvccObjects))
      return Failure;
  if (!NvccObjects.empty()) {
    Expected<std::string> Linked = linkForCudaRuntime(S, NvccObjects);
    if (!Linked)
      return Linked.takeError();
    Arguments.insert(find(Arguments, "--push-state"), *Linked);
  }
  if (Error Failure = runLinker(S, Job.getExecutable(), Arguments))
    return Failure;
  const std::string &Output = Job.getOutputFilenames().front();
  if (S.Options.PartialLink || !sys::fs::is_regular_file(Output))
    return Error::success();

  Expected<std::vector<CompiledUnit>> Units = readUnits(Output);
  if (!Units)
    return Units.takeError();
  if (NvccObjects.empty())
    if (Error Failure = refuseSharedLibraryCalls(S.Options, *Units))
      return Failure;
  Expected<std::string> Image = linkImages(S, Output, *Units, NvccObjects);
  if (!Image)
    return Image.takeError();
  std::vector<std::string> Added;
  if (!(S.Options.offloads() && S.Options.Device.Managed) &&
      any_of(*Units, [](const CompiledUnit &Unit) { return Unit.Managed; })) {
    if (Error Failure = managedArguments(S).moveInto(Added))
      return Failure;
    erase(Arguments, pinnedObject(S));
  }
  if (!Image->empty())
    if (Error Failure = wrapImage(S, *Image).moveInto(Added.emplace_back()))
      return Failure;
  if (Added.empty())
    return Error::success();
  Arguments.insert(find(Arguments, "--push-state"), Added.begin(), Added.end());
  return runLinker(S, Job.getExecutable(), Arguments);
}

} // namespace acc2cuda
