// The last step: macro definitions, formatting, and the map of lines, which is
// made from the marks after everything has moved.

#include "CudaLibrary.h"
#include "CudaText.h"
#include "clang/Format/Format.h"

using namespace clang;

namespace acc2cuda {

/// Applies \p Changes, which are in order, and moves the origins along.
template <typename Range>
static void applyChanges(MarkedText &Marked, const Range &Changes) {
  std::string Result;
  unsigned Copied = 0;
  auto Origin = Marked.Origins.begin(), Copy = Marked.Copies.begin();
  auto Macro = Marked.Invocations.begin();
  auto Move = [&](unsigned &Offset) {
    Offset = Result.size() + std::max(Offset, Copied) - Copied;
  };
  auto CopyUntil = [&](unsigned End) {
    for (; Origin != Marked.Origins.end() && Origin->first < End; ++Origin)
      Move(Origin->first);
    for (; Copy != Marked.Copies.end() && Copy->first < End; ++Copy)
      Move(Copy->first);
    for (; Macro != Marked.Invocations.end() && Macro->Begin < End; ++Macro)
      Move(Macro->Begin);
    Result += StringRef(Marked.Text).slice(Copied, End);
  };
  for (const tooling::Replacement &Change : Changes) {
    CopyUntil(Change.getOffset());
    Result += Change.getReplacementText();
    Copied = Change.getOffset() + Change.getLength();
  }
  CopyUntil(Marked.Text.size() + 1);
  Marked.Text = std::move(Result);
}

static CudaOrigins originsOf(const SourceManager &SM,
                             const MarkedText &Marked) {
  CudaOrigins Result;
  for (const auto &[Offset, Where] : Marked.Origins)
    Result.Code.push_back({Offset, Where.getRawEncoding()});
  for (const auto &[Offset, Where] : Marked.Copies)
    Result.Tokens.push_back({Offset, Where.getRawEncoding()});
  auto IsUsers = [&](const TokenLog::Expansion &Macro) {
    return !SM.isInSystemHeader(Macro.Definition->getDefinitionLoc());
  };
  for (const MarkedText::Invocation &Each : Marked.Invocations)
    Result.Macros.push_back({Each.Begin, Each.Use->Tokens,
                             llvm::all_of(Each.Use->Macros, IsUsers)});
  return Result;
}

/// Whether spaces in the arguments may become part of a string.
static bool quotesArguments(const MacroUse &Use) {
  return llvm::any_of(Use.Macros, [](const TokenLog::Expansion &Macro) {
    return !Macro.Name->isStr("assert") &&
           llvm::any_of(Macro.Definition->tokens(),
                        [](const Token &Tok) { return Tok.is(tok::hash); });
  });
}

/// The search for the best line breaks takes seconds on code that nests deeply.
static bool nestsTooDeeply(StringRef Text) {
  constexpr int MostLevels = 10;
  int Depth = 0;
  return llvm::any_of(Text, [&](char C) {
    Depth = C == ';' ? 0 : Depth + (C == '(') - (C == ')');
    return Depth > MostLevels;
  });
}

CudaFile CudaText::finish(StringRef Includes, StringRef Body) const {
  MarkedText Marked = unmark(Body);
  std::vector<tooling::Replacement> Lines = {{"", 0, 0, Includes}};
  for (const auto &[Offset, Directives] :
       placeMacros(U, Marked, Includes.contains(LibraryHeader)))
    Lines.emplace_back("", Offset, 0, Directives);
  applyChanges(Marked, Lines);

  format::FormatStyle Style = format::getLLVMStyle();
  Style.ReflowComments = format::FormatStyle::RCS_Never;
  Style.BreakStringLiterals = false;
  // Each of these would parse the file once more.
  Style.SortUsingDeclarations = format::FormatStyle::SUD_Never;
  Style.FixNamespaceComments = StringRef(Marked.Text).contains("namespace");
  if (nestsTooDeeply(Marked.Text))
    Style.ColumnLimit = 0;
  // Each line of a routine keeps a line of its own in the map.
  Style.AllowShortFunctionsOnASingleLine = format::FormatStyle::SFS_Empty;
  Style.SkipMacroDefinitionBody = true;
  for (const MacroUse &Use : Uses)
    if (ArrayRef<Token> Body = Use.Macros.front().Definition->tokens();
        !Body.empty() && Body.front().is(tok::kw_for) &&
        Body.back().is(tok::r_paren))
      Style.ForEachMacros.push_back(Use.Macros.front().Name->getName().str());
  for (const MacroUse &Use : Uses)
    if (quotesArguments(Use))
      Style.WhitespaceSensitiveMacros.push_back(
          Use.Macros.front().Name->getName().str());
  Style.KeepEmptyLines.AtStartOfBlock = false;
  Style.LineEnding = format::FormatStyle::LE_LF;
  Style.AttributeMacros = {"__device__", "__host__", "__global__", "__shared__",
                           "__launch_bounds__"};
  applyChanges(Marked, format::reformat(Style, Marked.Text,
                                        tooling::Range(0, Marked.Text.size())));

  // A line belongs to the last mark before its first token.
  const SourceManager &SM = U.Context.getSourceManager();
  CudaFile File;
  File.Text = StringRef(Marked.Text).rtrim().str() + '\n';
  File.Origins = originsOf(SM, Marked);
  auto Origin = Marked.Origins.begin();
  SourceLine Current;
  for (StringRef Line : llvm::split(StringRef(File.Text).drop_back(), '\n')) {
    unsigned Start = Line.ltrim().data() - File.Text.data();
    for (; Origin != Marked.Origins.end() && Origin->first <= Start; ++Origin) {
      PresumedLoc Where = SM.getPresumedLoc(SM.getFileLoc(Origin->second));
      Current = Where.isValid()
                    ? SourceLine{Where.getFilename(), Where.getLine()}
                    : SourceLine();
    }
    File.Lines.push_back(Line.trim().empty() ? SourceLine() : Current);
  }
  return File;
}

} // namespace acc2cuda
