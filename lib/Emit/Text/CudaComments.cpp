#include "CudaComments.h"

#include "CudaMarks.h"
#include "CudaText.h"

using namespace clang;

namespace acc2cuda {

Gap::Gap(const Unit &U, FileID File, unsigned Begin, unsigned End)
    : IsEmpty(Begin == End) {
  const SourceManager &SM = U.Context.getSourceManager();
  StringRef Buffer = SM.getBufferData(File);
  auto CountBreaks = [&](unsigned From, unsigned To) {
    Breaks =
        std::clamp<unsigned>(Buffer.slice(From, To).count('\n'), Breaks, 2);
  };
  if (Buffer.slice(Begin, End).trim().empty()) {
    CountBreaks(Begin, End);
    return;
  }

  Lexer Raw(SM.getLocForStartOfFile(File), U.Context.getLangOpts(),
            Buffer.begin(), Buffer.begin() + Begin, Buffer.end());
  Raw.SetCommentRetentionState(true);
  bool InDirective = false;
  unsigned SkippedUntil = 0;
  for (Token Tok;;) {
    Raw.LexFromRawLexer(Tok);
    unsigned Offset = std::min(SM.getFileOffset(Tok.getLocation()), End);
    if (Offset >= SkippedUntil)
      CountBreaks(Begin, Offset);
    if (Offset == End || Tok.is(tok::eof))
      return;
    if (Tok.isAtStartOfLine())
      InDirective = Tok.is(tok::hash);
    if (SourceLocation Until = U.Tokens.endOfSkipped(Tok.getLocation());
        Until.isValid())
      SkippedUntil = SM.getFileOffset(Until);
    Begin = Offset + Tok.getLength();
    if (Tok.is(tok::comment) && !InDirective && Offset >= SkippedUntil)
      Comments.push_back(
          {std::exchange(Breaks, 0), cleaned(Buffer.slice(Offset, Begin))});
  }
}

void separate(std::string &Out, unsigned Breaks) {
  unsigned Have = StringRef(Out).size() - StringRef(Out).rtrim('\n').size();
  if (Breaks > Have)
    Out.append(Breaks - Have, '\n');
  else if (Have == 0)
    Out += ' ';
}

void appendComments(std::string &Out, ArrayRef<Gap::Comment> Comments) {
  for (const Gap::Comment &Comment : Comments) {
    separate(Out, Comment.Breaks);
    Out += Comment.Text;
    if (Comment.Text.starts_with("//"))
      Out += '\n';
  }
}

std::optional<Gap> gapBefore(const Unit &U, unsigned Token) {
  if (Token >= U.Tokens.size())
    return std::nullopt;
  TokenLog::Piece Next = U.Tokens.piece(Token);
  if (Next.Tokens.First != Token)
    return std::nullopt;
  unsigned Begin = 0;
  if (Token > 0) {
    // Text that was included in between hides only the comments above it.
    const SourceManager &SM = U.Context.getSourceManager();
    TokenLog::Piece Previous = U.Tokens.piece(Token - 1);
    std::pair<FileID, unsigned> At = {Previous.File, Previous.End};
    while (At.first.isValid() && At.first != Next.File)
      At = SM.getDecomposedIncludedLoc(At.first);
    Begin = At.first.isValid() ? At.second : 0;
  }
  if (Begin > Next.Begin)
    return std::nullopt;
  return Gap(U, Next.File, Begin, Next.Begin);
}

std::string CudaText::commentsBefore(unsigned Token, bool Adjacent) const {
  std::optional<Gap> Before = gapBefore(U, Token);
  if (!Before || (Adjacent && Before->Breaks > 1))
    return "";
  ArrayRef<Gap::Comment> Comments = Before->Comments;
  if (Token > 0 && U.Tokens[Token - 1].isOneOf(tok::semi, tok::r_brace))
    Comments = Comments.drop_while([](auto &C) { return C.Breaks == 0; });
  for (size_t Index = Comments.size(); Adjacent && Index-- > 0;)
    if (Comments[Index].Breaks > 1) {
      Comments = Comments.drop_front(Index);
      break;
    }
  if (Comments.empty())
    return "";
  std::string Result;
  appendComments(Result, Comments);
  separate(Result, Before->Breaks);
  return StringRef(Result).ltrim().str();
}

std::string CudaText::commentsAfter(unsigned Token) const {
  std::optional<Gap> After = gapBefore(U, Token + 1);
  if (!After || U.Tokens.piece(Token).File != U.Tokens.piece(Token + 1).File)
    return "";
  ArrayRef<Gap::Comment> Comments = After->Comments;
  if (U.Tokens[Token + 1].isNot(tok::r_brace))
    Comments = Comments.take_while([](auto &C) { return C.Breaks == 0; });
  std::string Result;
  appendComments(Result, Comments);
  return Result;
}

} // namespace acc2cuda
