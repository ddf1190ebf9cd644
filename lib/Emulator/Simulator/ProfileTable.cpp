// The profile as people read it: a row for each kernel, then for each kernel
// its busiest lines and what stands out.

#include "Lanes.h"
#include "Profile.h"

#include <algorithm>
#include <functional>

namespace acc2cuda::simulator {
namespace {

using Cells = std::vector<std::string>;
using Measure = std::function<std::uint64_t(const Counts &)>;

constexpr std::size_t MostLinesShown = 8;
/// Less than this part of a kernel's instructions or traffic is not remarked
/// on.
constexpr std::uint64_t NotableShare = 20;

std::string grouped(std::uint64_t Number) {
  std::string Digits = std::to_string(Number);
  for (std::size_t At = Digits.size(); At > 3; At -= 3)
    Digits.insert(At - 3, ",");
  return Digits;
}

std::string ratio(std::uint64_t Part, std::uint64_t Whole) {
  const std::uint64_t Tenths = Whole ? (10 * Part + Whole / 2) / Whole : 0;
  return grouped(Tenths / 10) + "." + std::to_string(Tenths % 10);
}

std::string nameOf(const SourceLine &Where) {
  return Where.Line ? Where.str() : "(no line)";
}

Cells rowOf(std::string Name, const Counts &C) {
  return {std::move(Name),
          grouped(C.WarpInstructions),
          ratio(C.ActiveLanes, C.WarpInstructions),
          grouped(C.Loads.Requests),
          grouped(C.Loads.Sectors),
          grouped(C.Stores.Requests),
          grouped(C.Stores.Sectors),
          grouped(C.BankConflicts),
          grouped(C.GlobalAtomics),
          grouped(C.LocalLoadBytes + C.LocalStoreBytes),
          grouped(C.Barriers),
          grouped(C.DoubleOperations)};
}

std::string aligned(const std::vector<Cells> &Rows) {
  std::vector<std::size_t> Widths(Rows.front().size());
  for (const Cells &Row : Rows)
    for (std::size_t I = 0; I < Row.size(); ++I)
      Widths[I] = std::max(Widths[I], Row[I].size());
  std::string Text;
  for (const Cells &Row : Rows) {
    Text += Row[0] + std::string(Widths[0] - Row[0].size(), ' ');
    for (std::size_t I = 1; I < Row.size(); ++I)
      Text += std::string(Widths[I] + 2 - Row[I].size(), ' ') + Row[I];
    Text += '\n';
  }
  return Text;
}

void addBusiestLines(const KernelProfile &K, std::vector<Cells> &Rows) {
  std::vector<std::pair<SourceLine, Counts>> Lines(K.Lines.begin(),
                                                   K.Lines.end());
  std::ranges::sort(Lines, {}, [](const auto &Line) {
    return std::pair(~Line.second.WarpInstructions, Line.first);
  });
  Lines.resize(std::min(Lines.size(), MostLinesShown));
  std::ranges::sort(Lines, {}, [](const auto &Line) { return Line.first; });
  for (const auto &[Where, Counted] : Lines) {
    const std::string Short = nameOf(Where);
    Rows.push_back(rowOf("  " + Short.substr(Short.rfind('/') + 1), Counted));
  }
}

class Remarks {
public:
  explicit Remarks(const KernelProfile &K) : K(K), Total(K.total()) {}

  std::string all() {
    onSectors(&Counts::Loads, "load");
    onSectors(&Counts::Stores, "store");
    onConflicts();
    onIdleLanes();
    onRareCosts();
    return Text;
  }

private:
  void add(const SourceLine &Where, const std::string &Remark) {
    Text += "  " + nameOf(Where) + ": " + Remark + "\n";
  }
  /// The line that has the most of something.
  [[nodiscard]] const auto &worst(const Measure &Of) const {
    return *std::ranges::max_element(
        K.Lines, {}, [&](const auto &Line) { return Of(Line.second); });
  }

  void onSectors(GlobalTraffic Counts::*Kind, const std::string &Name) {
    for (const auto &[Where, Counted] : K.Lines)
      if (const GlobalTraffic &T = Counted.*Kind;
          T.Requests && T.Sectors >= 2 * T.LeastSectors + T.Requests &&
          (T.Sectors - T.LeastSectors) * NotableShare >=
              Total.Loads.Sectors + Total.Stores.Sectors)
        add(Where, "a " + Name + " takes " + ratio(T.Sectors, T.Requests) +
                       " sectors where " + ratio(T.LeastSectors, T.Requests) +
                       " would hold its bytes; neighbouring threads do not use "
                       "neighbouring addresses");
  }

  void onConflicts() {
    for (const auto &[Where, C] : K.Lines)
      if (C.BankConflicts && 2 * C.BankConflicts >= C.SharedWavefronts &&
          C.BankConflicts * NotableShare >= Total.SharedWavefronts)
        add(Where, "an access to shared memory takes " +
                       ratio(C.SharedWavefronts, C.SharedRequests) +
                       " wavefronts, because its lanes use the same banks");
  }

  void onIdleLanes() {
    if (K.Threads == K.Launches)
      return add(K.Start, K.Name + " runs on one thread");
    if (2 * Total.ActiveLanes >= WarpSize * Total.WarpInstructions)
      return;
    const auto &[Where, C] = worst([](const Counts &C) {
      return WarpSize * C.WarpInstructions - C.ActiveLanes;
    });
    add(Where, "only " + ratio(C.ActiveLanes, C.WarpInstructions) +
                   " of a warp's 32 lanes are active");
  }

  void onMany(std::uint64_t Share, const Measure &Of, const char *What) {
    if (!Of(Total) || Of(Total) * Share < Total.ActiveLanes)
      return;
    const auto &[Where, C] = worst(Of);
    add(Where, grouped(Of(C)) + " " + What);
  }

  void onRareCosts() {
    onMany(NotableShare, &Counts::GlobalAtomics, "atomics on global memory");
    onMany(
        NotableShare / 4,
        [](const Counts &C) { return C.LocalLoadBytes + C.LocalStoreBytes; },
        "bytes go to or from local memory, where a thread's arrays are");
    onMany(NotableShare / 4, &Counts::DoubleOperations,
           "operations in double precision, which only GPUs for data centres "
           "do fast");
  }

  const KernelProfile &K;
  const Counts Total;
  std::string Text;
};

} // namespace

std::string profileTable(const std::vector<KernelProfile> &Kernels) {
  if (Kernels.empty())
    return "acc2cuda profile: no kernel ran\n";
  std::vector<Cells> Rows{{"", "warp", "active", "load", "load", "store",
                           "store", "bank", "global", "local", "", "double"},
                          {"kernel and line", "instructions", "lanes",
                           "requests", "sectors", "requests", "sectors",
                           "conflicts", "atomics", "bytes", "barriers",
                           "operations"}};
  std::string Launches, StandsOut;
  for (const KernelProfile &K : Kernels) {
    Rows.push_back(rowOf(K.Name, K.total()));
    addBusiestLines(K, Rows);
    Launches +=
        "  " + K.Name + ": " + grouped(K.Launches) +
        (K.Launches == 1 ? " launch, " : " launches, ") + grouped(K.Threads) +
        (K.Threads == 1 ? " thread" : " threads") +
        (K.Registers ? ", " + grouped(K.Registers) + " registers" : "") + "\n";
    StandsOut += Remarks(K).all();
  }
  return "acc2cuda profile: counts from the simulator, which are not times\n" +
         Launches + "\n" + aligned(Rows) +
         (StandsOut.empty() ? "\nNothing stands out.\n"
                            : "\nWhat stands out:\n" + StandsOut);
}

} // namespace acc2cuda::simulator
