#include "Lexer.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace acc2cuda::ptx {

// <cctype> would follow the program's locale.
static bool isDigit(char C) { return C >= '0' && C <= '9'; }
static bool isInName(char C) {
  return isDigit(C) || (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') ||
         C == '_' || C == '$';
}

void Lexer::skipBlanks() {
  while (!Rest.empty()) {
    std::size_t Length = 1;
    if (Rest.starts_with("//")) {
      Length = std::min(Rest.find('\n'), Rest.size());
    } else if (Rest.starts_with("/*")) {
      Length = Rest.find("*/", 2);
      if (Length == std::string_view::npos)
        throw Error{"a comment does not end", Line};
      Length += 2;
    } else if (std::string_view(" \t\r\n\f\v").find(Rest[0]) ==
               std::string_view::npos) {
      return;
    }
    Line += std::ranges::count(Rest.substr(0, Length), '\n');
    Rest.remove_prefix(Length);
  }
}

/// A name takes its modifiers along, as in `ld.shared::cta.u32`. A directive
/// ends at the next dot, as in `.reg.b32`.
std::size_t Lexer::lengthOfWord() const {
  const bool IsDecimal =
      NextKind == Number &&
      (Rest.size() < 2 || Rest[0] != '0' || isDigit(Rest[1]) || Rest[1] == '.');
  std::size_t Length = 1;
  for (; Length < Rest.size(); ++Length) {
    const char C = Rest[Length];
    const bool IsExponentSign =
        IsDecimal && (C == '+' || C == '-') && (Rest[Length - 1] | ' ') == 'e';
    if (Rest.substr(Length).starts_with("::"))
      ++Length;
    else if (!isInName(C) && !IsExponentSign &&
             (C != '.' || NextKind == Directive))
      break;
  }
  return Length;
}

std::string_view Lexer::take() {
  const std::string_view Taken = Next;
  skipBlanks();
  std::size_t Length = 1;
  if (Rest.empty()) {
    NextKind = End;
    Length = 0;
  } else if (Rest[0] == '"') {
    NextKind = String;
    Length = Rest.find_first_of("\"\n", 1);
    if (Length == std::string_view::npos || Rest[Length++] != '"')
      throw Error{"a string does not end", Line};
  } else if (isInName(Rest[0]) || Rest[0] == '%' || Rest[0] == '.') {
    NextKind = Rest[0] == '.' ? Directive : isDigit(Rest[0]) ? Number : Name;
    Length = lengthOfWord();
  } else {
    NextKind = Punctuation;
  }
  Next = Rest.substr(0, Length);
  Rest.remove_prefix(Length);
  return Taken;
}

bool Lexer::takeIf(std::string_view Text) {
  if (Next != Text)
    return false;
  take();
  return true;
}

void Lexer::expect(std::string_view Text) {
  if (!takeIf(Text))
    failExpecting("'" + std::string(Text) + "'");
}

std::string_view Lexer::expect(Kind Wanted, const char *What) {
  if (NextKind != Wanted)
    failExpecting(What);
  return take();
}

void Lexer::failExpecting(const std::string &What) const {
  std::string Found(Next.substr(0, 60));
  std::ranges::replace_if(
      Found, [](char C) { return C < ' ' || C > '~'; }, '?');
  throw Error{"expected " + What + ", but found " +
                  (NextKind == End ? "the end" : "'" + Found + "'"),
              Line};
}

static std::optional<Operand> readNumber(std::string_view Text) {
  const auto Whole = [&](auto &Value, auto... Base) {
    const auto [Stop, Failure] =
        std::from_chars(Text.begin(), Text.end(), Value, Base...);
    return Failure == std::errc() && Stop == Text.end();
  };
  Operand Result{Operand::Integer};
  int Base = 10;
  const char Prefix = Text.size() > 2 && Text[0] == '0' ? Text[1] | ' ' : 0;
  if (Prefix == 'x' || Prefix == 'b' || Prefix == 'f' || Prefix == 'd') {
    Text.remove_prefix(2);
    Base = Prefix == 'b' ? 2 : 16;
    if (Prefix == 'f' || Prefix == 'd') {
      Result.Is = Prefix == 'f' ? Operand::Single : Operand::Double;
      if (Text.size() != (Prefix == 'f' ? 8 : 16))
        return std::nullopt;
    }
  } else if (Text.find_first_of(".eE") != std::string_view::npos) {
    double Value = 0;
    if (!Whole(Value))
      return std::nullopt;
    return Operand{.Is = Operand::Double,
                   .Bits = std::bit_cast<std::uint64_t>(Value)};
  } else if (Text[0] == '0') {
    Base = 8;
  }
  if (Text.ends_with('U'))
    Text.remove_suffix(1);
  return Whole(Result.Bits, Base) ? std::optional(Result) : std::nullopt;
}

Operand Lexer::takeNumber() {
  const bool Negative = takeIf("-");
  std::optional<Operand> Value =
      NextKind == Number ? readNumber(Next) : std::nullopt;
  if (!Value)
    failExpecting("a number");
  take();
  if (Negative && Value->Is == Operand::Integer)
    Value->Bits = -Value->Bits;
  else if (Negative)
    Value->Bits ^= 1ULL << (Value->Is == Operand::Single ? 31 : 63);
  return *Value;
}

std::uint64_t Lexer::takeCount(std::uint64_t Most) {
  const unsigned At = Line;
  const Operand Value = takeNumber();
  if (Value.Is != Operand::Integer || Value.Bits > Most)
    throw Error{"expected a whole number up to " + std::to_string(Most), At};
  return Value.Bits;
}

} // namespace acc2cuda::ptx
