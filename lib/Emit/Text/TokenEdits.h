// Edits in terms of the token log, shared by the host's and the device's text.

#ifndef ACC2CUDA_EMIT_TEXT_TOKENEDITS_H
#define ACC2CUDA_EMIT_TEXT_TOKENEDITS_H

#include "acc2cuda/Emit/Text/Edits.h"
#include "acc2cuda/Frontend/TokenLog.h"
#include "acc2cuda/Frontend/Unit.h"

#include <map>
#include <set>

namespace acc2cuda {

/// These give nothing for code that Clang made up.
std::optional<TokenRange> tokensOf(const TokenLog &Log,
                                   clang::SourceRange Range);
/// With the `;` that ends \p S, if it stands as a statement.
std::optional<TokenRange> tokensOf(const TokenLog &Log, const clang::Stmt *S);

/// The bracket that pairs with the one at \p Index.
unsigned matchingBracket(const TokenLog &Log, unsigned Index);

/// Appends \p Text, after a space if the two would read as one token.
void appendTokens(std::string &Out, llvm::StringRef Text);
/// The same for text that stands for \p Tok, whose spacing it keeps.
void appendToken(std::string &Out, const clang::Token &Tok,
                 llvm::StringRef Text);

/// What becomes of one token.
struct TokenChange {
  std::string Before, After;
  /// Empty for all but the first of several tokens that are replaced together.
  std::optional<std::string> Replacement;
  /// The token before it is replaced along with it.
  bool Continues = false;

  bool operator==(const TokenChange &) const = default;
};
using TokenChanges = std::map<unsigned, TokenChange>;

class TokenEdits {
public:
  TokenEdits() = default;
  TokenEdits(const Unit &U, const Edits &Changes) { add(U, Changes); }

  void add(const Unit &U, const Edits &Changes);
  /// Each instantiation of a template may ask for the same, which is done once.
  void wrap(TokenRange Range, std::string Before, std::string After);
  /// Of two replacements of the same tokens, the first holds.
  void replace(TokenRange Range, std::string Text);
  /// Puts the line \p Pragma directly before the loop that starts at \p Token,
  /// or before the one that replaces it.
  void hint(unsigned Token, std::string Pragma);

  /// The widest replacement that takes in \p Range.
  std::optional<TokenRange> replacementAround(TokenRange Range) const;
  /// The outcome of the edits that lie in \p Within.
  TokenChanges resolve(TokenRange Within) const;

private:
  struct Insertion {
    TokenRange Range;
    std::string Before, After;
    /// It belongs to a place between tokens, not to the code in Range.
    bool AtToken = false;
  };
  struct Replacement {
    unsigned Last;
    std::string Text;
  };

  std::vector<Insertion> Insertions;
  std::set<std::tuple<unsigned, unsigned, std::string>> Wrapped;
  /// By first token; none overlap.
  std::map<unsigned, Replacement> Replacements;
  std::map<unsigned, std::string> Hints;
};

} // namespace acc2cuda

#endif
