#include "Machine.h"

#include <cctype>
#include <charconv>
#include <cstdlib>

namespace acc2cuda::emulator {

/// A number from 1 to \p Most, perhaps followed by K, M or G.
static std::uint64_t setting(const char *Name, std::uint64_t Default,
                             std::uint64_t Most, const char *Expected) {
  const char *Value = std::getenv(Name);
  if (!Value || !*Value)
    return Default;
  const std::string_view Text = Value;
  std::uint64_t Number = 0;
  const std::string_view Unit =
      std::from_chars(Text.begin(), Text.end(), Number).ptr;
  const std::size_t Power =
      Unit.empty()
          ? 0
          : std::string_view("\0KMG", 4)
                .find(char(std::toupper(static_cast<unsigned char>(Unit[0]))));
  if (Unit.size() > 1 || Power == std::string_view::npos || Number == 0 ||
      Number > Most >> (10 * Power))
    giveUp(std::string(Name) + "=" + Value + " is not " + Expected);
  return Number << (10 * Power);
}

static std::deque<Context> makeContexts() {
  const int Count =
      int(setting("ACC2CUDA_EMULATOR_DEVICES", 1, 16, "a number from 1 to 16"));
  std::deque<Context> Contexts;
  for (int Device = 0; Device < Count; ++Device)
    Contexts.emplace_back(Device);
  return Contexts;
}

Machine::Machine()
    : Contexts(makeContexts()),
      Space(int(Contexts.size()),
            setting("ACC2CUDA_EMULATOR_MEMORY", 8ULL << 30, 1ULL << 40,
                    "a size such as 4096, 512M or 2G, of at most 1024G")) {}

Context *Machine::context(cuda::Device Which) {
  return std::size_t(Which) < Contexts.size() ? &Contexts[Which] : nullptr;
}

Context *Machine::context(cuda::Context Handle) {
  for (Context &C : Contexts)
    if (reinterpret_cast<cuda::Context>(&C) == Handle && C.References)
      return &C;
  return nullptr;
}

void Machine::reset(Context &Old) {
  Old.synchronize();
  const auto IsOwned = [&](const auto &Object) { return Object.Owner == &Old; };
  Streams.removeIf(IsOwned);
  Events.removeIf(IsOwned);
  Functions.removeIf(IsOwned);
  Modules.removeIf(IsOwned);
  Space.reset(Old.Device);
  Old.Fault = Result::Success;
  Old.StackLimit = Context::DefaultStackLimit;
}

} // namespace acc2cuda::emulator
