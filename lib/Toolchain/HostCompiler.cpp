#include "acc2cuda/Toolchain/HostCompiler.h"

#include "acc2cuda/Frontend/CudaBuiltins.h"
#include "acc2cuda/Frontend/PragmaHandler.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/FrontendTool/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;
using llvm::Error;

namespace acc2cuda {
namespace {

/// Programs written for C89 expect `inline` to define a function, and `extern
/// inline` not to; C99 says the opposite. With weak definitions both link.
class WeakInlineFunctions : public ASTConsumer {
public:
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group) {
      auto *F = dyn_cast<FunctionDecl>(D);
      if (!F || !F->doesThisDeclarationHaveABody() || !F->isInlined() ||
          !F->isExternallyVisible() || F->hasAttr<GNUInlineAttr>())
        continue;
      const SourceManager &Sources = F->getASTContext().getSourceManager();
      if (Sources.isInMainFile(F->getLocation()) ||
          F->isInlineDefinitionExternallyVisible())
        defineWeakly(*F);
      else if (!Sources.isInSystemHeader(F->getLocation()))
        FromHeaders.push_back(F);
    }
    return true;
  }

  /// Changed this late, a function is emitted only if the file uses it.
  void HandleTranslationUnit(ASTContext &) override {
    for (FunctionDecl *F : FromHeaders)
      defineWeakly(*F);
  }

private:
  static void defineWeakly(FunctionDecl &F) {
    if (!F.isInlineDefinitionExternallyVisible())
      F.addAttr(GNUInlineAttr::CreateImplicit(F.getASTContext()));
    F.addAttr(SelectAnyAttr::CreateImplicit(F.getASTContext()));
  }

  std::vector<FunctionDecl *> FromHeaders;
};

/// Clang would run `omp target` on the host, which is not what `-mp=gpu` asks.
class RefuseOpenMpTargets : public ASTConsumer,
                            public DynamicRecursiveASTVisitor {
public:
  void HandleTranslationUnit(ASTContext &Context) override {
    Diagnostics = &Context.getDiagnostics();
    TraverseAST(Context);
  }

  bool VisitOMPExecutableDirective(OMPExecutableDirective *D) override {
    if (isOpenMPTargetExecutionDirective(D->getDirectiveKind()) ||
        isOpenMPTargetDataManagementDirective(D->getDirectiveKind()))
      Diagnostics->Report(
          D->getBeginLoc(),
          Diagnostics->getCustomDiagID(
              DiagnosticsEngine::Error,
              "OpenMP cannot offload to a GPU here; with plain -mp, 'omp "
              "target' runs on the host"));
    return true;
  }

private:
  DiagnosticsEngine *Diagnostics = nullptr;
};

/// Stops the compilation at the first directive.
class DirectiveAlarm : public PragmaHandler {
public:
  explicit DirectiveAlarm(bool &Seen) : PragmaHandler("acc"), Seen(Seen) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &) override {
    raise(PP.getDiagnostics());
  }
  void raise(DiagnosticsEngine &Diagnostics) {
    Seen = true;
    Diagnostics.Report(
        Diagnostics.getCustomDiagID(DiagnosticsEngine::Fatal, "a directive"));
  }

private:
  bool &Seen;
};

/// Under `-E`, expands the macros in a directive, whose definitions the output
/// no longer has. The result is read again as a `_Pragma` that has no handler,
/// which Clang prints.
class ExpandDirectives : public PPCallbacks, public PragmaHandler {
public:
  explicit ExpandDirectives(Preprocessor &PP) : PragmaHandler("acc"), PP(PP) {}

  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    if (!std::exchange(Rereading, false) && !std::exchange(Installed, true))
      PP.AddPragmaHandler(this);
  }
  void EndOfMainFile() override { uninstall(); }

  void HandlePragma(Preprocessor &, PragmaIntroducer Start,
                    Token &Next) override {
    std::string Text = "acc";
    for (PP.Lex(Next); Next.isNot(tok::eod); PP.Lex(Next))
      Text += (Next.hasLeadingSpace() ? " " : "") + PP.getSpelling(Next);
    constexpr std::array Kinds{tok::identifier, tok::l_paren,
                               tok::string_literal, tok::r_paren};
    auto Tokens = std::make_unique<Token[]>(Kinds.size());
    for (auto [Index, Kind] : llvm::enumerate(Kinds)) {
      Tokens[Index].startToken();
      Tokens[Index].setKind(Kind);
      Tokens[Index].setLocation(Start.Loc);
    }
    Tokens[0].setIdentifierInfo(PP.getIdentifierInfo("_Pragma"));
    PP.CreateString('"' + Lexer::Stringify(Text) + '"', Tokens[2]);
    PP.EnterTokenStream(std::move(Tokens), Kinds.size(),
                        /*DisableMacroExpansion=*/false, /*IsReinject=*/false);
    uninstall();
    Rereading = true;
  }

private:
  void uninstall() {
    if (std::exchange(Installed, false))
      PP.RemovePragmaHandler(this);
  }

  Preprocessor &PP;
  bool Installed = false;
  bool Rereading = false;
};

/// Warns where `restrict` is used. Clang attaches a collector to the
/// preprocessor of any action, which is all that this needs from one.
class RestrictWarning : public DependencyCollector {
  struct Watcher : PPCallbacks {
    explicit Watcher(DiagnosticsEngine &Diagnostics)
        : Diagnostics(Diagnostics) {}

    void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                      const MacroArgs *) override {
      if (Name.getIdentifierInfo()->isStr("restrict"))
        Diagnostics.Report(Name.getLocation(),
                           Diagnostics.getCustomDiagID(
                               DiagnosticsEngine::Warning,
                               "'restrict' is not a keyword of standard C++"));
    }

    DiagnosticsEngine &Diagnostics;
  };

  void attachToPreprocessor(Preprocessor &PP) override {
    if (!PP.getDiagnostics().getIgnoreAllWarnings())
      PP.addPPCallbacks(std::make_unique<Watcher>(PP.getDiagnostics()));
  }
};

class HostAction : public WrapperFrontendAction {
public:
  /// \p DirectiveSeen is null if directives are to be ignored.
  HostAction(std::unique_ptr<FrontendAction> Wrapped, const Settings &Options,
             bool *DirectiveSeen)
      : WrapperFrontendAction(std::move(Wrapped)), Options(Options),
        DirectiveSeen(DirectiveSeen) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    std::unique_ptr<ASTConsumer> Wrapped =
        WrapperFrontendAction::CreateASTConsumer(Compiler, File);
    const LangOptions &Language = Compiler.getLangOpts();
    std::vector<std::unique_ptr<ASTConsumer>> All;
    if (!Language.CPlusPlus && !Language.GNUInline)
      All.push_back(std::make_unique<WeakInlineFunctions>());
    if (Options.OpenMpOffload && Options.Translate.OpenMp)
      All.push_back(std::make_unique<RefuseOpenMpTargets>());
    if (!Wrapped || All.empty())
      return Wrapped;
    All.push_back(std::move(Wrapped));
    return std::make_unique<MultiplexConsumer>(std::move(All));
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    if (Compiler.hasPreprocessor()) {
      Preprocessor &PP = Compiler.getPreprocessor();
      if (DirectiveSeen) {
        replacePragmaHandler(PP, Alarm.emplace(*DirectiveSeen));
        // Only a translation gives these their host versions.
        supplyCudaBuiltins(Compiler, [&](const FunctionDecl *) {
          Alarm->raise(Compiler.getDiagnostics());
        });
      } else if (Compiler.getPreprocessorOutputOpts().ShowCPP &&
                 usesPreprocessorOnly()) {
        PP.addPPCallbacks(std::make_unique<ExpandDirectives>(PP));
      }
    }
    WrapperFrontendAction::ExecuteAction();
  }

  const Settings &Options;
  bool *DirectiveSeen;
  std::optional<DirectiveAlarm> Alarm;
};

Error compile(CompilerInstance &Compiler, const Settings &Options,
              bool *DirectiveSeen, raw_ostream &Messages) {
  const llvm::TimeTraceScope Timed("Compile host code");
  Compiler.createDiagnostics();
  Compiler.LoadRequestedPlugins();
  std::unique_ptr<FrontendAction> Wanted = CreateFrontendAction(Compiler);
  if (!Wanted)
    return reportedFailure();
  HostAction Action(std::move(Wanted), Options, DirectiveSeen);
  return runAction(Compiler, Action, Messages);
}

} // namespace

std::vector<std::string> lenienceFlags(const Settings &Options) {
  // Makefiles give every flag to every command.
  std::vector<std::string> Flags{"-Wno-unused-command-line-argument"};
  const Strictness Dialect = Options.Translate.Dialect;
  if (Dialect == Strictness::Refuse)
    return Flags;
  llvm::append_values(Flags, "-fcommon",
                      "-Wno-missing-template-arg-list-after-template-kw");
  if (Dialect == Strictness::Accept)
    Flags.emplace_back("-Wno-reserved-user-defined-literal");
  if (Options.WarningsAreErrors)
    return Flags;
  for (const char *Name :
       {"implicit-function-declaration", "implicit-int", "int-conversion",
        "incompatible-pointer-types", "incompatible-function-pointer-types",
        "return-mismatch", "reserved-user-defined-literal", "register",
        "c++11-narrowing"})
    Flags.push_back(std::string("-Wno-error=") + Name);
  return Flags;
}

void acceptRestrict(CompilerInstance &Compiler, const Settings &Options) {
  const Strictness Dialect = Options.Translate.Dialect;
  if (!Compiler.getLangOpts().CPlusPlus ||
      !Options.RestrictKeyword.value_or(Dialect != Strictness::Refuse))
    return;
  auto &Macros = Compiler.getPreprocessorOpts().Macros;
  if (llvm::none_of(Macros, [](const auto &Macro) {
        return StringRef(Macro.first).split('=').first == "restrict";
      }))
    Macros.emplace_back("restrict=__restrict__", /*IsUndef=*/false);
  if (!Options.RestrictKeyword && Dialect == Strictness::Warn)
    Compiler.addDependencyCollector(std::make_shared<RestrictWarning>());
}

void addStartupCode(CompilerInstance &Compiler, const Session &S) {
  if (S.Options.Startup.empty() ||
      !llvm::is_contained({frontend::EmitObj, frontend::EmitAssembly,
                           frontend::EmitBC, frontend::EmitLLVM},
                          Compiler.getFrontendOpts().ProgramAction))
    return;
  PreprocessorOptions &Options = Compiler.getPreprocessorOpts();
  for (const std::string &Macro : S.Options.Startup)
    Options.addMacroDef(Macro);
  Options.Includes.push_back(S.includeFolder() + "/acc2cuda/startup.h");
}

Error compileHost(CompilerInstance &Compiler, const Settings &Options) {
  return compile(Compiler, Options, nullptr, llvm::errs());
}

Expected<bool> compileUnlessDirectives(CompilerInstance &Compiler,
                                       const Settings &Options) {
  bool Seen = false;
  std::string Said;
  llvm::raw_string_ostream Messages(Said);
  Messages.enable_colors(true);
  Error Failure = compile(Compiler, Options, &Seen, Messages);
  if (Seen) {
    consumeError(std::move(Failure));
    return false;
  }
  llvm::errs() << Said;
  if (Failure)
    return Failure;
  return true;
}

void embedImage(CompilerInstance &Compiler, StringRef Macro, StringRef Image) {
  const std::string Path = "/acc2cuda-device-image";
  provideFile(Compiler, Path, Image);
  Compiler.getPreprocessorOpts().addMacroDef(Macro.str() + "=\"" + Path + '"');
}

} // namespace acc2cuda
