#include "Module.h"
#include "Hooks.h"
#include "Report.h"

#include <cerrno>
#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

namespace acc2cuda::emulator {

std::unique_ptr<Module> Module::load(std::string_view Image, Memory &Space,
                                     int Device) {
  const auto Fail = [](const char *Why) {
    refuse(Result::InvalidImage, std::string("cannot load kernels: ") + Why);
    return nullptr;
  };
  std::unique_ptr<Module> New(new Module(Space));
  New->File = memfd_create("acc2cuda-kernels", MFD_CLOEXEC);
  if (New->File < 0 ||
      write(New->File, Image.data(), Image.size()) != ssize_t(Image.size()))
    return Fail(std::strerror(errno));
  // A debugger opens the same path, so it cannot be /proc/self. The file stays
  // open, since the loader takes two files of one name to be the same.
  const std::string Path =
      "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(New->File);
  New->Library = dlopen(Path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (New->Library)
    New->Code = static_cast<Program *>(dlsym(New->Library, ProgramSymbol));
  if (!New->Code)
    return Fail(dlerror());

  installHooks(*New->Code);
  for (const Variable &V : New->variables())
    Space.add(V, Device);
  for (const Kernel &K : std::span(New->Code->Kernels, New->Code->KernelCount))
    New->Kernels.emplace(K.Name, &K);
  return New;
}

Module::~Module() {
  for (const Variable &V : variables())
    if (Region *R = Space.find(reinterpret_cast<std::uintptr_t>(V.Address)))
      Space.remove(*R);
  if (Library)
    dlclose(Library);
  if (File >= 0)
    close(File);
}

std::span<const Variable> Module::variables() const {
  return Code ? std::span(Code->Variables, Code->VariableCount)
              : std::span<const Variable>();
}

const Kernel *Module::kernel(std::string_view Name) const {
  const auto Found = Kernels.find(Name);
  return Found == Kernels.end() ? nullptr : Found->second;
}

const Variable *Module::variable(std::string_view Name) const {
  for (const Variable &V : variables())
    if (V.Name == Name &&
        (V.Kind == VariableKind::Global || V.Kind == VariableKind::Constant))
      return &V;
  return nullptr;
}

} // namespace acc2cuda::emulator
