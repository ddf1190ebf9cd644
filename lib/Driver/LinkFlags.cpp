#include "LinkFlags.h"

#include "Configuration.h"
#include "acc2cuda/Toolchain/Toolkit.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace acc2cuda {

Expected<std::vector<std::string>> managedArguments(const Session &S) {
  if (S.Options.StaticRuntime)
    return failure("managed memory needs the shared runtime library");
  const std::string Base = S.libraryFolder() + "/acc2cuda/managed";
  return std::vector{Base + ".o", "@" + Base + ".wrap"};
}

/// The pinned heap only makes copies faster, so where it cannot replace the
/// process's `free` it is left out.
static bool usesPinnedHeap(const Settings &Options) {
  return Options.offloads() &&
         Options.Startup.contains("ACC2CUDA_PINNED_HEAP") &&
         !Options.Device.Managed && !Options.StaticRuntime &&
         !Options.PartialLink &&
         none_of(Options.ClangArguments, [](StringRef Argument) {
           return is_contained({"-shared", "-static", "-static-pie"}, Argument);
         });
}

std::string pinnedObject(const Session &S) {
  return S.libraryFolder() + "/acc2cuda/pinned.o";
}

static void addRunPath(const Session &S, const std::string &Folder,
                       std::vector<std::string> &ForLinker) {
  if (S.Options.RunPaths)
    append_values(ForLinker, "-rpath", Folder);
}

/// Lets `-lcufft` and its kin be found with no `-L`, after the user's folders.
static void findCudaLibraries(const Session &S,
                              std::vector<std::string> &ForLinker) {
  const Settings &Options = S.Options;
  std::vector<std::string> Names = Options.Libraries;
  append_range(Names, Options.CudaLibraries);
  const bool UsesNvtx = is_contained(Names, "nvToolsExt");
  if (const std::optional<std::string> Folder =
          expectedToOptional(cudaLibraryFolder(S))) {
    auto Has = [&](const std::string &Name) {
      return sys::fs::exists(*Folder + "/lib" + Name + ".so") ||
             sys::fs::exists(*Folder + "/lib" + Name + ".a");
    };
    // This serves programs that declare NVTX's functions themselves.
    if (UsesNvtx && Has("nvtx3interop"))
      ForLinker.push_back("-l" + Names.emplace_back("nvtx3interop"));
    if (Options.CudaRuntime || any_of(Names, Has)) {
      ForLinker.push_back("-L" + *Folder);
      addRunPath(S, *Folder, ForLinker);
    }
    if (is_contained(Names, "cuda"))
      ForLinker.push_back("-L" + *Folder + "/stubs");
  }
  // Since CUDA 12.9 NVTX is all in its header, so an empty library will do.
  if (UsesNvtx)
    ForLinker.push_back("-L" + S.libraryFolder() + "/acc2cuda/nvtx");
}

Expected<std::vector<std::string>> linkFlags(const Session &S) {
  const Settings &Options = S.Options;
  const std::string Libraries = S.libraryFolder();
  std::vector<std::string> ForLinker;
  if (Options.offloads() && Options.Device.Managed)
    if (Error Failure = managedArguments(S).moveInto(ForLinker))
      return Failure;
  if (usesPinnedHeap(Options))
    append_values(ForLinker, pinnedObject(S),
                  "@" + Libraries + "/acc2cuda/managed.wrap");
  if (Options.emulates())
    ForLinker.push_back(Libraries + "/acc2cuda/emulate.o");
  // It is not for a library to keep the whole program off the GPU.
  if (Options.OpenAcc && !Options.Translate.Gpu &&
      !is_contained(Options.ClangArguments, "-shared"))
    ForLinker.push_back(Libraries + "/acc2cuda/host.o");
  // A profiling tool may be in an archive, which no reference would open. With
  // the static runtime, the linker would then insist on a tool.
  if (Options.OpenAcc && !Options.StaticRuntime &&
      !is_contained(Options.ClangArguments, "-shared"))
    ForLinker.emplace_back("--undefined=acc_register_library");
  if (Options.Device.Time)
    ForLinker.push_back(Libraries + "/acc2cuda/time.o");

  // A program that makes no use of these does not come to depend on them.
  append_values(ForLinker, "--push-state", "--as-needed");
  if (Options.StaticRuntime) {
    append_values(ForLinker, Libraries + "/libacc2cuda.a", "-lstdc++");
    if (ACC2CUDA_OWN_CLANG)
      ForLinker.push_back(Libraries +
                          "/acc2cuda/clang/lib/libboost_context.so");
  } else {
    append_values(ForLinker, "-Bdynamic", Libraries + "/libacc2cuda.so");
    addRunPath(S, Libraries, ForLinker);
  }
  findCudaLibraries(S, ForLinker);
  if (Options.CudaRuntime) {
    if (Error Failure = cudaLibraryFolder(S).takeError())
      return Failure;
    for (const std::string &Name : Options.CudaLibraries)
      ForLinker.push_back("-l" + Name);
    // This stands before CUDA's runtime, and passes calls on to it unless the
    // program runs on the simulator.
    if (!Options.StaticRuntime)
      append_values(ForLinker, Libraries + "/libacc2cuda_cudart.so");
    append_values(ForLinker, "--no-as-needed", "-lcudart", "--as-needed",
                  "-lstdc++");
  }
  // NVIDIA's compilers link these unasked, and build systems know it.
  append_values(ForLinker, "-lm", "-lpthread", "--pop-state");

  // Half of a small link goes to checking that libraries lack no symbol, which
  // is worth it only for the user's own.
  if (none_of(Options.ClangArguments, [](StringRef Argument) {
        return (Argument.contains("-l") && Argument != "-lm") ||
               Argument.contains(".so");
      }))
    ForLinker.emplace_back("--allow-shlib-undefined");

  std::vector<std::string> Flags;
  for (const std::string &Argument : ForLinker)
    append_values(Flags, "-Xlinker", Argument);
  return Flags;
}

} // namespace acc2cuda
