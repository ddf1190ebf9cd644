// --profile: puts the simulator's counts at the lines of a map. A profile names
// the text that was compiled by its hash, so counts never land on other lines.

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
    if (Value.is_number() && Name != "line")
      All[Name] = numberOf(Holder, Name.c_str());
  for (const std::string Kind : {"global_load_", "global_store_"})
    if (const auto Least = All.find(Kind + "least_sectors"); Least != All.end())
      All["wasted_sectors"] +=
          std::max(All[Kind + "sectors"], Least->second) - Least->second;
  return All;
}

StringRef withoutTag(StringRef Name) { return Name.split('$').first; }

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

private:
  std::optional<unsigned> fileOf(const std::string &Path);
  std::optional<Origin> originOf(const Json &Entry);

  SourceMap &Map;
  /// By the name of a file, without its folder.
  std::map<std::string, std::set<std::string>> Hashes;
  std::map<std::string, std::optional<unsigned>> Files;
};

/// The program may have been built in another folder, or on another machine.
std::optional<unsigned> ProfileReader::fileOf(const std::string &Path) {
  const StringRef Name = sys::path::filename(Path);
  const auto Known = Hashes.find(Name.str());
  std::optional<unsigned> Found;
  for (const auto &[Index, File] : enumerate(Map.Files)) {
    if (sys::path::filename(File.Name) != Name)
      continue;
    const bool Same = sys::fs::equivalent(Path, File.Name);
    if (!Same &&
        (Found || (sys::fs::exists(Path) && hashOfFile(Path) != File.Hash)))
      continue;
    Found = Index;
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
  if (Line > Own.Lines.size() && !Own.Lines.empty())
    Changed = Own.Name;
  return Origin{*File->second, unsigned(Line)};
}

void ProfileReader::addKernel(const Json &Kernel) {
  const std::string Name = textOf(Kernel, "name");
  KernelCounts Counted{countsOf(Kernel)};
  for (const Json &Line : listOf(Kernel, "lines"))
    if (const Counts Own = countsOf(Line); const auto Where = originOf(Line))
      Counted.Lines[*Where] += Own;
  const auto Ours = find_if(Map.Kernels, [&](const KernelSummary &Each) {
    return withoutTag(Each.Name) == withoutTag(Name) &&
           any_of(make_first_range(Counted.Lines), [&](Origin Where) {
             return Where.File == Map.origin(Each.Where).File;
           });
  });
  if (Ours == Map.Kernels.end())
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
      Map.Remarks.push_back({RemarkLine::Group::Perf,
                             Ours->Function,
                             {Map.Files[Where->File].Name, Where->Line},
                             "On the simulator, " + textOf(Finding, "text")});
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
  } catch (const Damage &Found) {
    return createStringError(
        "it is damaged, or is not what ACC2CUDA_PROFILE writes: " + Found.What);
  }
  return Error::success();
}

} // namespace acc2cuda
