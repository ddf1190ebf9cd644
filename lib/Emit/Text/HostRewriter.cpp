// The host file: the user's own, with edits, and every line where it was.

#include "TokenEdits.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Rewrites only the pieces of a file that change. What lies between them,
/// preprocessor directives included, is copied.
class HostRewriter {
public:
  HostRewriter(const Unit &U, const Edits &Changes);
  std::string write(FileID File);

private:
  /// New text for the characters up to End, or an included file.
  struct Patch {
    unsigned End;
    std::string Text;
    FileID Included;
  };

  void dropRegister(TokenEdits &Changes, unsigned Index) const;
  void isolate(std::string &Added, unsigned Token) const;
  bool touchesDirective(unsigned Index) const;
  bool mustStayAsleep(unsigned Index) const;
  std::string rewrite(const TokenLog::Piece &Piece);
  std::string expandedToken(unsigned Index) const;
  void inlineHeaders();
  bool patchInclude(const TokenLog::Include &Include);
  std::string lineDirective(FileID File, unsigned Offset) const;

  const Unit &U;
  const TokenLog &Log;
  const SourceManager &SM;
  TokenChanges Changed;
  std::map<FileID, std::map<unsigned, Patch>> Patches;
};

} // namespace

/// \p Text, in which \p Name is no macro.
static std::string withoutMacro(StringRef Name, StringRef Text) {
  return llvm::formatv("\n#pragma push_macro(\"{0}\")\n#undef {0}\n{1}\n"
                       "#pragma pop_macro(\"{0}\")\n",
                       Name, Text);
}

/// Sets text that is added at \p Token apart from the user's.
void HostRewriter::isolate(std::string &Added, unsigned Token) const {
  // Its macros are expanded already, but `#define n (n + 1)` leaves its name.
  llvm::SetVector<const IdentifierInfo *> Macros;
  for (StringRef Rest = Added; !Rest.empty();) {
    StringRef Word =
        Rest.take_while([](char C) { return isAsciiIdentifierContinue(C); });
    Rest = Rest.drop_front(std::max<size_t>(Word.size(), 1));
    auto Name = U.Context.Idents.find(Word);
    if (Name == U.Context.Idents.end() || !Name->second->hadMacroDefinition())
      continue;
    const MacroInfo *Macro =
        Log.preprocessor()
            .getMacroDefinitionAtLoc(
                Name->second, SM.getExpansionLoc(Log[Token].getLocation()))
            .getMacroInfo();
    if (Macro && !SM.isInSystemHeader(Macro->getDefinitionLoc()) &&
        llvm::any_of(Macro->tokens(), [&](const clang::Token &Part) {
          return Part.getIdentifierInfo() == Name->second;
        }))
      Macros.insert(Name->second);
  }
  // A debugger would stop in its lines if they counted as the user's next ones.
  if (StringRef(Added).trim().contains('\n'))
    Added.insert(0, "\n#line 1 \"<acc2cuda>\"\n");
  for (const IdentifierInfo *Macro : Macros)
    Added = withoutMacro(Macro->getName(), Added);
}

HostRewriter::HostRewriter(const Unit &U, const Edits &Changes)
    : U(U), Log(U.Tokens), SM(U.Context.getSourceManager()) {
  TokenEdits All(U, Changes);
  std::vector<unsigned> Directives;
  for (unsigned Index = 0; Index < Log.size(); ++Index) {
    if (Log[Index].is(tok::kw_register))
      dropRegister(All, Index);
    else if (const TokenLog::Pragma *Pragma = Log.pragma(Index))
      if (Pragma->isOpenACC() || mustStayAsleep(Index) ||
          (Pragma->isLoopHint() && touchesDirective(Index)))
        Directives.push_back(Index);
  }
  Changed = All.resolve({0, Log.size()});
  for (auto &[Index, Change] : Changed) {
    isolate(Change.Before, Index);
    isolate(Change.After, Index);
    if (Change.Replacement)
      isolate(*Change.Replacement, Index);
  }
  for (unsigned Index : Directives) {
    TokenChange &Change = Changed[Index];
    std::string Comment = comment("#pragma " + Log.pragma(Index)->Text);
    if ((Change.Before + Change.Replacement.value_or("")).starts_with('\n'))
      Comment.pop_back();
    Change.Before.insert(0, Comment);
    Change.Replacement = Change.Replacement.value_or("");
  }

  for (auto At = Changed.begin(); At != Changed.end();) {
    TokenLog::Piece Piece = Log.piece(At->first);
    Patches[Piece.File][Piece.Begin] = {Piece.End, rewrite(Piece), FileID()};
    At = Changed.upper_bound(Piece.Tokens.Last);
  }
  inlineHeaders();
}

/// Launches take the addresses of variables, which `register` forbids.
void HostRewriter::dropRegister(TokenEdits &Changes, unsigned Index) const {
  if (SM.isInSystemHeader(SM.getSpellingLoc(Log[Index].getLocation())))
    return;
  for (unsigned Next = Index;
       Next < Log.size() && !Log[Next].isOneOf(tok::semi, tok::l_brace); ++Next)
    if (Log[Next].is(tok::kw_asm))
      return;
  // In `register i;` it is all that makes a declaration.
  const Token &Previous = Log[Index ? Index - 1 : 0];
  bool Alone = (!Previous.getIdentifierInfo() || Index == 0) &&
               (Log[Index + 1].is(tok::star) ||
                (Log[Index + 1].is(tok::identifier) &&
                 Log[Index + 2].isOneOf(tok::semi, tok::comma, tok::equal,
                                        tok::l_square, tok::r_paren)));
  Changes.replace({Index, Index}, Alone ? "int" : "");
}

/// -acc=multicore turns OpenMP on for its own directives, not for the user's.
bool HostRewriter::mustStayAsleep(unsigned Index) const {
  return U.Options.Multicore && !U.Options.OpenMp &&
         Log.pragma(Index)->Text.starts_with("omp ") &&
         !SM.isInSystemHeader(Log[Index].getLocation());
}

/// Such a hint would no longer be followed by its loop.
bool HostRewriter::touchesDirective(unsigned Index) const {
  while (Index > 0 && Log.pragma(Index - 1))
    --Index;
  for (; Index < Log.size() && Log.pragma(Index); ++Index)
    if (Log.pragma(Index)->isOpenACC())
      return true;
  return false;
}

std::string HostRewriter::expandedToken(unsigned Index) const {
  if (const TokenLog::Pragma *Pragma = Log.pragma(Index))
    return "_Pragma(" + quoted(Pragma->Text) + ")";
  std::string Text = Log.spelling(Index);
  // The name of a macro within its own expansion must not expand again.
  if (Log[Index].isExpandDisabled() && Log[Index].getLocation().isMacroID())
    return withoutMacro(Text, Text);
  return Text;
}

std::string HostRewriter::rewrite(const TokenLog::Piece &Piece) {
  auto [First, Last] = Piece.Tokens;
  bool KeepsText = true;
  for (auto At = Changed.lower_bound(First);
       At != Changed.end() && At->first <= Last; ++At)
    KeepsText &= !At->second.Replacement &&
                 (At->first == First || At->second.Before.empty()) &&
                 (At->first == Last || At->second.After.empty());

  std::string Result;
  if (KeepsText) {
    Result = Changed[First].Before;
    if (!Result.empty())
      Result += "\n" + lineDirective(Piece.File, Piece.Begin);
    Result += SM.getBufferData(Piece.File).slice(Piece.Begin, Piece.End);
    if (!Changed[Last].After.empty())
      Result += (Log.pragma(Last) ? "\n" : " ") + Changed[Last].After;
    return Result;
  }
  for (unsigned Index = First; Index <= Last; ++Index) {
    const TokenChange &Change = Changed[Index];
    std::string Text = Change.Before;
    appendTokens(Text, Change.Replacement.value_or(expandedToken(Index)));
    appendTokens(Text, Change.After);
    appendToken(Result, Log[Index], Text);
    if (Index < Last && StringRef(Text).contains('\n'))
      Result += "\n" + lineDirective(Piece.File, Piece.Begin);
  }
  return Result;
}

/// Returns whether \p Include had to change, now that some headers do.
bool HostRewriter::patchInclude(const TokenLog::Include &Include) {
  auto [File, Begin] = SM.getDecomposedLoc(Include.Extent.getBegin());
  auto Own = Patches.find(File);
  if (!Include.File || (Own != Patches.end() && Own->second.contains(Begin)))
    return false;
  // A header that has moved no longer finds its neighbours, and one that was
  // written in place is no longer known to `#pragma once`.
  bool Moved =
      Own != Patches.end() && File != SM.getMainFileID() && !Include.Angled;
  auto IsInlinedOnce = [&](const auto &Entry) {
    return SM.getFileEntryRefForID(Entry.first) == Include.File &&
           Log.preprocessor()
               .getHeaderSearchInfo()
               .getFileInfo(*Include.File)
               .isPragmaOnce;
  };
  if (!Moved &&
      (Include.Entered.isValid() ? !Patches.contains(Include.Entered)
                                 : llvm::none_of(Patches, IsInlinedOnce)))
    return false;
  if (!SM.getFileEntryRefForID(File)) {
    U.error(SM.getLocForStartOfFile(Include.Entered),
            "a header with OpenACC directives cannot be read by -include; "
            "name it in an #include line");
    return false;
  }
  Patches[File][Begin] = {SM.getFileOffset(Include.Extent.getEnd()), "",
                          Include.Entered};
  if (Include.Entered.isValid())
    Patches.try_emplace(Include.Entered);
  return true;
}

void HostRewriter::inlineHeaders() {
  Patches.try_emplace(SM.getMainFileID());
  for (bool Again = Patches.size() > 1; Again;) {
    Again = false;
    for (const TokenLog::Include &Include : llvm::reverse(Log.includes()))
      Again |= patchInclude(Include);
  }
  for (unsigned Index = 0; Index < Log.size(); ++Index)
    if (Log.pragma(Index) && Log.pragma(Index)->Text == "once")
      if (TokenLog::Piece Piece = Log.piece(Index);
          Patches.contains(Piece.File))
        Patches[Piece.File][Piece.Begin] = {Piece.End, "", FileID()};
}

/// Makes the text that follows count as the file's own at \p Offset.
std::string HostRewriter::lineDirective(FileID File, unsigned Offset) const {
  PresumedLoc Where =
      SM.getPresumedLoc(SM.getLocForStartOfFile(File).getLocWithOffset(Offset));
  return llvm::formatv("#line {0} {1}\n{2}", Where.getLine(),
                       quoted(Where.getFilename()),
                       std::string(Where.getColumn() - 1, ' '));
}

std::string HostRewriter::write(FileID File) {
  StringRef Buffer = SM.getBufferData(File);
  unsigned Copied = Buffer.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  std::string Result = lineDirective(File, 0);
  for (const auto &[Begin, Patch] : Patches[File]) {
    Result += Buffer.slice(Copied, Begin);
    Copied = Patch.End;
    if (Patch.Included.isValid())
      Result += "\n" + write(Patch.Included);
    StringRef Text = Patch.Text, Old = Buffer.slice(Begin, Patch.End);
    bool EndsLine = Buffer.substr(Copied).ltrim(" \t\r").starts_with("\n");
    if (EndsLine)
      Text.consume_back("\n");
    Result += Text;
    bool KeepsLines = Patch.Included.isInvalid() && !Text.contains('\n') &&
                      !Old.contains('\n');
    if (KeepsLines && EndsLine)
      continue;
    if (KeepsLines && Text.size() <= Old.size()) {
      Result.append(Old.size() - Text.size(), ' ');
      continue;
    }
    if (EndsLine)
      Copied = Buffer.find('\n', Copied) + 1;
    Result += "\n" + lineDirective(File, Copied);
  }
  Result += Buffer.substr(Copied);
  // The last line may be unfinished, or end in a backslash.
  return Result + "\n\n";
}

std::string rewriteHostFile(const Unit &U, const Edits &Changes,
                            StringRef Prologue, StringRef Epilogue) {
  FileID Main = U.Context.getSourceManager().getMainFileID();
  return (Prologue + "\n" + HostRewriter(U, Changes).write(Main) + Epilogue)
      .str();
}

} // namespace acc2cuda
