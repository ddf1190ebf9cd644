// Changes to the user's text, named by the AST's locations. Any location may
// come from a macro: the macro is expanded only if the edit needs it.

#ifndef ACC2CUDA_EMIT_TEXT_EDITS_H
#define ACC2CUDA_EMIT_TEXT_EDITS_H

#include "clang/AST/Stmt.h"

#include <string>
#include <vector>

namespace acc2cuda {

/// A statement's extent takes in its closing `;` and, for an OpenACC construct,
/// both its directive and its body. Edits inside replaced text are dropped.
/// Insertions at one place nest like brackets: those made first are outermost.
class Edits {
public:
  enum class Action { Before, After, Replace };
  struct Edit {
    Action What;
    /// The statement or expression, or else the first and last token.
    const clang::Stmt *Node;
    clang::SourceRange Tokens;
    std::string Text;
  };

  void before(const clang::Stmt *S, std::string Text) {
    List.push_back({Action::Before, S, {}, std::move(Text)});
  }
  void after(const clang::Stmt *S, std::string Text) {
    List.push_back({Action::After, S, {}, std::move(Text)});
  }
  void replace(const clang::Stmt *S, std::string Text) {
    List.push_back({Action::Replace, S, {}, std::move(Text)});
  }
  void before(clang::SourceLocation Token, std::string Text) {
    List.push_back({Action::Before, nullptr, Token, std::move(Text)});
  }
  void after(clang::SourceLocation Token, std::string Text) {
    List.push_back({Action::After, nullptr, Token, std::move(Text)});
  }
  void replace(clang::SourceRange Tokens, std::string Text) {
    List.push_back({Action::Replace, nullptr, Tokens, std::move(Text)});
  }

  const std::vector<Edit> &list() const { return List; }

private:
  std::vector<Edit> List;
};

} // namespace acc2cuda

#endif
