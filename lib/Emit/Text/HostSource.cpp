#include "acc2cuda/Emit/Text/HostSource.h"

#include "TokenEdits.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace acc2cuda {

std::string quoted(StringRef Text) {
  std::string Result = "\"";
  for (unsigned char C : Text) {
    // A second question mark could start a trigraph.
    if (C == '"' || C == '\\' || (C == '?' && Result.back() == '?'))
      Result += {'\\', char(C)};
    else if (C == '\n' || C == '\t')
      Result += C == '\n' ? "\\n" : "\\t";
    else if (isPrintable(C))
      Result += char(C);
    else
      Result +=
          {'\\', char('0' + C / 64), char('0' + C / 8 % 8), char('0' + C % 8)};
  }
  return Result + '"';
}

std::string comment(StringRef Text) {
  std::string Result = "// ";
  for (char C : Text)
    Result += isASCII(C) && !isPrintable(C) ? ' ' : C;
  Result.resize(StringRef(Result).rtrim(' ').size());
  // These would join the next line to the comment.
  if (Result.ends_with('\\') || Result.ends_with("?\?/"))
    Result += " //";
  return Result + '\n';
}

/// The tokens of \p S, unless they would not stand for it.
static std::optional<TokenRange> writtenTokens(const Unit &U, const Stmt *S) {
  if (const auto *E = dyn_cast<Expr>(S); E && E->isImplicitCXXThis())
    return std::nullopt;
  return tokensOf(U.Tokens, S);
}

static std::string printed(const Unit &U, const Stmt *S) {
  std::string Result;
  llvm::raw_string_ostream Out(Result);
  S->printPretty(Out, nullptr, U.Context.getPrintingPolicy(), 0, " ");
  return Result;
}

std::string hostText(const Unit &U, const Stmt *S, const Edits &Changes) {
  auto Range = writtenTokens(U, S);
  if (!Range)
    return printed(U, S);
  TokenChanges Changed = TokenEdits(U, Changes).resolve(*Range);
  std::string Result;
  for (unsigned Index = Range->First; Index <= Range->Last; ++Index) {
    TokenChange &Change = Changed[Index];
    std::string Text = Change.Before;
    appendTokens(Text, Change.Replacement.value_or(U.Tokens.spelling(Index)));
    appendTokens(Text, Change.After);
    appendToken(Result, U.Tokens[Index], Text);
  }
  return Result;
}

std::string spelledText(const Unit &U, const Stmt *S) {
  auto Range = writtenTokens(U, S);
  if (!Range)
    return printed(U, S);
  const SourceManager &SM = U.Context.getSourceManager();
  std::string Result;
  for (unsigned Index = Range->First; Index <= Range->Last; ++Index) {
    TokenLog::Piece Piece = U.Tokens.piece(Index);
    if (!Piece.IsMacro || !Range->contains(Piece.Tokens) ||
        U.Tokens.expansions(Piece).empty()) {
      appendToken(Result, U.Tokens[Index], U.Tokens.spelling(Index));
      continue;
    }
    SmallVector<StringRef> Words;
    llvm::SplitString(
        SM.getBufferData(Piece.File).slice(Piece.Begin, Piece.End), Words);
    llvm::erase(Words, "\\");
    appendToken(Result, U.Tokens[Index], llvm::join(Words, " "));
    Index = Piece.Tokens.Last;
  }
  return Result;
}

} // namespace acc2cuda
