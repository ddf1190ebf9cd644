// One loaded copy of an image, with variables of its own.

#ifndef ACC2CUDA_LIB_EMULATOR_MODULE_H
#define ACC2CUDA_LIB_EMULATOR_MODULE_H

#include "Memory.h"

#include <memory>
#include <string_view>
#include <unordered_map>

namespace acc2cuda::emulator {

class Module {
public:
  /// Prints why and returns null if \p Image cannot be loaded.
  static std::unique_ptr<Module> load(std::string_view Image, Memory &Space,
                                      int Device);
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;
  ~Module();

  [[nodiscard]] const Program &code() const { return *Code; }
  [[nodiscard]] const Kernel *kernel(std::string_view Name) const;
  [[nodiscard]] const Variable *variable(std::string_view Name) const;

private:
  explicit Module(Memory &Space) : Space(Space) {}
  [[nodiscard]] std::span<const Variable> variables() const;

  Memory &Space;
  int File = -1;
  void *Library = nullptr;
  const Program *Code = nullptr;
  std::unordered_map<std::string_view, const Kernel *> Kernels;
};

} // namespace acc2cuda::emulator

#endif
