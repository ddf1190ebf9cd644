#include "Printf.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace acc2cuda::emulator {

namespace {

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

void Formatter::convert(const std::string &Specification) {
  const char Letter = Specification.back();
  // Without `*`, and without the lengths that only say "64 bits".
  std::string Plain;
  bool IsLong = false;
  for (const char C : Specification.substr(0, Specification.size() - 1)) {
    if (std::strchr("lLjzt", C)) {
      IsLong = true;
    } else if (C != '*') {
      Plain += C;
    } else if (const int Width = take<int>();
               Width < 0 && Plain.back() == '.') {
      Plain.pop_back();
    } else {
      Plain += std::to_string(Width);
    }
  }

  if (std::strchr("diouxXp", Letter) && (IsLong || Letter == 'p')) {
    append(Plain + "l" + Letter, take<long>());
  } else if (std::strchr("diouxXc", Letter)) {
    append(Plain + Letter, take<int>());
  } else if (std::strchr("aAeEfFgG", Letter)) {
    append(Plain + Letter, take<double>());
  } else if (Letter == 's') {
    const std::size_t Dot = Plain.find('.');
    const std::size_t Limit = Dot == std::string::npos
                                  ? Dot
                                  : std::strtoul(&Plain[Dot + 1], nullptr, 10);
    const auto String = take<std::uintptr_t>();
    append(Plain + Letter,
           String ? readString(Read, String, Limit).c_str() : "(null)");
  } else {
    Output.Text += Letter == '%' ? "%" : Specification;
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
    const std::size_t Letter =
        Text[I] == '%' ? Text.find_first_not_of("-+ #.*0123456789hlLjzt", I + 1)
                       : std::string::npos;
    if (Letter == std::string::npos) {
      Out.Output.Text += Text[I];
    } else {
      Out.convert(Text.substr(I, Letter + 1 - I));
      I = Letter;
    }
  }
  return Out.Output;
}

} // namespace acc2cuda::emulator
