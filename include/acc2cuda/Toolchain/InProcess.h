// Clang's driver and compiler as objects in this process, which saves loading
// them again for each of a file's three compilations.

#ifndef ACC2CUDA_TOOLCHAIN_INPROCESS_H
#define ACC2CUDA_TOOLCHAIN_INPROCESS_H

#include "acc2cuda/Toolchain/Session.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInstance.h"

namespace acc2cuda {

/// The jobs that the `clang` command would run for some arguments.
class ClangCommand {
public:
  ClangCommand(std::vector<std::string> Words, bool InputsExist);

  bool failed() const;
  clang::driver::Compilation &compilation() { return *Jobs; }
  /// Leaves the whole command to Clang's driver.
  llvm::Error execute();

private:
  std::vector<std::string> Arguments;
  std::unique_ptr<clang::DiagnosticOptions> DiagnosticOptions;
  llvm::IntrusiveRefCntPtr<clang::DiagnosticsEngine> Diagnostics;
  std::unique_ptr<clang::driver::Driver> Driver;
  std::unique_ptr<clang::driver::Compilation> Jobs;
};

std::vector<std::string> argumentsOf(const clang::driver::Command &Job);

/// A compiler for the arguments of a `-cc1` job.
llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
createCompiler(llvm::ArrayRef<std::string> Arguments);

/// Makes \p Compiler read \p Text for the file \p Path, which need not exist.
void provideFile(clang::CompilerInstance &Compiler, llvm::StringRef Path,
                 llvm::StringRef Text);

/// Runs \p Action. Diagnostics go to \p Messages.
llvm::Error runAction(clang::CompilerInstance &Compiler,
                      clang::FrontendAction &Action,
                      llvm::raw_ostream &Messages = llvm::errs());

} // namespace acc2cuda

#endif
