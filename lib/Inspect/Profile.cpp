// --profile: puts the simulator's counts at the lines of a map. A profile names
// the sources and the device code by their hashes, so counts never land on
// other lines.

#include "acc2cuda/Inspect/Views.h"

#include "Json.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace acc2cuda {
namespace {

constexpr int FormatVersion = 1;

/// A member that is missing, or not what the simulator writes.
struct Damage {
  std::string What;
};

const Json &member(const Json &Holder, const char *Name, Json::value_t Type) {
  if (!Holder.contains(Name) || Holder[Name].type() != Type)
    throw Damage{formatv("'{0}' is missing or has the wrong type", Name)};
  return Holder[Name];
}
std::string textOf(const Json &Holder, const char *Name) {
  return member(Holder, Name, Json::value_t::string);
}
uint64_t numberOf(const Json &Holder, const char *Name) {
  return member(Holder, Name, Json::value_t::number_unsigned);
}
const Json &listOf(const Json &Holder, const char *Name) {
  return member(Holder, Name, Json::value_t::array);
}

Counts countsOf(const Json &Holder) {
  Counts All{{"warp_instructions", numberOf(Holder, "warp_instructions")}};
  for (const auto &[Name, Value] : Holder.items())
    if ((Value.is_number() || Value.is_null()) && Name != "line")
      All[Name] = numberOf(Holder, Name.c_str());
  for (const std::string Kind : {"global_load_", "global_store_"})
    if (const auto Least = All.find(Kind + "least_sectors"); Least != All.end())
      All["wasted_sectors"] +=
          std::max(All[Kind + "sectors"], Least->second) - Least->second;
  return All;
}

/// How many names two paths share at their ends.
size_t sharedEnd(StringRef A, StringRef B) {
  using sys::path::rbegin, sys::path::rend;
  return std::distance(
      rbegin(A), std::mismatch(rbegin(A), rend(A), rbegin(B), rend(B)).first);
}

class ProfileReader {
public:
  ProfileReader(SourceMap &Map, const Json &Whole) : Map(Map) {
    if (Whole.contains("sources"))
      for (const Json &Source : listOf(Whole, "sources"))
        Hashes[textOf(Source, "name")].insert(textOf(Source, "hash"));
  }
  void addKernel(const Json &Kernel);
  /// A file that the profile has in another version.
  std::string Changed;
  /// A file of which it has only other device code, if there is one.
  std::string compiledOtherwise() const;

private:
  std::optional<unsigned> fileOf(const std::string &Path);
  std::optional<Origin> originOf(const Json &Entry);
  const KernelSummary *kernelOf(const Json &Kernel, const KernelCounts &Own);

  SourceMap &Map;
  /// By the name of a file, without its folder.
  std::map<std::string, std::set<std::string>> Hashes;
  std::map<std::string, std::optional<unsigned>> Files;
  /// The map's fingerprints that the profile has; and those, with their files,
  /// for which it has another. Two files of one name put theirs in both.
  std::set<std::string> Agreeing;
  std::map<std::string, std::string> Differing;
};

/// The program may have been built in another folder, or on another machine.
std::optional<unsigned> ProfileReader::fileOf(const std::string &Path) {
  const StringRef Name = sys::path::filename(Path);
  const auto Known = Hashes.find(Name.str());
  std::optional<unsigned> Found;
  size_t Best = 0;
  for (const auto &[Index, File] : enumerate(Map.Files)) {
    if (sys::path::filename(File.Name) != Name)
      continue;
    const bool Same = sys::fs::equivalent(Path, File.Name);
    if (!Same && sys::fs::exists(Path) && hashOfFile(Path) != File.Hash)
      continue;
    if (const size_t Likeness =
            Same ? SIZE_MAX : sharedEnd(Path, absolutePath(File.Name));
        Likeness > Best)
      std::tie(Found, Best) = std::pair(Index, Likeness);
  }
  if (Found && Known != Hashes.end() && !Map.Files[*Found].Hash.empty() &&
      !Known->second.contains(Map.Files[*Found].Hash))
    Changed = Map.Files[*Found].Name;
  return Found;
}

std::optional<Origin> ProfileReader::originOf(const Json &Entry) {
  const auto [File, IsNew] = Files.try_emplace(textOf(Entry, "file"));
  if (IsNew)
    File->second = fileOf(File->first);
  const uint64_t Line = numberOf(Entry, "line");
  if (!File->second || Line == 0)
    return std::nullopt;
  const SourceMap::File &Own = Map.Files[*File->second];
  // With hashes there is no need to guess, and `#line` may give any number.
  if (Hashes.empty() && Line > Own.Lines.size() && !Own.Lines.empty())
    Changed = Own.Name;
  return Origin{*File->second, unsigned(Line)};
}

/// A region in a header has a kernel of the same name in each file that uses
/// it.
const KernelSummary *ProfileReader::kernelOf(const Json &Kernel,
                                             const KernelCounts &Own) {
  const std::string Name = textOf(Kernel, "name");
  const KernelSummary *Found = nullptr;
  for (const KernelSummary &Each : Map.Kernels) {
    if (withoutTag(Each.Name) != withoutTag(Name) || Own.Lines.empty())
      continue;
    // The lines of an edited kernel are those of its `.cu`.
    const bool IsInFile =
        any_of(make_first_range(Own.Lines), [&](Origin Where) {
          return Where.File == Map.origin(Each.Where).File;
        });
    const auto &[Source, Fingerprint] = Map.Compiled[Each.Name];
    if (!Kernel.contains("code") || Fingerprint.empty()) {
      if (IsInFile)
        return &Each;
    } else if (textOf(Kernel, "code") == Fingerprint) {
      Agreeing.insert(Fingerprint);
      if (IsInFile || !Found)
        Found = &Each;
    } else if (textOf(Kernel, "source") == Source) {
      Differing[Fingerprint] = Source;
    }
  }
  return Found;
}

std::string ProfileReader::compiledOtherwise() const {
  for (const auto &[Fingerprint, Source] : Differing)
    if (!Agreeing.contains(Fingerprint))
      return Source;
  return "";
}

void ProfileReader::addKernel(const Json &Kernel) {
  KernelCounts Counted{countsOf(Kernel)};
  for (const Json &Line : listOf(Kernel, "lines"))
    if (const Counts Own = countsOf(Line); const auto Where = originOf(Line))
      Counted.Lines[*Where] += Own;
  const KernelSummary *Ours = kernelOf(Kernel, Counted);
  if (!Ours)
    return;
  KernelCounts &Sum = Map.Profile[Ours->Name];
  Sum.Total += Counted.Total;
  for (const auto &[Where, Own] : Counted.Lines)
    Sum.Lines[Where] += Own;
  if (!Kernel.contains("findings"))
    return;
  for (const Json &Finding : listOf(Kernel, "findings"))
    if (const std::optional<Origin> Where = originOf(Finding)) {
      Sum.Wasteful.insert(*Where);
      Map.Remarks.push_back({{RemarkLine::Group::Perf,
                              Ours->Function,
                              {Map.Files[Where->File].Name, Where->Line},
                              "On the simulator, " + textOf(Finding, "text")},
                             {Ours->Name}});
    }
}

} // namespace

Error addProfile(SourceMap &Map, StringRef Text) {
  const Json Whole = Json::parse(Text, nullptr, /*allow_exceptions=*/false);
  if (!Whole.is_object())
    return createStringError("it is damaged, or is not what ACC2CUDA_PROFILE "
                             "writes: it is no JSON object");
  try {
    if (const uint64_t Version = numberOf(Whole, "version");
        Version != FormatVersion)
      return createStringError(
          formatv("it has version {0}, and this compiler reads version {1}",
                  Version, FormatVersion));
    ProfileReader Reader(Map, Whole);
    for (const Json &Kernel : listOf(Whole, "kernels"))
      Reader.addKernel(Kernel);
    if (!Reader.Changed.empty())
      return createStringError("it was taken from another version of '" +
                               Reader.Changed +
                               "'; build and run the program again");
    if (const std::string Source = Reader.compiledOtherwise(); !Source.empty())
      return createStringError(
          "it was taken from other device code of '" + Source +
          "': a header, a macro or a flag differs from the program's build");
  } catch (const Damage &Found) {
    return createStringError(
        "it is damaged, or is not what ACC2CUDA_PROFILE writes: " + Found.What);
  }
  return Error::success();
}

} // namespace acc2cuda
