// Mutations of the environment variables. Each must be read as a second reader
// here reads it, or else stop the program with a message that names it.

#include "../Fuzz.h"

#include "Settings.h"
#include "acc2cuda/Runtime/DriverTable.h"

#include <cmath>
#include <regex>

namespace {

using namespace acc2cuda;
using runtime::readSettings;
/// Nothing if the text must be refused.
using Meaning = std::optional<long double>;

/// The groups of \p Pattern, if \p Text is that between blanks.
std::vector<std::string> groups(const std::string &Text,
                                const std::string &Pattern) {
  std::smatch Found;
  std::regex_match(Text, Found,
                   std::regex("\\s*" + Pattern + "\\s*", std::regex::icase));
  return {Found.begin(), Found.end()};
}

Meaning within(Meaning Value, long double Least, long double Most) {
  return Value >= Least && Value <= Most ? Value : std::nullopt;
}

Meaning number(const std::string &Text) {
  const auto Parts = groups(Text, "(\\d+|0x[0-9a-f]+|(0x)?-0+)");
  return Parts.empty() ? Meaning() : within(std::stold(Parts[1]), 0, INT_MAX);
}

Meaning size(const std::string &Text) {
  const auto Parts = groups(Text, "(\\d+)\\s*(k|(m)|(g)|)b?");
  if (Parts.empty())
    return std::nullopt;
  const int Bits =
      int(10 * Parts[2].size() + 10 * Parts[3].size() + 20 * Parts[4].size());
  return within(std::ldexp(std::stold(Parts[1]), Bits), 0, UINT64_MAX);
}

Meaning fraction(const std::string &Text) {
  const auto Parts = groups(Text, R"((-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?))");
  if (Parts.empty())
    return std::nullopt;
  errno = 0;
  const double Value = std::strtod(Parts[1].c_str(), nullptr);
  const bool Lost = errno != 0 && (Value == 0 || std::isinf(Value));
  return Lost || Value < 0 ? Meaning() : Value;
}

Meaning deviceType(const std::string &Text) {
  if (!groups(Text, "(nvidia|not_host)").empty())
    return acc_device_nvidia;
  return groups(Text, "host").empty() ? Meaning() : acc_device_host;
}

long double emulatedMemory() {
  const cuda::DriverTable &Cuda = cuda::emulatorTable();
  cuda::Context Context = nullptr;
  std::size_t Free = 0, Total = 0;
  Cuda.init(0);
  Cuda.primaryCtxRetain(&Context, 0);
  Cuda.ctxSetCurrent(Context);
  Cuda.memGetInfo(&Free, &Total);
  return Total;
}

/// One variable for each way of reading one.
const struct {
  const char *Name, *Sound;
  Meaning (*Expected)(const std::string &);
  long double (*Read)();
} Variables[] = {
    {"ACC_DEVICE_NUM", " 2147483647\r\n", number,
     []() -> long double { return readSettings().DeviceNumber; }},
    {"PGI_ACC_NOTIFY", "0x1F0e3", number,
     []() -> long double { return readSettings().Notify; }},
    {"NV_ACC_CUDA_HEAPSIZE", "17179869183 GB", size,
     []() -> long double { return readSettings().HeapSize; }},
    {"ACC2CUDA_TOLERANCE", "10.25e-300 ", fraction,
     []() -> long double { return readSettings().Tolerance.value_or(-1); }},
    {"ACC_DEVICE_TYPE", "  Not_Host \t ", deviceType,
     []() -> long double { return readSettings().DeviceType; }},
    {"ACC2CUDA_EMULATOR_MEMORY", " 1048576mb",
     [](const std::string &Text) { return within(size(Text), 1, 0x1p40); },
     emulatedMemory},
};

TEST_F(Fuzz, VariablesAreReadRightOrRefusedByName) {
  int Taken = 0;
  int Refused = 0;
  for (const auto &V : Variables) {
    for (int Round = 0; Round < 100; ++Round) {
      const std::string Text = Round == 0 ? V.Sound : mutate(V.Sound);
      if (!groups(Text, "").empty())
        continue;
      const Meaning Wanted = V.Expected(Text);
      ++(Wanted ? Taken : Refused);
      setenv(V.Name, Text.c_str(), 1);
      EXPECT_EXIT(std::_Exit(V.Read() == Wanted ? 0 : 2),
                  testing::ExitedWithCode(Wanted ? 0 : 1), Wanted ? "" : V.Name)
          << V.Name << "='" << Text << "'";
    }
    unsetenv(V.Name);
  }
  EXPECT_GT(Taken, 20);
  EXPECT_GT(Refused, 20);
}

} // namespace
