#include "acc2cuda/CodeGen/Backend.h"

#include "Gpu/GpuPasses.h"
#include "ReviewedAction.h"
#include "acc2cuda/Toolchain/InProcess.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/FrontendActions.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace acc2cuda {

static Expected<std::unique_ptr<clang::CompilerInstance>>
compilerFor(Session &S, ArrayRef<std::string> Flags, StringRef Path,
            StringRef Text) {
  std::vector<std::string> Words = Flags;
  Words.insert(Words.end(), {"-isystem", S.includeFolder(), "-S", "-emit-llvm",
                             "-o", "-", "--", Path.str()});
  ClangCommand Command(Words, /*InputsExist=*/false);
  if (Command.failed())
    return reportedFailure();
  const clang::driver::Command &Job = *Command.compilation().getJobs().begin();
  if (S.Options.Verbose)
    Job.Print(errs(), "\n", /*Quote=*/false);
  auto Compiler = createCompiler(argumentsOf(Job));
  if (!Compiler)
    return Compiler.takeError();
  // Clang's wrappers would add overloads that the source did not have.
  if (is_contained(Flags, "-DACC2CUDA_WITH_LIBRARIES"))
    erase_if((*Compiler)->getHeaderSearchOpts().UserEntries,
             [](const clang::HeaderSearchOptions::Entry &Folder) {
               return Folder.Path.ends_with("cuda_wrappers");
             });
  provideFile(**Compiler, Path, Text);
  return Compiler;
}

Expected<std::unique_ptr<Module>>
compileToModule(Session &S, ArrayRef<std::string> Flags, StringRef Path,
                StringRef Text, LLVMContext &Context, CudaReview *Review) {
  const TimeTraceScope Timed("Compile CUDA");
  auto Compiler = compilerFor(S, Flags, Path, Text);
  if (!Compiler)
    return Compiler.takeError();
  auto Action = std::make_unique<clang::EmitLLVMOnlyAction>(&Context);
  if (!Review) {
    if (Error Failure = runAction(**Compiler, *Action))
      return Failure;
    return Action->takeModule();
  }
  clang::CodeGenAction &Generator = *Action;
  ReviewedAction Reviewed(std::move(Action), *Review, /*ReportsErrors=*/true);
  if (Error Failure = runAction(**Compiler, Reviewed))
    return Failure;
  if (Review->failed())
    return reportedFailure();
  return Generator.takeModule();
}

Error parseForReview(Session &S, ArrayRef<std::string> Flags, StringRef Path,
                     StringRef Text, CudaReview &Review) {
  auto Compiler = compilerFor(S, Flags, Path, Text);
  if (!Compiler)
    return Compiler.takeError();
  ReviewedAction Reviewed(std::make_unique<clang::SyntaxOnlyAction>(), Review,
                          /*ReportsErrors=*/false);
  if (Error Failure = runAction(**Compiler, Reviewed))
    return Failure;
  return Review.failed() ? reportedFailure() : Error::success();
}

/// The machine that the module's functions were compiled for. A PTX module has
/// only one, so it is the newest that any of them needs.
static std::unique_ptr<TargetMachine> machineFor(const Module &M,
                                                 CodeGenOptLevel Level) {
  StringRef Processor;
  StringRef Features;
  const bool IsGpu = M.getTargetTriple().isNVPTX();
  for (const Function &F : M) {
    const StringRef Own = F.getFnAttribute("target-cpu").getValueAsString();
    if (IsGpu && Own.compare_numeric(Processor) > 0) {
      Processor = Own;
      Features = F.getFnAttribute("target-features").getValueAsString();
    }
  }
  // Variables alone suit any GPU, so they are marked for the oldest.
  if (IsGpu && Processor.empty())
    Processor = "sm_70";
  std::string Problem;
  const Target *Found =
      TargetRegistry::lookupTarget(M.getTargetTriple(), Problem);
  if (!Found)
    reportFatalUsageError(Twine(Problem));
  TargetOptions Options;
  Options.UseInitArray = true;
  if (IsGpu)
    Options.MCOptions.MCUseDwarfDirectory =
        MCTargetOptions::DisableDwarfDirectory;
  return std::unique_ptr<TargetMachine>(
      Found->createTargetMachine(M.getTargetTriple(), Processor, Features,
                                 Options, Reloc::PIC_, std::nullopt, Level));
}

static void run(Module &M, PassBuilder &Builder, ModulePassManager Passes) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  Passes.run(M, Modules);
}

void optimizeForGpu(Module &M) {
  const TimeTraceScope Timed("Optimise device code");
  const std::unique_ptr<TargetMachine> Machine =
      machineFor(M, CodeGenOptLevel::Aggressive);
  PassInstrumentationCallbacks Callbacks;
  TimeProfilingPassesHandler Timer;
  Timer.registerCallbacks(Callbacks);
  PassBuilder Builder(Machine.get(), {}, std::nullopt, &Callbacks);
  addGpuPasses(Builder);
  run(M, Builder, Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3));
}

void runPasses(Module &M, StringRef Pipeline) {
  PassBuilder Builder;
  ModulePassManager Passes;
  cantFail(Builder.parsePassPipeline(Passes, Pipeline));
  run(M, Builder, std::move(Passes));
}

Expected<std::string> generateCode(Module &M, CodeGenFileType Type,
                                   CodeGenOptLevel Level) {
  const TimeTraceScope Timed("Generate device code");
  const std::unique_ptr<TargetMachine> Machine = machineFor(M, Level);
  std::string Problems;
  M.getContext().setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Problem, void *Text) {
        raw_string_ostream Out(*static_cast<std::string *>(Text));
        DiagnosticPrinterRawOStream Printer(Out);
        if (Problem->getSeverity() == DS_Error)
          Problem->print(Printer);
      },
      &Problems);
  SmallString<0> Code;
  raw_svector_ostream Out(Code);
  legacy::PassManager Passes;
  Machine->addPassesToEmitFile(Passes, Out, nullptr, Type);
  Passes.run(M);
  M.getContext().setDiagnosticHandlerCallBack(nullptr);
  if (!Problems.empty())
    return failure(StringRef(Problems).rtrim());
  return std::string(Code);
}

} // namespace acc2cuda
