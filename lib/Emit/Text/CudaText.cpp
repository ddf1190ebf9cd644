// Writes the user's tokens with their edits, and keeps the macros that it can.

#include "CudaText.h"

#include "CudaComments.h"
#include "CudaMarks.h"
#include "acc2cuda/Emit/Text/HostSource.h"

using namespace clang;

namespace acc2cuda {

static bool endsWithEmptyLine(StringRef Text) {
  for (Text = Text.rtrim(' '); Text.ends_with(StringRef(&MarkEnd, 1));)
    Text = Text.take_front(Text.rfind(OriginMark)).rtrim(' ');
  return Text.ends_with("\n");
}

/// Writes one range of tokens.
class CudaText::Writer {
public:
  Writer(CudaText &Text, TokenRange Range, const TokenEdits &Changes);
  std::string run();

private:
  /// Macros by the location of their name.
  using MacroTable = llvm::DenseMap<SourceLocation, TokenLog::Expansion>;

  void writeToken(unsigned Index);
  void appendCopy(unsigned Index, StringRef Spelling);
  void writeGap(unsigned Index);
  void appendBefore(StringRef Inserted, unsigned Index);
  bool keepInvocation(const TokenLog::Piece &Piece);
  std::optional<std::string> editArguments(const TokenLog::Piece &Piece,
                                           bool QuotesArguments);
  unsigned keepConstant(unsigned Index, unsigned Limit,
                        const MacroTable &Macros);
  void writeUse(TokenRange Tokens, std::vector<TokenLog::Expansion> Macros,
                StringRef Invocation);
  TokenChange changeInside(TokenRange Tokens, unsigned Index) const;
  SmallVector<SourceLocation> pathOf(SourceLocation Where) const;

  CudaText &Text;
  const Unit &U;
  const TokenLog &Log;
  const SourceManager &SM;
  TokenRange Range;
  TokenChanges Changed;
  std::string Out;
};

CudaText::Writer::Writer(CudaText &Text, TokenRange Range,
                         const TokenEdits &Changes)
    : Text(Text), U(Text.U), Log(U.Tokens), SM(U.Context.getSourceManager()),
      Range(Range), Changed(Changes.resolve(Range)) {
  for (unsigned Index = Range.First; Index <= Range.Last; ++Index)
    if (auto Respelled = Text.Names.respell(Index))
      if (TokenChange &Change = Changed[Index]; !Change.Replacement)
        Change.Replacement = std::move(Respelled);
}

void CudaText::Writer::writeGap(unsigned Index) {
  auto Change = Changed.find(Index);
  if (Change != Changed.end() && Change->second.Continues)
    return;
  std::optional<Gap> Between = gapBefore(U, Index);
  if (!Between || Between->IsEmpty) {
    if (!Between && Log[Index].hasLeadingSpace())
      Out += ' ';
    return;
  }
  // A declaration that is left out takes its comments with it.
  auto IsDropped = [&](unsigned Token) {
    auto At = Changed.find(Token);
    while (At != Changed.end() && At->second.Continues)
      --At;
    return At != Changed.end() && At->second.Replacement == "" &&
           (Token != At->first ||
            (Changed.contains(Token + 1) && Changed[Token + 1].Continues));
  };
  ArrayRef<Gap::Comment> Comments = Between->Comments;
  auto Trails = [](const Gap::Comment &C) { return C.Breaks == 0; };
  if (IsDropped(Index - 1) && Log[Index - 1].isOneOf(tok::semi, tok::r_brace))
    Comments = Comments.drop_while(Trails);
  if (IsDropped(Index) && Log[Index].isNot(tok::kw_for) && !Log.pragma(Index)) {
    appendComments(Out, Comments.take_while(Trails));
    return;
  }
  // What is left out of a line of its own leaves no blank one.
  auto Previous = Changed.find(Index - 1);
  const bool Emptied = Previous != Changed.end() &&
                       Previous->second.Replacement == "" && Comments.empty() &&
                       Between->Breaks > 0 && endsWithEmptyLine(Out);
  appendComments(Out, Comments);
  separate(Out, Between->Breaks - Emptied);
  if (Between->Breaks > 0 || !Comments.empty())
    Out += mark(Log[Index].getLocation());
}

/// Text that asks for a line of its own adds no blank one.
void CudaText::Writer::appendBefore(StringRef Inserted, unsigned Index) {
  if (endsWithEmptyLine(Out))
    Inserted.consume_front("\n");
  appendTokens(Out, Inserted);
  // The token stays its own line's, whatever the text says of itself.
  if (Inserted.contains(OriginMark))
    Out += mark(Log[Index].getLocation());
}

void CudaText::Writer::appendCopy(unsigned Index, StringRef Spelling) {
  appendTokens(Out, Spelling);
  // No node is known by these, and other code looks for them.
  if (!Spelling.empty() &&
      !Log[Index].isOneOf(tok::l_paren, tok::l_square, tok::r_brace, tok::semi,
                          tok::comma))
    Out.insert(Out.size() - Spelling.size(),
               CopyMark +
                   std::to_string(Log[Index].getLocation().getRawEncoding()) +
                   MarkEnd);
}

void CudaText::Writer::writeToken(unsigned Index) {
  auto Found = Changed.find(Index);
  TokenChange Change = Found == Changed.end() ? TokenChange() : Found->second;
  appendBefore(Change.Before, Index);
  const TokenLog::Pragma *Pragma = Log.pragma(Index);
  if (Change.Replacement && Change.Replacement == Text.Names.respell(Index)) {
    appendCopy(Index, *Change.Replacement);
  } else if (Change.Replacement) {
    appendTokens(Out, *Change.Replacement);
  } else if (!Pragma) {
    appendCopy(Index, cleaned(Log.spelling(Index)));
  } else if (Pragma->isOpenACC()) {
    if ((!Change.Before.empty() || !Log[Index].getLocation().isFileID() ||
         Index == Range.First) &&
        !endsWithEmptyLine(Out))
      separate(Out, 1);
    Out += comment("#pragma " + Pragma->Text);
  }
  appendTokens(Out, Change.After);
}

/// The change to a token, less what stands outside \p Tokens.
TokenChange CudaText::Writer::changeInside(TokenRange Tokens,
                                           unsigned Index) const {
  auto Found = Changed.find(Index);
  TokenChange Change = Found == Changed.end() ? TokenChange() : Found->second;
  if (Index == Tokens.First)
    Change.Before.clear();
  if (Index == Tokens.Last)
    Change.After.clear();
  return Change;
}

void CudaText::Writer::writeUse(TokenRange Tokens,
                                std::vector<TokenLog::Expansion> Macros,
                                StringRef Invocation) {
  MacroUse &Use = Text.Uses.emplace_back(MacroUse{std::move(Macros), {}});
  for (unsigned Index = Tokens.First; Index <= Tokens.Last; ++Index)
    if (const IdentifierInfo *Name = Log[Index].getIdentifierInfo();
        Name && !Log[Index].isExpandDisabled())
      Use.Identifiers.push_back(Name);
  for (unsigned Index = Tokens.First; Index <= Tokens.Last; ++Index)
    if (!changeInside(Tokens, Index).Replacement)
      Use.Tokens.push_back(Index);
  appendBefore(Changed[Tokens.First].Before, Tokens.First);
  appendTokens(Out, UseMark + std::to_string(Text.Uses.size() - 1) + MarkEnd +
                        Invocation.str() + UseEnd);
  appendTokens(Out, Changed[Tokens.Last].After);
}

/// The invocation's text with the edits made in its arguments, if that has the
/// same outcome as making them in its expansion.
std::optional<std::string>
CudaText::Writer::editArguments(const TokenLog::Piece &Piece,
                                bool QuotesArguments) {
  std::map<unsigned, std::pair<TokenChange, unsigned>> ByOffset;
  int Depth = 0;
  unsigned PreviousEnd = 0;
  StringRef Buffer = SM.getBufferData(Piece.File);
  for (unsigned Index = Piece.Tokens.First; Index <= Piece.Tokens.Last;
       ++Index) {
    TokenChange Change = changeInside(Piece.Tokens, Index);
    bool Edited = Change != TokenChange();
    auto [File, Offset] = SM.getDecomposedSpellingLoc(Log[Index].getLocation());
    if (Log.pragma(Index) || (Edited && QuotesArguments))
      return std::nullopt;
    if (File != Piece.File || Offset < Piece.Begin || Offset >= Piece.End) {
      if (Edited || Depth > 0)
        return std::nullopt;
      continue;
    }
    // What an edit opens must close in the same argument.
    if ((Depth > 0 || Change.Continues) &&
        (PreviousEnd > Offset ||
         !Buffer.slice(PreviousEnd, Offset).trim().empty()))
      return std::nullopt;
    PreviousEnd = Offset + Log[Index].getLength();
    std::string Old = Change.Replacement ? Log.spelling(Index) : "";
    if (Old == "(" || Old == ")")
      return std::nullopt;
    for (char C :
         Change.Before + Change.Replacement.value_or("") + Change.After) {
      Depth += (C == '(') - (C == ')');
      if (Depth < 0 || C == '\n' || C == UseMark || (C == ',' && Depth == 0))
        return std::nullopt;
    }
    // An argument that is used twice must change alike both times.
    if (ByOffset.try_emplace(Offset, Change, PreviousEnd).first->second.first !=
        Change)
      return std::nullopt;
  }
  if (Depth != 0)
    return std::nullopt;

  std::string Result;
  unsigned Copied = Piece.Begin;
  for (const auto &[Offset, Entry] : ByOffset) {
    const auto &[Change, End] = Entry;
    Result += cleaned(Buffer.slice(Copied, Offset));
    Result += Change.Before;
    Result += Change.Replacement.value_or(cleaned(Buffer.slice(Offset, End)));
    Result += Change.After;
    Copied = End;
  }
  return Result + cleaned(Buffer.slice(Copied, Piece.End));
}

bool CudaText::Writer::keepInvocation(const TokenLog::Piece &Piece) {
  if (!Range.contains(Piece.Tokens))
    return false;
  std::vector<TokenLog::Expansion> Macros = Log.expansions(Piece);
  // What a system macro uses is its own affair.
  llvm::erase_if(Macros, [&](const TokenLog::Expansion &Macro) {
    return Macro.Where.isMacroID() && SM.isInSystemMacro(Macro.Where) &&
           !SM.isInSystemHeader(SM.getExpansionLoc(Macro.Where));
  });
  bool QuotesArguments = false;
  for (const TokenLog::Expansion &Macro : Macros) {
    if (!isPortable(U, Macro))
      return false;
    for (const Token &Tok : Macro.Definition->tokens())
      QuotesArguments |= Tok.isOneOf(tok::hash, tok::hashhash);
  }
  std::optional<std::string> Invocation = editArguments(Piece, QuotesArguments);
  if (Macros.empty() || !Invocation)
    return false;
  // Conditional lines among the arguments would need their own macros.
  for (StringRef Line : llvm::split(*Invocation, '\n'))
    if (Line.ltrim().starts_with("#"))
      return false;
  writeUse(Piece.Tokens, std::move(Macros), *Invocation);
  return true;
}

/// The names of the macros, and the uses of parameters, that led to the token
/// at \p Where, outermost first.
SmallVector<SourceLocation>
CudaText::Writer::pathOf(SourceLocation Where) const {
  if (Where.isFileID())
    return {};
  SourceLocation Site = SM.getImmediateExpansionRange(Where).getBegin();
  SmallVector<SourceLocation> Path = pathOf(Site);
  Path.push_back(Site);
  if (SM.isMacroArgExpansion(Where))
    Path.append(pathOf(SM.getImmediateSpellingLoc(Where)));
  return Path;
}

/// Inside a macro that is written out, keeps one without parameters that starts
/// at \p Index. Returns how many tokens it stands for.
unsigned CudaText::Writer::keepConstant(unsigned Index, unsigned Limit,
                                        const MacroTable &Macros) {
  SmallVector<SourceLocation> Path = pathOf(Log[Index].getLocation());
  for (size_t Depth = 1; Depth <= Path.size(); ++Depth) {
    auto Outer = Macros.find(Path[Depth - 1]);
    if (Outer == Macros.end() || Outer->second.Definition->isFunctionLike())
      continue;
    ArrayRef<SourceLocation> Prefix = ArrayRef(Path).take_front(Depth);
    auto IsInside = [&](unsigned Token) {
      return ArrayRef<SourceLocation>(pathOf(Log[Token].getLocation()))
                 .take_front(Depth) == Prefix;
    };
    TokenRange Whole = Log.piece(Index).Tokens, Tokens = {Index, Index};
    while (Tokens.Last < Whole.Last && IsInside(Tokens.Last + 1))
      ++Tokens.Last;
    bool Fits =
        Tokens.Last <= Limit && (Index == Whole.First || !IsInside(Index - 1));
    for (unsigned Token = Index; Fits && Token <= Tokens.Last; ++Token)
      Fits = changeInside(Tokens, Token) == TokenChange() && !Log.pragma(Token);

    std::vector<TokenLog::Expansion> Needed = {Outer->second};
    if (!SM.isInSystemHeader(Outer->second.Definition->getDefinitionLoc()))
      for (const auto &[Where, Macro] : Macros)
        if (llvm::is_contained(pathOf(Where), Outer->first) &&
            !SM.isInSystemMacro(Where))
          Needed.push_back(Macro);
    // One that names a macro with parameters takes tokens from outside.
    Fits &= llvm::all_of(Needed, [&](const TokenLog::Expansion &Macro) {
      return isPortable(U, Macro) && Macro.Definition->isObjectLike();
    });
    if (Fits) {
      writeUse(Tokens, std::move(Needed), Outer->second.Name->getName());
      return Tokens.Last - Index + 1;
    }
  }
  return 0;
}

std::string CudaText::Writer::run() {
  Out = mark(Log[Range.First].getLocation());
  for (unsigned Index = Range.First; Index <= Range.Last;) {
    if (Index > Range.First)
      writeGap(Index);
    TokenLog::Piece Piece = Log.piece(Index);
    unsigned Limit = std::min(Piece.Tokens.Last, Range.Last);
    if (!Piece.IsMacro) {
      writeToken(Index);
    } else if (!keepInvocation(Piece)) {
      MacroTable Macros;
      for (const TokenLog::Expansion &Macro : Log.expansions(Piece))
        Macros.try_emplace(Macro.Where, Macro);
      while (Index <= Limit) {
        unsigned Kept = keepConstant(Index, Limit, Macros);
        if (Kept == 0)
          writeToken(Index);
        Index += std::max(Kept, 1U);
        if (Index <= Limit && Log[Index].hasLeadingSpace())
          Out += ' ';
      }
    }
    Index = Limit + 1;
  }
  return Out;
}

std::string CudaText::write(TokenRange Range, const TokenEdits &Changes) {
  return Writer(*this, Range, Changes).run();
}

} // namespace acc2cuda
