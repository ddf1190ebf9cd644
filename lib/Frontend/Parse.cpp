// Stands between the preprocessor and Clang's OpenACC parser.

#include "Records.h"

#include "acc2cuda/Frontend/CudaBuiltins.h"
#include "acc2cuda/Frontend/PragmaHandler.h"
#include "acc2cuda/Frontend/TokenLog.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Names the last directive in the report of a crash.
class CrashNote : public llvm::PrettyStackTraceEntry {
public:
  CrashNote(const SourceManager &SM, const Readings &Read)
      : SM(SM), Read(Read) {}

  void print(raw_ostream &Out) const override {
    if (Read.empty()) {
      Out << "no OpenACC directive was read yet\n";
      return;
    }
    const Directive &Last = Read.back().second.Known;
    SM.getFileLoc(Last.Location).print(Out, SM);
    Out << ": the last OpenACC directive read was '" << Last.Text << "'\n";
  }

private:
  const SourceManager &SM;
  const Readings &Read;
};

/// Clang takes a lone CR for a line's end, but the text that we copy would not.
void checkLineEnds(const Unit &U) {
  const SourceManager &SM = U.Context.getSourceManager();
  std::vector Files{SM.getMainFileID()};
  for (const TokenLog::Include &Header : U.Tokens.includes())
    if (Header.Entered.isValid())
      Files.push_back(Header.Entered);
  for (FileID File : Files)
    if (StringRef Text = SM.getBufferData(File).rtrim();
        !Text.contains('\n') && Text.contains('\r'))
      U.error(SM.getLocForStartOfFile(File),
              "this file's lines end in CR alone; save it with LF or CRLF");
}

class UnitReader : public ASTConsumer, public PragmaHandler {
public:
  UnitReader(CompilerInstance &Compiler, const TranslateOptions &Options,
             std::function<void(const Unit &)> Parsed);

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer,
                    Token &First) override;

  void HandleTranslationUnit(ASTContext &) override {
    llvm::erase_if(U.CudaBuiltins,
                   [](const FunctionDecl *F) { return !F->isReferenced(); });
    if (!Read.empty())
      checkLineEnds(U);
    if (!U.hasErrors() && !Read.empty())
      collectDirectives(U, Read, Compiler.getSema());
    if (!U.hasErrors())
      Parsed(U);
  }

private:
  void declareCarrier();
  bool awaitsOneStatement() const;

  CompilerInstance &Compiler;
  TranslateOptions Options;
  std::function<void(const Unit &)> Parsed;
  TokenLog Log;
  Unit U;
  Readings Read;
  CrashNote Note;
  bool HasCarrier = false;
};

} // namespace

UnitReader::UnitReader(CompilerInstance &Compiler,
                       const TranslateOptions &Options,
                       std::function<void(const Unit &)> Parsed)
    : PragmaHandler("acc"), Compiler(Compiler), Options(Options),
      Parsed(std::move(Parsed)), Log(Compiler.getPreprocessor()),
      U{Compiler.getASTContext(), this->Options, Log, DirectiveTable()},
      Note(Compiler.getSourceManager(), Read) {
  this->Options.StrictAliasing = !Compiler.getCodeGenOpts().RelaxedAliasing;
  relaxClangChecks(U);
  supplyCudaBuiltins(
      Compiler, [this](const FunctionDecl *F) { U.CudaBuiltins.push_back(F); });
  overrideMacrosInOwnFiles(Compiler.getPreprocessor());
  replacePragmaHandler(Compiler.getPreprocessor(), *this);
}

void UnitReader::declareCarrier() {
  if (std::exchange(HasCarrier, true))
    return;
  ASTContext &Context = U.Context;
  QualType Type = Context.getPointerType(Context.CharTy);
  auto *Carrier =
      VarDecl::Create(Context, Context.getTranslationUnitDecl(), {}, {},
                      &Context.Idents.get(CarrierName), Type,
                      Context.getTrivialTypeSourceInfo(Type), SC_Extern);
  Carrier->setImplicit();
  Sema &Actions = Compiler.getSema();
  llvm::SaveAndRestore<DeclContext *> AtFileScope(
      Actions.CurContext, Context.getTranslationUnitDecl());
  Actions.PushOnScopeChains(Carrier, Actions.TUScope);
}

/// Whether the last directive stands where one statement alone is governed: by
/// a construct, a loop or a branch.
bool UnitReader::awaitsOneStatement() const {
  for (unsigned Index = Log.size() - 1; Index-- > 0;) {
    if (!Log.pragma(Index))
      return Log[Index].isOneOf(tok::r_paren, tok::kw_else, tok::kw_do);
    const auto *Earlier = Read.find(Log[Index].getLocation());
    if (Earlier != Read.end() && Earlier->second.Known.isConstruct())
      return true;
  }
  return false;
}

/// Whether \p Written is one list of names with subscripts, as `cache` takes.
/// Clang is left to explain what is wrong with any other.
static bool isList(const WrittenDirective &Written) {
  ArrayRef<Token> List = Written.Head[0].Argument;
  if (List.size() > 2 && wordOf(List[0]) == "readonly" &&
      List[1].is(tok::colon))
    List = List.drop_front(2);
  return Written.Clauses.empty() && !List.empty() &&
         llvm::all_of(splitAtCommas(List), [](ArrayRef<Token> Item) {
           return !Item.empty() &&
                  Item.front().isOneOf(tok::identifier, tok::kw_this,
                                       tok::coloncolon) &&
                  Item.back().isOneOf(tok::identifier, tok::r_square) &&
                  findOutermost(Item, tok::l_paren) == Item.size() &&
                  findOutermost(Item, tok::colon) == Item.size();
         });
}

/// Reads the first token of a loop, past the hints that Clang would not accept
/// after a directive. They stay in the text, which is all that we compile.
static std::optional<Token> skipLoopHints(Preprocessor &PP,
                                          SourceLocation LineEnd) {
  // The lexer that called us must not reach its end before we return.
  const SourceManager &SM = PP.getSourceManager();
  auto [File, Offset] = SM.getDecomposedExpansionLoc(LineEnd);
  if (!SM.getBufferData(File).substr(Offset).contains(';'))
    return std::nullopt;
  Token Next;
  do
    PP.Lex(Next);
  while (Next.is(tok::annot_pragma_loop_hint));
  return Next;
}

static Token annotation(tok::TokenKind Kind, SourceLocation Where) {
  Token Tok;
  Tok.startToken();
  Tok.setKind(Kind);
  Tok.setLocation(Where);
  return Tok;
}

void UnitReader::HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer,
                              Token &) {
  Reading &Result = Read[Introducer.Loc];
  Result.Known.Kind = OpenACCDirectiveKind::Invalid;
  Result.Known.Location = Introducer.Loc;
  Result.Known.Text = "#pragma " + Log.pragma(Log.size() - 1)->Text;

  Tokens Line;
  Token End;
  for (PP.Lex(End); !End.isOneOf(tok::eod, tok::eof); PP.Lex(End))
    Line.push_back(End);
  Log.recordDirective(Line);

  if (Line.size() > 1 && wordOf(Line[0]) == "data" &&
      wordOf(Line[1]) == "update") {
    reportNonStandard(U, Line[0].getLocation(), "'data update'");
    Line.erase(Line.begin());
  }
  if (std::optional<WrittenDirective> Written = splitDirective(Line)) {
    Result.Known.Kind = Written->Kind;
    Result.MadeUp = Line.front().getLocation();
    resolveDeviceType(U, *Written);
    if (Written->Kind == OpenACCDirectiveKind::Routine)
      return readRoutine(U, *Written, Result);
    if (Written->Kind == OpenACCDirectiveKind::Cache && isList(*Written) &&
        awaitsOneStatement()) {
      Result.Withheld = true;
      return reportNonStandard(U, Result.MadeUp, "'cache' outside a block");
    }
    rewriteDialect(U, *Written, Result);
    if (!Result.Arguments.empty())
      declareCarrier();
    Line = Written->tokens();
  }

  Line.insert(Line.begin(),
              annotation(tok::annot_pragma_openacc, Introducer.Loc));
  Line.push_back(annotation(tok::annot_pragma_openacc_end, End.getLocation()));
  if (Result.Known.isLoop())
    if (std::optional<Token> Next = skipLoopHints(PP, End.getLocation()))
      Line.push_back(*Next);
  PP.EnterTokenStream(ArrayRef(Line).copy(PP.getPreprocessorAllocator()),
                      /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
}

std::unique_ptr<ASTConsumer>
parseUnit(CompilerInstance &Compiler, const TranslateOptions &Options,
          std::function<void(const Unit &)> Parsed) {
  return std::make_unique<UnitReader>(Compiler, Options, std::move(Parsed));
}

} // namespace acc2cuda
