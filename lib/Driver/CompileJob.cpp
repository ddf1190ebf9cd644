// One source file, from its text to an object:
//
//   source - translate -+- host text ---------------+- compile - object
//                       +- CUDA text - device image -+

#include "Jobs.h"

#include "acc2cuda/CodeGen/DeviceImage.h"
#include "acc2cuda/CodeGen/Replacement.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "acc2cuda/Inspect/Remarks.h"
#include "acc2cuda/Toolchain/HostCompiler.h"
#include "acc2cuda/Toolchain/PrefixMap.h"
#include "acc2cuda/Toolchain/RowPointers.h"
#include "acc2cuda/Translate/Translate.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using llvm::Error;

namespace acc2cuda {
namespace {

class TranslateAction : public ASTFrontendAction {
public:
  TranslateAction(const TranslateOptions &Options,
                  std::function<void(Translation)> Translated)
      : Options(Options), Translated(std::move(Translated)) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return createTranslator(Compiler, Options, Translated);
  }

  const TranslateOptions &Options;
  std::function<void(Translation)> Translated;
};

/// A guess, which only decides whether to try translating or compiling first.
bool seemsToHaveDirectives(StringRef Text) {
  while (!(Text = Text.split("pragma").second).empty())
    if (Text.ltrim().starts_with("acc"))
      return true;
  return false;
}

/// A precompiled `x.h.gch` was made without OpenACC, so `x.h` takes its place.
void includeHeaderAsText(PreprocessorOptions &Options) {
  const std::string Header =
      StringRef(Options.ImplicitPCHInclude).rsplit('.').first.str();
  if (!llvm::sys::fs::is_regular_file(Header))
    return;
  Options.ImplicitPCHInclude.clear();
  if (!llvm::is_contained(Options.Includes, Header))
    Options.Includes.insert(Options.Includes.begin(), Header);
}

class CompileJob {
public:
  CompileJob(Session &S, const driver::Command &Job)
      : S(S), Options(S.Options), Arguments(argumentsOf(Job)) {}

  Error run();

private:
  /// The same arguments serve each pass over the file.
  enum class Pass { AsItIs, Translate, HostText };
  Expected<std::unique_ptr<CompilerInstance>> prepare(Pass Which);

  Error compile(std::unique_ptr<CompilerInstance> Compiler);
  Error translateAndBuild(bool OnlyChecks);
  Expected<Translation> readKeptFiles() const;
  Error buildDevice(Translation &File, bool OnlyChecks);
  Error buildHost(Translation &File);
  std::string tag(const Translation &File) const;

  Session &S;
  const Settings &Options;
  std::vector<std::string> Arguments;
  std::string Source;
  /// Read once, since it may be a pipe.
  std::optional<std::string> Text;
  /// Set if the command goes on to the host's code; empty without device code.
  std::optional<std::string> Image;
};

Expected<std::unique_ptr<CompilerInstance>> CompileJob::prepare(Pass Which) {
  std::vector<std::string> Words = Arguments;
  // OpenMP may be on only for the host text of -acc=multicore.
  if (!Options.Translate.OpenMp && Which != Pass::HostText)
    llvm::erase(Words, "-fopenmp");
  else if (!Options.Translate.OpenMp)
    Words.emplace_back("-U_OPENMP");

  // Clang gives a preprocessed file no folders, but host text includes ours.
  if (Which == Pass::HostText)
    llvm::append_values(Words, "-isystem", S.includeFolder());

  auto Compiler = createCompiler(Words);
  if (!Compiler)
    return Compiler;
  acceptRestrict(**Compiler, Options);
  if (Which != Pass::Translate)
    addStartupCode(**Compiler, S);
  // As a flag, this would warn that Clang cannot offload.
  (*Compiler)->getLangOpts().OpenACC = Which == Pass::Translate;
  if (Text) {
    FrontendInputFile &Input = (*Compiler)->getFrontendOpts().Inputs.front();
    // Host text uses our macros, even if its source was already preprocessed.
    const InputKind Kind = Input.getKind();
    Input = FrontendInputFile(
        Source, Which == Pass::HostText ? Kind.getLanguage() : Kind);
    provideFile(**Compiler, Source, *Text);
  }
  if (Which != Pass::AsItIs)
    includeHeaderAsText((*Compiler)->getPreprocessorOpts());
  return Compiler;
}

Error CompileJob::translateAndBuild(bool OnlyChecks) {
  auto Compiler = prepare(Pass::Translate);
  if (!Compiler)
    return Compiler.takeError();
  TranslateOptions Asked = Options.Translate;
  Asked.Nvcc = Options.Device.Compiler == Route::Nvcc;
  Asked.DumpsPlan = Options.Emit == Stage::Plan;
  if (!Options.Device.Replacement.empty())
    if (Error Failure = planForEditedFile(Options.Device.Replacement, Asked))
      return Failure;
  Translation File;
  Error Failures = Error::success();
  // The device code is compared with the source's AST, which lives only here.
  TranslateAction Action(Asked, [&](Translation Translated) {
    File = std::move(Translated);
    if (!File.HasDirectives)
      File.Host = Text.value_or("");
    Failures = joinErrors(std::move(Failures), buildDevice(File, OnlyChecks));
    File.Cuda.Review.reset();
  });
  Error Parsed = runAction(**Compiler, Action);
  if (Error Failure = joinErrors(std::move(Failures), std::move(Parsed)))
    return Failure;
  Compiler->reset();
  return buildHost(File);
}

/// The source is a host file that the plugin or `-keepgpu` wrote.
Expected<Translation> CompileJob::readKeptFiles() const {
  Translation File{.HasDirectives = true, .Host = Text.value_or("")};
  if (StringRef(File.Host).contains("ACC2CUDA_MODULE("))
    if (Error Failure = readFile(StringRef(Source).drop_back(4).str() + "cu")
                            .moveInto(File.Cuda.Text))
      return Failure;
  return File;
}

std::string CompileJob::tag(const Translation &File) const {
  std::string Identity = Source + File.Host + File.Cuda.Text;
  for (auto [Flag, Value] : llvm::zip(Arguments, llvm::drop_begin(Arguments)))
    if (Flag == "-D" || Flag == "-I")
      Identity += Value;
  return llvm::utohexstr(
      llvm::xxh3_64bits(withoutOldPrefixes(Options, Identity)),
      /*LowerCase=*/true);
}

Error CompileJob::buildDevice(Translation &File, bool OnlyChecks) {
  if (!Options.Device.Replacement.empty() && !File.Cuda.Text.empty()) {
    File.Cuda.Review.reset();
    if (Error Failure = replaceCuda(File.Cuda, Options.Device.Replacement))
      return Failure;
  }
  if (Options.AccelRemarks)
    printRemarks(llvm::errs(), File.Remarks, RemarkLine::Group::Accel, Source);

  StringRef Stem =
      Source == "<stdin>" ? "stdin" : llvm::sys::path::stem(Source);
  const bool Claims =
      !Stem.consume_back(".acc") && Options.Keep && File.HasDirectives;
  StageFiles Files(S, Claims ? claimStem(keepFolder(Options), Source,
                                         Options.Device.Replacement)
                             : Stem.str());
  const bool HasDeviceCode = !File.Cuda.Text.empty();
  if (HasDeviceCode)
    if (Error Failure = Files.offer(Stage::Plan, File.Plan))
      return Failure;
  if (HasDeviceCode)
    if (Error Failure = Files.offer(Stage::Cuda, File.Cuda.Text))
      return Failure;
  if (File.HasDirectives || Options.Emit == Stage::Host)
    if (Error Failure = Files.offer(Stage::Host, File.Host))
      return Failure;
  if (Files.finished() || (OnlyChecks && !Options.Emit))
    return Error::success();
  if (!HasDeviceCode)
    if (Error Failure = showWithoutKernels(Source, File, Files))
      return Failure;
  if (Options.Emit && !HasDeviceCode) {
    warn("'" + Source + "' has no device code");
    return Files.offer(*Options.Emit, "");
  }

  Expected<std::string> Built =
      HasDeviceCode ? buildImage(S, Source, tag(File), File, Files) : "";
  if (Built && !Options.Emit)
    Image = std::move(*Built);
  return Built.takeError();
}

Error CompileJob::buildHost(Translation &File) {
  if (!Image)
    return Error::success();
  Text = std::move(File.Host);
  auto Compiler = prepare(File.HasDirectives ? Pass::HostText : Pass::AsItIs);
  if (!Compiler)
    return Compiler.takeError();
  // Translating has already given the warnings and the dependencies.
  CompilerInstance &Host = **Compiler;
  Host.getDiagnosticOpts().IgnoreWarnings = true;
  Host.getDependencyOutputOpts() = {};
  Host.getHeaderSearchOpts().Verbose = false;
  if (!File.Cuda.Text.empty())
    embedImage(Host, "ACC2CUDA_IMAGE", *Image);
  if (Options.emulates())
    Host.getPreprocessorOpts().addMacroDef("ACC2CUDA_EMULATE");
  return compileHost(Host, Options);
}

Error CompileJob::compile(std::unique_ptr<CompilerInstance> Compiler) {
  const FrontendOptions &Frontend = Compiler->getFrontendOpts();
  const frontend::ActionKind Wanted = Frontend.ProgramAction;
  const Language Kind = Frontend.Inputs.front().getKind().getLanguage();
  if (!Options.OpenAcc || (Kind != Language::C && Kind != Language::CXX) ||
      !llvm::is_contained({frontend::EmitObj, frontend::EmitAssembly,
                           frontend::EmitBC, frontend::EmitLLVM,
                           frontend::GeneratePCH, frontend::ParseSyntaxOnly},
                          Wanted))
    return compileHost(*Compiler, Options);

  const std::string Path = Frontend.Inputs.front().getFile().str();
  Source = Path == "-" ? "<stdin>" : Path;
  if (Error Failure = readFile(Path).moveInto(Text))
    return Failure;
  const bool IsKept = StringRef(Source).ends_with(".acc.host");
  if (Kind == Language::CXX && !IsKept && Text &&
      seemsToHaveRowPointers(*Text)) {
    auto Probe = prepare(Pass::AsItIs);
    if (!Probe)
      return Probe.takeError();
    castRowPointers(**Probe, *Text);
  }
  if (Wanted == frontend::GeneratePCH ||
      (!IsKept && !Options.Emit && !seemsToHaveDirectives(Text.value_or("")))) {
    // A precompiled header must record the file on disk, not our copy.
    if (Wanted != frontend::GeneratePCH)
      if (Error Failure = prepare(Pass::AsItIs).moveInto(Compiler))
        return Failure;
    Expected<bool> Done = compileUnlessDirectives(*Compiler, Options);
    if (!Done || *Done)
      return Done.takeError();
    if (Wanted == frontend::GeneratePCH)
      return failure("cannot precompile '" + Source +
                     "': it has OpenACC directives");
  }
  const bool OnlyChecks = Wanted == frontend::ParseSyntaxOnly;
  if (!IsKept)
    return translateAndBuild(OnlyChecks);
  Expected<Translation> File = readKeptFiles();
  if (!File)
    return File.takeError();
  if (Error Failure = buildDevice(*File, OnlyChecks))
    return Failure;
  return buildHost(*File);
}

Error CompileJob::run() {
  auto Compiler = prepare(Pass::AsItIs);
  if (!Compiler)
    return Compiler.takeError();
  const FrontendOptions &Frontend = (*Compiler)->getFrontendOpts();
  const std::string Trace = Frontend.TimeTracePath;
  if (Trace.empty())
    return compile(std::move(*Compiler));
  llvm::timeTraceProfilerInitialize(Frontend.TimeTraceGranularity, "acc2cuda",
                                    Frontend.TimeTraceVerbose);
  const llvm::scope_exit Stop(llvm::timeTraceProfilerCleanup);
  if (Error Failure = compile(std::move(*Compiler)))
    return Failure;
  SmallString<0> Events;
  llvm::raw_svector_ostream Out(Events);
  llvm::timeTraceProfilerWrite(Out);
  return writeFile(Trace, Events);
}

} // namespace

Error runCompileJob(Session &S, const driver::Command &Job) {
  if (S.Options.Verbose)
    Job.Print(llvm::errs(), "\n", /*Quote=*/false);
  return CompileJob(S, Job).run();
}

} // namespace acc2cuda
