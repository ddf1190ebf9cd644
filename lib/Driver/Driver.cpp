// Clang's driver plans the jobs, as it would for any C program. We run them.

#include "acc2cuda/Driver/Driver.h"

#include "Identity.h"
#include "Jobs.h"
#include "LinkFlags.h"
#include "acc2cuda/Driver/CommandLine.h"
#include "acc2cuda/Toolchain/HostCompiler.h"
#include "acc2cuda/Toolchain/Toolkit.h"
#include "clang/Basic/Stack.h"
#include "clang/Driver/Tool.h"
#include "clang/Options/Options.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/TargetSelect.h"

#include <csignal>
#include <sys/resource.h>

using namespace llvm;
using clang::driver::Command;
using clang::driver::Compilation;

namespace acc2cuda {

static Expected<std::vector<std::string>> clangArguments(const Session &S) {
  const Settings &Options = S.Options;
  std::vector<std::string> Words = lenienceFlags(Options);
  if (Options.LinkAsCxx)
    Words.emplace_back("--driver-mode=g++");
  append_range(Words, identityFlags(Options));
  if (Options.Translate.OpenMp ||
      (Options.OpenAcc && Options.Translate.Multicore))
    Words.emplace_back("-fopenmp");
  // SIMD under -acc=multicore is our hint, not the user's demand.
  if (Options.OpenAcc && Options.Translate.Multicore)
    Words.emplace_back("-Wno-pass-failed");
  append_range(Words, Options.ClangArguments);
  // GCC's library has acc_* routines of its own, which would hide ours. LLVM's
  // serves the same OpenMP calls.
  if (Options.OpenAcc)
    replace(Words, std::string("-lgomp"), std::string("-lomp"));
  // NVIDIA's compilers link omp_get_wtime and its kin without -mp. Not from
  // libgomp, whose own acc_* routines would take the place of ours.
  if (Options.OpenAcc && Options.Links && !Options.PartialLink &&
      none_of(Words, [](StringRef Word) {
        return Word == "-fopenmp" || Word == "-static" || Word == "-static-pie";
      }))
    Words.emplace_back(
        "-Wl,--push-state,--as-needed,-l:libomp.so.5,--pop-state");
  // OpenMP combines complex and long double reductions through libatomic.
  if (Options.OpenAcc && Options.Translate.Multicore && Options.Links &&
      !Options.PartialLink)
    Words.emplace_back("-Wl,--push-state,--as-needed,-latomic,--pop-state");
  append_values(Words, "-isystem", S.includeFolder());
  if (Options.CudaRuntime)
    if (Error Failure = cudaIncludeFolder(S).takeError())
      return Failure;
  append_range(Words, cudaHeaderFlags(S));
  // Any function that a region calls is compiled for the device.
  if (Options.CudaRuntime)
    Words.insert(
        Words.begin(),
        {"-D__host__=", "-D__device__=",
         "-D__forceinline__=__inline__ __attribute__((always_inline))"});
  if (Options.Emit)
    Words.emplace_back("-fsyntax-only");
  else if (!Options.Output.empty())
    append_values(Words, "-o", Options.Output);
  if (Options.Links && !Options.PartialLink) {
    Expected<std::vector<std::string>> Flags = linkFlags(S);
    if (!Flags)
      return Flags.takeError();
    append_range(Words, *Flags);
  }
  return Words;
}

static Error runJob(Session &S, const Command &Job) {
  if (Job.getCreator().isLinkJob())
    return runLinkJob(S, Job);
  const std::vector<std::string> Arguments = argumentsOf(Job);
  if (!Arguments.empty() && Arguments.front() == "-cc1")
    return runCompileJob(S, Job);
  return S.run(Job.getExecutable(), Arguments);
}

static std::vector<std::string> outputsOf(const Command &Job) {
  std::vector<std::string> Outputs = Job.getOutputFilenames();
  const auto &Words = Job.getArguments();
  for (auto [Flag, Value] : zip(Words, drop_begin(Words)))
    if (StringRef(Flag) == "-dependency-file")
      Outputs.emplace_back(Value);
  for (StringRef Word : Words)
    if (Word.consume_front("-ftime-trace="))
      Outputs.emplace_back(Word);
  return Outputs;
}

/// Goes on after a failure, with the jobs that do not need its output.
static Error runJobs(Session &S, Compilation &Jobs) {
  for (const Command &Job : Jobs.getJobs())
    for (const std::string &Output : outputsOf(Job))
      if (Error Failure = S.checkNotAnInput(Output))
        return Failure;
  for (const char *Path : Jobs.getTempFiles())
    sys::RemoveFileOnSignal(Path);

  std::set<std::string> Missing;
  bool Failed = false;
  for (const Command &Job : Jobs.getJobs()) {
    const std::vector<std::string> Outputs = outputsOf(Job);
    if (any_of(Job.getInputInfos(), [&](const clang::driver::InputInfo &Input) {
          return Input.isFilename() && Missing.contains(Input.getFilename());
        })) {
      Missing.insert(Outputs.begin(), Outputs.end());
      continue;
    }
    for (const std::string &Output : Outputs)
      if (!is_contained(Jobs.getTempFiles(), Output) && Output != "-")
        sys::RemoveFileOnSignal(Output);
    if (Error Failure = runJob(S, Job)) {
      report(std::move(Failure));
      Failed = true;
      Missing.insert(Outputs.begin(), Outputs.end());
      Jobs.CleanupFileMap(Jobs.getResultFiles(),
                          cast<clang::driver::JobAction>(&Job.getSource()));
    }
    for (const std::string &Output : Outputs)
      if (!is_contained(Jobs.getTempFiles(), Output))
        sys::DontRemoveFileOnSignal(Output);
  }
  return Failed ? reportedFailure() : Error::success();
}

static Error answer(const Session &S, Question Asked) {
  switch (Asked) {
  case Question::Help:
    printHelp(outs());
    break;
  case Question::Version:
    return printVersion(S.Options);
  case Question::IncludeFolder:
    outs() << S.includeFolder() << '\n';
    break;
  case Question::CudaFolder:
    if (Error Failure = toolkitFile(S, "bin/ptxas").takeError())
      return Failure;
    outs() << findToolkit(S).value_or("") << '\n';
    break;
  }
  return Error::success();
}

static Error run(ArrayRef<const char *> Arguments) {
  Expected<Settings> Options =
      parseCommandLine(Arguments.front(), Arguments.drop_front());
  if (!Options)
    return Options.takeError();
  Session S(*Options, sys::fs::getMainExecutable(Arguments.front(), nullptr));
  if (Options->Query)
    return answer(S, *Options->Query);

  replaceObsolete(S, Options->Device.Architectures);
  Expected<std::vector<std::string>> Words = clangArguments(S);
  if (!Words)
    return Words.takeError();
  ClangCommand Clang(*Words, /*InputsExist=*/true);
  if (Clang.failed())
    return reportedFailure();
  Compilation &Jobs = Clang.compilation();
  if (Jobs.getArgs().hasArg(clang::options::OPT__HASH_HASH_HASH))
    return Clang.execute();
  return runJobs(S, Jobs);
}

void enlargeStack() {
  // Linux keeps at least 128 MiB of addresses free below the first stack.
  constexpr rlim_t Bytes = 120 << 20;
  rlimit Limit{};
  getrlimit(RLIMIT_STACK, &Limit);
  Limit.rlim_cur = std::clamp(Bytes, Limit.rlim_cur, Limit.rlim_max);
  setrlimit(RLIMIT_STACK, &Limit);
}

int runCommand(int Count, const char **Arguments) {
  clang::noteBottomOfStack();
  enlargeStack();
  stopChildOnInterrupt();
  const InitLLVM Llvm(Count, Arguments);
  // Under `ulimit -f` a write then fails as on a full disk, and is no crash.
  std::signal(SIGXFSZ, SIG_IGN);
  setBugReportMsg("acc2cuda crashed. Please report this, with the source file "
                  "and the lines below.\n");
  install_fatal_error_handler([](void *, const char *Cause, bool) {
    report(failure(Cause));
    sys::RunInterruptHandlers();
    std::_Exit(EXIT_FAILURE);
  });
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();

  Error Failure = run(ArrayRef(Arguments, Count));
  const bool Failed = bool(Failure);
  report(std::move(Failure));
  // Clang leaves its draft of an output that it could not finish writing.
  if (Failed)
    sys::RunInterruptHandlers();
  return Failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

} // namespace acc2cuda
