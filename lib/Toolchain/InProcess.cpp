#include "acc2cuda/Toolchain/InProcess.h"

#include "LibraryAtomics.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"

using namespace clang;
using llvm::Error;

namespace acc2cuda {

static std::vector<const char *> pointersTo(ArrayRef<std::string> Words) {
  std::vector<const char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(Word.c_str());
  return Pointers;
}

static IntrusiveRefCntPtr<DiagnosticsEngine>
commandDiagnostics(DiagnosticOptions &Options) {
  auto Printer = std::make_unique<TextDiagnosticPrinter>(llvm::errs(), Options);
  Printer->setPrefix("acc2cuda");
  return llvm::makeIntrusiveRefCnt<DiagnosticsEngine>(
      DiagnosticIDs::create(), Options, Printer.release());
}

ClangCommand::ClangCommand(std::vector<std::string> Words, bool InputsExist)
    : Arguments(std::move(Words)) {
  Arguments.insert(Arguments.begin(), clangPath());
  const std::vector<const char *> Pointers = pointersTo(Arguments);
  DiagnosticOptions = CreateAndPopulateDiagOpts(Pointers);
  Diagnostics = commandDiagnostics(*DiagnosticOptions);
  ProcessWarningOptions(*Diagnostics, *DiagnosticOptions,
                        *llvm::vfs::getRealFileSystem(), /*ReportDiags=*/false);
  Driver = std::make_unique<driver::Driver>(
      Arguments.front(), llvm::sys::getDefaultTargetTriple(), *Diagnostics);
  Driver->setCheckInputsExist(InputsExist);
  Jobs.reset(Driver->BuildCompilation(Pointers));
}

bool ClangCommand::failed() const {
  return Jobs->containsError() || Diagnostics->hasErrorOccurred();
}

Error ClangCommand::execute() {
  SmallVector<std::pair<int, const driver::Command *>> Failed;
  const int Status = Driver->ExecuteCompilation(*Jobs, Failed);
  return Status == 0 && Failed.empty() ? Error::success() : reportedFailure();
}

std::vector<std::string> argumentsOf(const driver::Command &Job) {
  return {Job.getArguments().begin(), Job.getArguments().end()};
}

Expected<std::unique_ptr<CompilerInstance>>
createCompiler(ArrayRef<std::string> Arguments) {
  auto Compiler = std::make_unique<CompilerInstance>();
  DiagnosticOptions Options;
  if (!CompilerInvocation::CreateFromArgs(
          Compiler->getInvocation(), pointersTo(Arguments.drop_front()),
          *commandDiagnostics(Options), clangPath().c_str()))
    return reportedFailure();
  // Further compilations follow in this process.
  Compiler->getFrontendOpts().DisableFree = false;
  Compiler->getCodeGenOpts().DisableFree = false;
  Compiler->createVirtualFileSystem();
  if (Compiler->getLangOpts().CUDAIsDevice)
    honourLibraryAtomics(*Compiler);
  return Compiler;
}

void provideFile(CompilerInstance &Compiler, StringRef Path, StringRef Text) {
  Compiler.getPreprocessorOpts().addRemappedFile(
      Path, llvm::MemoryBuffer::getMemBufferCopy(Text, Path).release());
}

Error runAction(CompilerInstance &Compiler, FrontendAction &Action,
                raw_ostream &Messages) {
  Compiler.createDiagnostics(
      new TextDiagnosticPrinter(Messages, Compiler.getDiagnosticOpts()));
  Compiler.setVerboseOutputStream(Messages);
  Compiler.LoadRequestedPlugins();
  if (Compiler.getCodeGenOpts().TimePasses)
    Compiler.createFrontendTimer();
  std::vector<const char *> LlvmFlags =
      pointersTo(Compiler.getFrontendOpts().LLVMArgs);
  if (!LlvmFlags.empty()) {
    LlvmFlags.insert(LlvmFlags.begin(), "acc2cuda -mllvm");
    llvm::cl::ParseCommandLineOptions(int(LlvmFlags.size()), LlvmFlags.data());
  }
  return Compiler.ExecuteAction(Action) ? Error::success() : reportedFailure();
}

} // namespace acc2cuda
