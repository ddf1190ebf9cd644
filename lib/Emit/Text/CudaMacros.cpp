// Gives each macro invocation in the .cu the definitions that it had in the
// source, and keeps those definitions away from all other text:
//
//   #define STEP 1          at the top, for a name with one meaning
//   a[i] += STEP;
//   #undef STEP             where the meaning changes
//   #define STEP 1000
//   a[i] += STEP;

#include "CudaComments.h"
#include "CudaText.h"

using namespace clang;

namespace acc2cuda {

static bool isFromSystem(const Unit &U, const TokenLog::Expansion &Macro) {
  const SourceManager &SM = U.Context.getSourceManager();
  SourceLocation Where = Macro.Definition->getDefinitionLoc();
  return SM.isInSystemHeader(Where) && !SM.isWrittenInCommandLineFile(Where);
}

static bool isProvided(const Unit &U, const TokenLog::Expansion &Macro) {
  return isFromSystem(U, Macro) && isDeviceMacro(Macro.Name->getName()) &&
         U.Tokens.preprocessor().getMacroInfo(Macro.Name) == Macro.Definition;
}

static bool isImaginaryUnit(const Unit &U, const TokenLog::Expansion &Macro) {
  return isFromSystem(U, Macro) &&
         (Macro.Name->isStr("I") || Macro.Name->isStr("_Complex_I"));
}

bool isPortable(const Unit &U, const TokenLog::Expansion &Macro) {
  if (!Macro.Definition || Macro.Definition->isBuiltinMacro())
    return false;
  if (isProvided(U, Macro) || isImaginaryUnit(U, Macro))
    return true;
  StringRef Name = Macro.Name->getName();
  if (Name.starts_with("__") || isCxxKeyword(Name) || Name == "restrict")
    return false;
  // Of the system's other macros, only plain numbers keep their names.
  return !isFromSystem(U, Macro) ||
         (Macro.Definition->isObjectLike() &&
          llvm::none_of(Macro.Definition->tokens(), [](const Token &Tok) {
            return Tok.getIdentifierInfo();
          }));
}

std::string definitionOf(const Unit &U, const TokenLog::Expansion &Macro) {
  if (isImaginaryUnit(U, Macro))
    return "#define " + Macro.Name->getName().str() +
           " acc::complex<float>(0, 1)\n";
  const SourceManager &SM = U.Context.getSourceManager();
  auto [File, Begin] =
      SM.getDecomposedLoc(Macro.Definition->getDefinitionLoc());
  SourceLocation Last = Macro.Definition->getDefinitionEndLoc();
  unsigned End = SM.getFileOffset(Last) +
                 Lexer::MeasureTokenLength(Last, SM, U.Context.getLangOpts());
  StringRef Buffer = SM.getBufferData(File);
  std::string Result = "#define " + Buffer.slice(Begin, End).str();
  llvm::erase(Result, '\r');
  size_t LineEnd = std::min(Buffer.find('\n', End), Buffer.size());
  for (const Gap::Comment &Comment : Gap(U, File, End, LineEnd).Comments)
    Result += " " + Comment.Text;
  return Result + "\n";
}

namespace {

class MacroPlacer {
public:
  MacroPlacer(const Unit &U, bool AfterLibraries)
      : U(U), AfterLibraries(AfterLibraries) {}

  /// The text at \p Offset needs \p Name to be \p Macro, or no macro.
  void require(StringRef Name, const TokenLog::Expansion *Macro,
               unsigned Offset);
  bool takesArguments(StringRef Name) const {
    const MacroInfo *Current = Names.lookup(Name).Current;
    return Current && Current->isFunctionLike();
  }
  std::map<unsigned, std::string> finish();

  /// Where the current line's first token is.
  unsigned LineStart = 0;

private:
  struct History {
    const MacroInfo *Current = nullptr;
    std::optional<unsigned> LastUse;
  };

  bool mayBeLeftDefined(StringRef Name) const;

  const Unit &U;
  const bool AfterLibraries;
  std::string Undefined;
  llvm::StringMap<History> Names;
  std::vector<TokenLog::Expansion> AtTop;
  std::map<unsigned, std::string> Lines;
};

} // namespace

bool MacroPlacer::mayBeLeftDefined(StringRef Name) const {
  auto Found = U.Context.Idents.find(Name);
  return AfterLibraries && Found != U.Context.Idents.end() &&
         Found->second->hadMacroDefinition() && !isCudaMacro(Name) &&
         !Name.starts_with("__");
}

void MacroPlacer::require(StringRef Name, const TokenLog::Expansion *Macro,
                          unsigned Offset) {
  History &Known = Names[Name];
  const MacroInfo *Wanted = Macro ? Macro->Definition : nullptr;
  bool Same = Wanted == Known.Current ||
              (Wanted && Known.Current &&
               Wanted->isIdenticalTo(*Known.Current, U.Tokens.preprocessor(),
                                     /*Syntactically=*/true));
  if (!Macro && !Known.LastUse && mayBeLeftDefined(Name))
    Undefined += "#undef " + Name.str() + "\n";
  if (!Same && !Known.LastUse) {
    AtTop.push_back(*Macro);
  } else if (!Same) {
    bool LineIsFree = *Known.LastUse < LineStart;
    std::string &Text = Lines[LineIsFree ? LineStart : Offset];
    if (!LineIsFree && Text.empty())
      Text = "\n";
    if (Known.Current || isCudaMacro(Name))
      Text += "#undef " + Name.str() + "\n";
    if (Macro)
      Text += definitionOf(U, *Macro);
  }
  Known = {Wanted, Offset};
}

std::map<unsigned, std::string> MacroPlacer::finish() {
  const SourceManager &SM = U.Context.getSourceManager();
  llvm::sort(AtTop, [&](const auto &A, const auto &B) {
    return SM.isBeforeInTranslationUnit(A.Definition->getDefinitionLoc(),
                                        B.Definition->getDefinitionLoc());
  });
  std::string Top = Undefined;
  for (const TokenLog::Expansion &Macro : AtTop) {
    if (isCudaMacro(Macro.Name->getName()))
      Top += "#undef " + Macro.Name->getName().str() + "\n";
    Top += definitionOf(U, Macro);
  }
  Lines[0].insert(0, Top + "\n");
  return std::move(Lines);
}

std::map<unsigned, std::string>
placeMacros(const Unit &U, const MarkedText &Marked, bool AfterLibraries) {
  MacroPlacer Placer(U, AfterLibraries);
  StringRef Text = Marked.Text;
  Lexer Raw(SourceLocation(), cudaLanguage(), Text.begin(), Text.begin(),
            Text.end());
  auto Next = Marked.Invocations.begin();
  unsigned InvocationEnd = 0;
  for (Token Tok; Raw.LexFromRawLexer(Tok), Tok.isNot(tok::eof);) {
    unsigned End = Raw.getBufferLocation() - Text.begin();
    unsigned Offset = End - Tok.getLength();
    if (Offset < InvocationEnd)
      continue;
    if (Tok.isAtStartOfLine() &&
        Text.take_front(Offset).rtrim(" \t").ends_with("\n"))
      Placer.LineStart = Offset;
    if (Next != Marked.Invocations.end() && Next->Begin <= Offset) {
      for (const IdentifierInfo *Name : Next->Use->Identifiers)
        if (llvm::none_of(Next->Use->Macros,
                          [&](auto &Macro) { return Macro.Name == Name; }))
          Placer.require(Name->getName(), nullptr, Offset);
      for (const TokenLog::Expansion &Macro : Next->Use->Macros)
        if (!isProvided(U, Macro))
          Placer.require(Macro.Name->getName(), &Macro, Offset);
      InvocationEnd = Next++->End;
    } else if (Tok.is(tok::raw_identifier) &&
               (!Placer.takesArguments(Tok.getRawIdentifier()) ||
                Text.substr(End).ltrim().starts_with("("))) {
      Placer.require(Tok.getRawIdentifier(), nullptr, Offset);
    }
  }
  return Placer.finish();
}

} // namespace acc2cuda
