#include "Printf.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace acc2cuda::emulator {

namespace {

constexpr int MostArguments = 32;

class Formatter {
public:
  Formatter(const DeviceReader &Read, std::uintptr_t Arguments)
      : Read(Read), Next(Arguments) {}

  /// \p Specification runs from the `%` to the conversion's letter.
  void convert(const std::string &Specification);

  Formatted Output;

private:
  /// Each argument is aligned to its own size.
  template <class T> T take() {
    Next = (Next + sizeof(T) - 1) / sizeof(T) * sizeof(T);
    T Value;
    std::memcpy(&Value, Read(Next, sizeof(T)), sizeof(T));
    Next += sizeof(T);
    ++Output.ArgumentCount;
    return Value;
  }

  template <class T> void append(const std::string &Specification, T Value) {
    char *Text = nullptr;
    const int Length = asprintf(&Text, Specification.c_str(), Value);
    if (Length < 0)
      return;
    Output.Text.append(Text, Length);
    std::free(Text);
  }

  const DeviceReader &Read;
  std::uintptr_t Next;
};

/// The programming guide's `%[flags][width][.precision][size]type`, where only
/// the width may be `*` and the sizes are `h`, `l` and `ll`.
bool isDocumented(std::string_view Rest) {
  const auto Skip = [&](const char *Any) {
    Rest.remove_prefix(std::min(Rest.find_first_not_of(Any), Rest.size()));
  };
  const auto Take = [&](std::string_view Text) {
    const bool Found = Rest.starts_with(Text);
    Rest.remove_prefix(Found ? Text.size() : 0);
    return Found;
  };
  Take("%");
  Skip("# 0+-");
  if (!Take("*"))
    Skip("0123456789");
  if (Take("."))
    Skip("0123456789");
  Take("ll") || Take("l") || Take("h");
  return Rest.size() == 1 && std::strchr("%cdiouxXpeEfgGaAs", Rest[0]);
}

void Formatter::convert(const std::string &Specification) {
  const char Letter = Specification.back();
  // Without `*`, and without the lengths that only say "64 bits".
  std::string Plain;
  bool IsLong = false;
  for (const char C : Specification.substr(0, Specification.size() - 1)) {
    IsLong |= C == 'l';
    if (C == '*')
      Plain += std::to_string(take<int>());
    else if (C != 'l')
      Plain += C;
  }

  if (std::strchr("diouxXp", Letter) && (IsLong || Letter == 'p')) {
    append(Plain + "l" + Letter, take<long>());
  } else if (std::strchr("diouxXc", Letter)) {
    append(Plain + Letter, take<int>());
  } else if (Letter == 's') {
    const std::size_t Dot = Plain.find('.');
    const std::size_t Limit = Dot == std::string::npos
                                  ? Dot
                                  : std::strtoul(&Plain[Dot + 1], nullptr, 10);
    const auto String = take<std::uintptr_t>();
    append(Plain + Letter,
           String ? readString(Read, String, Limit).c_str() : "(null)");
  } else if (Letter == '%') {
    Output.Text += '%';
  } else {
    append(Plain + Letter, take<double>());
  }
}

} // namespace

std::string readString(const DeviceReader &Read, std::uintptr_t Address,
                       std::size_t Limit) {
  std::string Text;
  while (Text.size() < Limit) {
    const char C = *static_cast<const char *>(Read(Address++, 1));
    if (!C)
      break;
    Text += C;
  }
  return Text;
}

Formatted format(const DeviceReader &Read, std::uintptr_t Format,
                 std::uintptr_t Arguments) {
  const std::string Text = readString(Read, Format);
  Formatter Out(Read, Arguments);
  for (std::size_t I = 0; I < Text.size(); ++I) {
    if (Text[I] != '%') {
      Out.Output.Text += Text[I];
      continue;
    }
    const std::size_t Letter = std::min(
        Text.find_first_not_of("-+ #.*0123456789hlLjzt", I + 1), Text.size());
    const std::string Specification = Text.substr(I, Letter + 1 - I);
    if (!isDocumented(Specification))
      return {.Mistake =
                  "a GPU's printf does not take '" + Specification + "'"};
    Out.convert(Specification);
    I = Letter;
  }
  if (Out.Output.ArgumentCount > MostArguments)
    return {.Mistake = "a GPU's printf takes at most " +
                       std::to_string(MostArguments) + " arguments"};
  return Out.Output;
}

} // namespace acc2cuda::emulator
