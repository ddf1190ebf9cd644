#include "acc2cuda/Toolchain/StageFiles.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace acc2cuda {

StageFiles::StageFiles(const Session &S, StringRef Stem) : S(S) {
  SmallString<128> Path(S.Options.KeepFolder);
  if (Path.empty() && !isSpecialFile(S.Options.Output))
    Path = sys::path::parent_path(S.Options.Output);
  sys::path::append(Path, Stem);
  Base = Path.str();
}

bool StageFiles::wants(Stage Which) const {
  const std::optional<Stage> Last = S.Options.Emit;
  // The listing holds the SASS, so that has no file of its own. The plan is the
  // input of no stage.
  return Which == Last || (S.Options.Keep && Which != Stage::Sass &&
                           Which != Stage::Plan && (!Last || Which < *Last));
}

bool StageFiles::wantsGpuCode() const {
  return wants(Stage::Llvm) || wants(Stage::Ptx) || wantsViews();
}

bool StageFiles::wantsViews() const {
  return any_of(
      std::array{Stage::Sass, Stage::Listing, Stage::Html, Stage::Json},
      [&](Stage Which) { return wants(Which); });
}

std::string StageFiles::path(Stage Which) const {
  constexpr std::array Extensions{"plan",  "cu",   "host", "ll",   "ptx",
                                  "cubin", "sass", "lst",  "html", "json"};
  return Base + ".acc." + Extensions.at(size_t(Which));
}

Error StageFiles::offer(Stage Which, StringRef Contents) {
  const Settings &Options = S.Options;
  if (Finished || !wants(Which))
    return Error::success();
  if (Which == Options.Emit) {
    Finished = true;
    if (Error Failure = S.checkNotAnInput(Options.Output))
      return Failure;
    return writeFile(Options.Output.empty() ? "-" : Options.Output, Contents);
  }
  // A kept file that is being compiled again, perhaps edited, stays as it is.
  if (errorToBool(S.checkNotAnInput(path(Which))))
    return Error::success();
  if (!Options.KeepFolder.empty())
    if (std::error_code Cause = sys::fs::create_directories(Options.KeepFolder))
      return failure("cannot make the folder '" + Options.KeepFolder +
                     "': " + Cause.message());
  return writeFile(path(Which), Contents);
}

} // namespace acc2cuda
