// The source map as JSON.

#include "acc2cuda/Inspect/Views.h"

#include "Json.h"
#include "Ptx.h"

using namespace llvm;

namespace acc2cuda {
namespace {

/// Changes when a member is removed or comes to mean something else.
constexpr int FormatVersion = 1;

Json describe(const RemarkLine &Remark) {
  return {{"kind", Remark.Kind == RemarkLine::Group::Perf ? "perf" : "accel"},
          {"function", Remark.Function},
          {"file", Remark.Where.File},
          {"line", Remark.Where.Line},
          {"text", Remark.Text}};
}

Json describe(const SourceMap &Map, const KernelSummary &Kernel) {
  Json Result{{"name", Kernel.Name},          {"function", Kernel.Function},
              {"file", Kernel.Where.File},    {"line", Kernel.Where.Line},
              {"last_line", Kernel.LastLine}, {"directive", Kernel.Directive},
              {"mapping", Kernel.Mapping},    {"parameters", Kernel.Parameters},
              {"data", Kernel.Data},          {"remarks", Json::array()},
              {"resources", nullptr}};
  for (const KernelRemark &Remark : Map.Remarks)
    if (Remark.Kernels.contains(Kernel.Name))
      Result["remarks"].push_back(describe(Remark));
  if (const auto Found = Map.Used.find(Kernel.Name); Found != Map.Used.end())
    Result["resources"] = {{"registers", Found->second.Registers},
                           {"shared_bytes", Found->second.SharedBytes},
                           {"stack_bytes", Found->second.StackBytes},
                           {"spill_store_bytes", Found->second.SpillStoreBytes},
                           {"spill_load_bytes", Found->second.SpillLoadBytes}};
  if (const auto Found = Map.Profile.find(Kernel.Name);
      Found != Map.Profile.end())
    Result["counts"] = Found->second.Total;
  return Result;
}

Json describeLines(const SourceMap &Map) {
  std::map<Origin, std::map<StringRef, std::vector<unsigned>>> Numbers;
  for (const auto &[Stage, Lines] : stagesOf(Map))
    for (const StageLine &Line : *Lines)
      if (Line.From.Line != 0)
        Numbers[Line.From][Stage].push_back(Line.Number);
  std::map<Origin, AccessCount> Accesses;
  for (const StageLine &Line : Map.Ptx)
    Accesses[Line.From].add(Line);
  KernelCounts Counted;
  for (const KernelCounts &Kernel : make_second_range(Map.Profile)) {
    Counted.Wasteful.insert(Kernel.Wasteful.begin(), Kernel.Wasteful.end());
    for (const auto &[Where, Own] : Kernel.Lines) {
      Counted.Lines[Where] += Own;
      Numbers[Where];
    }
  }

  Json Result = Json::array();
  for (auto &[Where, Stages] : Numbers) {
    Json &Line =
        Result.emplace_back(Json{{"file", Map.Files[Where.File].Name},
                                 {"line", Where.Line},
                                 {"global_loads", Accesses[Where].Loads},
                                 {"global_stores", Accesses[Where].Stores}});
    for (const auto &[Stage, Lines] : stagesOf(Map))
      Line[Stage] = Stages[Stage];
    if (Counted.Lines.contains(Where)) {
      Line["counts"] = Counted.Lines[Where];
      Line["wasteful"] = Counted.Wasteful.contains(Where);
    }
  }
  return Result;
}

} // namespace

Json describe(const SourceMap &Map) {
  Json Result{
      {"version", FormatVersion},         {"source", Map.Name},
      {"architecture", Map.Architecture}, {"kernels", Json::array()},
      {"remarks", Json::array()},         {"lines", describeLines(Map)}};
  for (const KernelSummary &Kernel : Map.Kernels)
    Result["kernels"].push_back(describe(Map, Kernel));
  for (const RemarkLine &Remark : Map.Remarks)
    Result["remarks"].push_back(describe(Remark));
  return Result;
}

std::string writeJson(const SourceMap &Map) {
  return dump(describe(Map), 1) + '\n';
}

} // namespace acc2cuda
