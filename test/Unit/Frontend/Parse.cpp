#include "Parse.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace clang;

namespace acc2cuda::test {
namespace {

class Messages : public DiagnosticConsumer {
public:
  explicit Messages(std::string &Out) : Out(Out) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Message) override {
    if (Level < DiagnosticsEngine::Warning)
      return;
    SmallString<128> Text;
    Message.FormatDiagnostic(Text);
    Out += (Level == DiagnosticsEngine::Warning ? "warning: " : "error: ") +
           std::string(Text) + "\n";
  }

private:
  std::string &Out;
};

class Action : public ASTFrontendAction {
public:
  Action(const TranslateOptions &Options, std::string &Out,
         const std::function<std::string(const Unit &)> &Describe)
      : Options(Options), Out(Out), Describe(Describe) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Compiler.getDiagnostics().setClient(new Messages(Out));
    return parseUnit(Compiler, Options,
                     [this](const Unit &U) { Out += Describe(U); });
  }

private:
  const TranslateOptions &Options;
  std::string &Out;
  const std::function<std::string(const Unit &)> &Describe;
};

} // namespace

std::string parse(StringRef Source, Language In,
                  const std::function<std::string(const Unit &)> &Describe,
                  const TranslateOptions &Options) {
  std::string Out;
  llvm::EnablePrettyStackTrace();
  bool IsC = In == Language::C;
  tooling::runToolOnCodeWithArgs(
      std::make_unique<Action>(Options, Out, Describe), Source,
      {"-fopenacc", IsC ? "-std=gnu17" : "-std=gnu++20"},
      IsC ? "input.c" : "input.cpp", ACC2CUDA_CLANG);
  return Out;
}

std::string print(const Unit &U, const Stmt *S) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  if (S)
    S->printPretty(Out, nullptr, U.Context.getPrintingPolicy());
  return Text;
}

std::string print(const Unit &U, const Symbolic &S) {
  if (S.What == Symbolic::Kind::Constant)
    return std::to_string(S.Constant);
  if (S.What == Symbolic::Kind::Value)
    return print(U, S.Value);
  constexpr std::array Names{"", "", "+", "-", "*", "/", " min ", " max "};
  return "(" + print(U, S.Operands[0]) + Names[static_cast<size_t>(S.What)] +
         print(U, S.Operands[1]) + ")";
}

const FunctionDecl *lastFunction(const Unit &U) {
  const FunctionDecl *Last = nullptr;
  for (const Decl *D : U.Context.getTranslationUnitDecl()->decls())
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && Function->doesThisDeclarationHaveABody())
      Last = Function;
  return Last;
}

} // namespace acc2cuda::test
