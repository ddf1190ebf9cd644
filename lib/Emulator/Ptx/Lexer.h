// The tokens of PTX, one at a time.

#ifndef ACC2CUDA_LIB_EMULATOR_PTX_LEXER_H
#define ACC2CUDA_LIB_EMULATOR_PTX_LEXER_H

#include "Syntax.h"

namespace acc2cuda::ptx {

class Lexer {
public:
  enum Kind { End, Name, Directive, Number, String, Punctuation };

  explicit Lexer(std::string_view Text) : Rest(Text) { take(); }

  // Of the token that comes next.
  [[nodiscard]] Kind kind() const { return NextKind; }
  [[nodiscard]] std::string_view peek() const { return Next; }
  [[nodiscard]] unsigned line() const { return Line; }

  std::string_view take();
  bool takeIf(std::string_view Text);
  void expect(std::string_view Text);
  /// \p What completes "expected ...".
  std::string_view expect(Kind Wanted, const char *What);
  /// An integer or a real number, with its sign.
  Operand takeNumber();
  /// A whole number from 0 to \p Most.
  std::uint64_t takeCount(std::uint64_t Most);

  [[noreturn]] void failExpecting(const std::string &What) const;

private:
  void skipBlanks();
  [[nodiscard]] std::size_t lengthOfWord() const;

  std::string_view Rest, Next;
  Kind NextKind = End;
  unsigned Line = 1;
};

} // namespace acc2cuda::ptx

#endif
