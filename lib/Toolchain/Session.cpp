#include "acc2cuda/Toolchain/Session.h"

#include "Configuration.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/WithColor.h"

#include <atomic>
#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace acc2cuda {
namespace {

std::atomic<pid_t> RunningChild = 0;
std::atomic<bool> InterruptsWait = false;
std::atomic<int> WaitingInterrupt = 0;

void endBy(int Signal) {
  sys::RunInterruptHandlers();
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
}

void passInterruptToChild() {
  if (const pid_t Child = RunningChild; Child && WaitingInterrupt)
    kill(Child, WaitingInterrupt);
}

void onInterrupt(int Signal) {
  if (!InterruptsWait)
    return endBy(Signal);
  WaitingInterrupt = Signal;
  passInterruptToChild();
}

/// While one exists, an interrupt only stops the child, and ends us afterwards.
/// So it cannot fall between making a file or a process and noting it down.
struct DeferInterrupts {
  DeferInterrupts() { InterruptsWait = true; }
  ~DeferInterrupts() {
    InterruptsWait = false;
    if (WaitingInterrupt)
      endBy(WaitingInterrupt);
  }
};

StringRef prefixOf(StringRef Executable) {
  return sys::path::parent_path(sys::path::parent_path(Executable));
}

std::string commandLine(ArrayRef<StringRef> Words) {
  std::string Line;
  raw_string_ostream Out(Line);
  for (StringRef Word : Words) {
    Out << ' ';
    sys::printArg(Out, Word, /*Quote=*/false);
  }
  return Line;
}

Error cannotWrite(StringRef Path, std::error_code Cause) {
  const std::string What = Path == "-" ? "the output" : "'" + Path.str() + "'";
  return failure("cannot write " + What + ": " + Cause.message());
}

std::string cannotMakeTemporary(std::error_code Cause) {
  SmallString<128> Folder;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Folder);
  return ("cannot make a temporary file in '" + Folder +
          "': " + Cause.message())
      .str();
}

Error writeInPlace(StringRef Path, StringRef Contents, StringRef ShownPath) {
  std::error_code Cause;
  raw_fd_ostream Out(Path, Cause);
  if (Cause)
    return cannotWrite(ShownPath, Cause);
  Out << Contents;
  Out.flush();
  Cause = Out.error();
  Out.clear_error();
  return Cause ? cannotWrite(ShownPath, Cause) : Error::success();
}

} // namespace

std::string clangPath() {
  SmallString<128> Path(ACC2CUDA_CLANG);
  sys::path::make_absolute(prefixOf(sys::fs::getMainExecutable("", nullptr)),
                           Path);
  return std::string(Path);
}

Session::Session(const Settings &Options, StringRef Executable)
    : Options(Options), Prefix(prefixOf(Executable)) {
  // Beside our own Clang are the linker, and the GCC that nvcc runs.
  if (ACC2CUDA_OWN_CLANG) {
    const std::string Path = sys::path::parent_path(clangPath()).str() + ":" +
                             sys::Process::GetEnv("PATH").value_or("/usr/bin");
    setenv("PATH", Path.c_str(), /*replace=*/1);
  }
}

Session::~Session() {
  for (const std::string &Path : Temporaries)
    std::ignore = sys::fs::remove(Path);
}

std::string Session::includeFolder() const {
  return libraryFolder() + "/acc2cuda/include";
}

std::string Session::libraryFolder() const { return Prefix + "/lib"; }

Expected<std::string> Session::temporary(StringRef Extension,
                                         StringRef Contents) {
  const DeferInterrupts Deferred;
  SmallString<128> Path;
  if (std::error_code Cause =
          sys::fs::createTemporaryFile("acc2cuda", Extension.ltrim('.'), Path))
    return failure(cannotMakeTemporary(Cause));
  sys::RemoveFileOnSignal(Path);
  Temporaries.emplace_back(Path);
  if (Error Failure = writeInPlace(Path, Contents, Path))
    return Failure;
  return Temporaries.back();
}

std::string Session::execute(StringRef Program, ArrayRef<std::string> Arguments,
                             std::optional<StringRef> Log) {
  const std::string Name = sys::path::filename(Program).str();
  const TimeTraceScope Timed("Run " + Name);
  const ErrorOr<std::string> Path = sys::findProgramByName(Program);
  if (!Path || !sys::fs::can_execute(*Path))
    return ("cannot find the program '" + Program + "'").str();
  SmallVector<StringRef> Words{*Path};
  append_range(Words, Arguments);
  if (Options.Verbose)
    errs() << commandLine(Words) << '\n';

  const DeferInterrupts Deferred;
  // The child's `TMPDIR`, if it has its own. nvcc, killed, leaves files there.
  SmallString<128> ChildsFolder;
  const scope_exit Clean([&] {
    if (!ChildsFolder.empty())
      std::ignore = sys::fs::remove_directories(ChildsFolder);
  });
  if (Log)
    if (std::error_code Cause =
            sys::fs::createUniqueDirectory("acc2cuda", ChildsFolder))
      return cannotMakeTemporary(Cause);
  const std::string Folder = ("TMPDIR=" + ChildsFolder).str();
  SmallVector<StringRef> Environment;
  for (char **Variable = environ; *Variable; ++Variable)
    if (!Log || !StringRef(*Variable).starts_with("TMPDIR="))
      Environment.push_back(*Variable);
  if (Log)
    Environment.push_back(Folder);

  std::string Cause;
  bool NotStarted = false;
  const sys::ProcessInfo Child =
      sys::ExecuteNoWait(*Path, Words, Environment, {std::nullopt, Log, Log}, 0,
                         &Cause, &NotStarted);
  if (NotStarted)
    return "cannot run " + Name + ": " + Cause;
  RunningChild = Child.Pid;
  passInterruptToChild();
  const int Status = sys::Wait(Child, std::nullopt, &Cause).ReturnCode;
  RunningChild = 0;
  if (Status == 0)
    return "";
  return Name + (Status < 0 ? " failed: " + Cause
                            : " failed with status " + std::to_string(Status));
}

Error Session::run(StringRef Program, ArrayRef<std::string> Arguments) {
  const std::string Problem = execute(Program, Arguments, std::nullopt);
  return Problem.empty() ? Error::success() : failure(Problem);
}

Expected<std::string> Session::capture(StringRef Program,
                                       ArrayRef<std::string> Arguments,
                                       std::string *Complaint) {
  Expected<std::string> Log = temporary("log");
  if (!Log)
    return Log.takeError();
  const std::string Problem = execute(Program, Arguments, *Log);
  Expected<std::string> Printed = readFile(*Log);
  if (!Printed || Problem.empty())
    return Printed;
  if (Complaint)
    *Complaint = *Printed;
  else
    errs() << *Printed;
  return failure(Problem);
}

Error Session::checkNotAnInput(StringRef Path) const {
  auto IsPath = [&](StringRef Input) {
    return sys::fs::equivalent(Input, Path);
  };
  if (sys::fs::is_regular_file(Path) &&
      (any_of(Options.Inputs, IsPath) || any_of(Options.OtherInputs, IsPath) ||
       IsPath(Options.Device.Replacement)))
    return failure("'" + Path + "' is an input, and will not be overwritten");
  return Error::success();
}

void stopChildOnInterrupt() {
  for (const int Signal : {SIGHUP, SIGINT, SIGTERM})
    std::signal(Signal, onInterrupt);
}

Error failure(const Twine &Message) { return createStringError(Message); }

Error reportedFailure() { return failure(""); }

void report(Error Failure) {
  handleAllErrors(std::move(Failure), [](const ErrorInfoBase &Cause) {
    if (const std::string Message = Cause.message(); !Message.empty())
      WithColor::error(errs(), "acc2cuda") << Message << '\n';
  });
}

void warn(const Twine &Message) {
  WithColor::warning(errs(), "acc2cuda") << Message << '\n';
}

bool isSpecialFile(StringRef Path) {
  return sys::fs::exists(Path) && !sys::fs::is_regular_file(Path);
}

Expected<std::string> readFile(StringRef Path) {
  const auto Buffer = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Buffer)
    return failure("cannot read '" + Path +
                   "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

Error writeFile(StringRef Path, StringRef Contents) {
  // A device, a pipe or a link must not be replaced by another file.
  if (Path == "-" || isSpecialFile(Path) || sys::fs::is_symlink_file(Path))
    return writeInPlace(Path, Contents, Path);
  const DeferInterrupts Deferred;
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(Path + ".%%%%%%");
  if (!Draft)
    return cannotWrite(Path, errorToErrorCode(Draft.takeError()));
  if (Error Failure = writeInPlace(Draft->TmpName, Contents, Path))
    return joinErrors(std::move(Failure), Draft->discard());
  if (Error Failure = Draft->keep(Path))
    return cannotWrite(Path, errorToErrorCode(std::move(Failure)));
  return Error::success();
}

} // namespace acc2cuda
