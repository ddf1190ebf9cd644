#include "Profile.h"
#include "Report.h"
#include "acc2cuda/Runtime/PtxPath.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <unistd.h>

namespace acc2cuda::simulator {
namespace {

using Json = nlohmann::ordered_json;

constexpr int Version = 1;

struct Profile {
  /// Absolute, since the program may change its folder; or `-`.
  std::string Path;
  /// A child of fork has a copy of the counts, which is not its to write.
  pid_t Owner = getpid();
  /// In the order of their first launch.
  std::vector<KernelProfile> Kernels;
  std::map<std::tuple<std::string, SourceLine, std::string>, std::size_t>
      Indices;
  /// The names and hashes of the files that were compiled.
  std::set<std::pair<std::string, std::string>> Sources;
};
/// Never destroyed, since an exit handler writes it.
Profile *Wanted = nullptr;

[[noreturn]] void failToWrite() {
  emulator::giveUp("cannot write ACC2CUDA_PROFILE to '" + Wanted->Path +
                   "': " + std::strerror(errno));
}

void addCounts(Json &To, const Counts &From) {
#define ACC2CUDA_WRITE(Member, Name) To[Name] = From.Member;
  ACC2CUDA_COUNTS(ACC2CUDA_WRITE)
#undef ACC2CUDA_WRITE
}

Json toJson(const KernelProfile &K) {
  Json Entry{{"name", K.Name},
             {"symbol", K.Symbol},
             {"file", K.Start.File},
             {"launches", K.Launches},
             {"threads", K.Threads},
             {"registers", K.Registers},
             {"shared_bytes", K.SharedBytes},
             {"local_bytes", K.LocalBytes}};
  if (!K.From.Fingerprint.empty()) {
    Entry["source"] = K.From.Source;
    Entry["code"] = K.From.Fingerprint;
  }
  addCounts(Entry, K.total());
  Json &Lines = Entry["lines"] = Json::array();
  for (const auto &[Where, Counted] : K.Lines)
    addCounts(
        Lines.emplace_back(Json{{"file", Where.File}, {"line", Where.Line}}),
        Counted);
  Json &Findings = Entry["findings"] = Json::array();
  for (const auto &[Where, Text] : findingsIn(K))
    Findings.push_back(
        {{"file", Where.File}, {"line", Where.Line}, {"text", Text}});
  return Entry;
}

} // namespace

void startProfile() {
  const char *Setting = std::getenv("ACC2CUDA_PROFILE");
  if (!Setting || !*Setting)
    return;
  Wanted = new Profile{Setting};
  if (Wanted->Path == "-")
    return;
  std::error_code Ignored;
  Wanted->Path = std::filesystem::absolute(Setting, Ignored);
  // Better now than after a long run. An old profile stays until then.
  if (!std::ofstream(Wanted->Path, std::ios::app))
    failToWrite();
}

bool isProfiling() { return Wanted; }

void addToProfile(KernelProfile Launch) {
  const auto [Entry, IsNew] = Wanted->Indices.try_emplace(
      {Launch.Symbol, Launch.Start, Launch.From.Fingerprint},
      Wanted->Kernels.size());
  if (IsNew)
    return Wanted->Kernels.push_back(std::move(Launch));
  KernelProfile &Sum = Wanted->Kernels[Entry->second];
  Sum.Launches += Launch.Launches;
  Sum.Threads += Launch.Threads;
  Sum.SharedBytes = std::max(Sum.SharedBytes, Launch.SharedBytes);
  for (const auto &[Where, Counted] : Launch.Lines)
    Sum.Lines[Where] += Counted;
}

void addSourcesToProfile(std::string_view List) {
  if (!Wanted)
    return;
  std::istringstream Lines{std::string(List)};
  for (std::string Hash, Name;
       std::getline(Lines, Hash, ' ') && std::getline(Lines, Name);)
    Wanted->Sources.emplace(decodePtxPath(Name), Hash);
}

std::map<std::string, Compilation> readFingerprints(std::string_view List) {
  std::map<std::string, Compilation> Kernels;
  std::istringstream Lines{std::string(List)};
  for (std::string Symbol, Hash, Name; std::getline(Lines, Symbol, ' ') &&
                                       std::getline(Lines, Hash, ' ') &&
                                       std::getline(Lines, Name);)
    Kernels[Symbol] = {decodePtxPath(Name), Hash};
  return Kernels;
}

void finishProfile() {
  if (!Wanted || Wanted->Owner != getpid())
    return;
  std::fflush(stdout);
  if (Wanted->Path == "-") {
    std::fputs(profileTable(Wanted->Kernels).c_str(), stderr);
    return;
  }
  Json Whole{{"version", Version}, {"kernels", Json::array()}};
  for (const KernelProfile &K : Wanted->Kernels)
    Whole["kernels"].push_back(toJson(K));
  for (const auto &[Name, Hash] : Wanted->Sources)
    Whole["sources"].push_back({{"name", Name}, {"hash", Hash}});
  std::ofstream Out(Wanted->Path);
  Out << Whole.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
  if (!Out.flush())
    failToWrite();
}

} // namespace acc2cuda::simulator
