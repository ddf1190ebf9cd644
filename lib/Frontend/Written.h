// A directive as tokens, cut into clauses but not yet parsed.

#ifndef ACC2CUDA_LIB_FRONTEND_WRITTEN_H
#define ACC2CUDA_LIB_FRONTEND_WRITTEN_H

#include "acc2cuda/Frontend/Unit.h"
#include "clang/Lex/Token.h"

namespace acc2cuda {

using Tokens = std::vector<clang::Token>;

/// The identifier or keyword that \p Tok spells, or "".
llvm::StringRef wordOf(const clang::Token &Tok);

/// The first \p Wanted that no bracket or `?` encloses, or the size.
size_t findOutermost(llvm::ArrayRef<clang::Token> List,
                     clang::tok::TokenKind Wanted);

/// The items of a list with commas; none if \p List is empty.
std::vector<llvm::ArrayRef<clang::Token>>
splitAtCommas(llvm::ArrayRef<clang::Token> List);

/// A word, and what stands in the parentheses after it.
struct WrittenClause {
  clang::Token Name;
  bool HasParentheses = false;
  clang::Token Open, Close;
  Tokens Argument;

  llvm::StringRef word() const { return wordOf(Name); }
  bool isOneOf(std::initializer_list<llvm::StringRef> Words) const {
    return llvm::is_contained(Words, word());
  }
  clang::SourceLocation location() const { return Name.getLocation(); }
};

struct WrittenDirective {
  clang::OpenACCDirectiveKind Kind;
  /// The words of its name: `parallel`, `loop`.
  std::vector<WrittenClause> Head;
  std::vector<WrittenClause> Clauses;

  bool has(std::initializer_list<llvm::StringRef> Words) const;
  Tokens tokens() const;
};

/// Nothing if \p Line is malformed, which is for Clang to put into words.
std::optional<WrittenDirective>
splitDirective(llvm::ArrayRef<clang::Token> Line);

/// Leaves the clauses that apply to the device we compile for, and no
/// `device_type` but that of `init`, `shutdown` and `set`.
void resolveDeviceType(const Unit &U, WrittenDirective &Written);

} // namespace acc2cuda

#endif
