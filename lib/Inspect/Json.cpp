// The source map as JSON: in a file of its own, and inside the page.

#include "acc2cuda/Inspect/Views.h"

#include "Ptx.h"

#include <nlohmann/json.hpp>

using namespace llvm;
using Json = nlohmann::ordered_json;

namespace acc2cuda {
namespace {

/// Changes when a member is removed or comes to mean something else.
constexpr int FormatVersion = 1;

auto stagesOf(const SourceMap &Map) {
  return std::array{std::pair("cuda", &Map.Cuda), std::pair("llvm", &Map.Llvm),
                    std::pair("ptx", &Map.Ptx), std::pair("sass", &Map.Sass)};
}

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
  for (const RemarkLine &Remark : Map.Remarks)
    if (Remark.Where.Line >= Kernel.Where.Line &&
        Remark.Where.Line <= Kernel.LastLine &&
        Remark.Where.File == Kernel.Where.File)
      Result["remarks"].push_back(describe(Remark));
  if (const auto Found = Map.Used.find(Kernel.Name); Found != Map.Used.end())
    Result["resources"] = {{"registers", Found->second.Registers},
                           {"shared_bytes", Found->second.SharedBytes},
                           {"stack_bytes", Found->second.StackBytes},
                           {"spill_store_bytes", Found->second.SpillStoreBytes},
                           {"spill_load_bytes", Found->second.SpillLoadBytes}};
  return Result;
}

Json describeLines(const SourceMap &Map) {
  std::map<Origin, std::map<StringRef, std::vector<unsigned>>> Numbers;
  for (const auto &[Stage, Lines] : stagesOf(Map))
    for (const StageLine &Line : *Lines)
      if (Line.From.Line != 0)
        Numbers[Line.From][Stage].push_back(Line.Number);
  std::map<Origin, AccessCount> Counts;
  for (const StageLine &Line : Map.Ptx)
    Counts[Line.From].add(Line);

  Json Result = Json::array();
  for (auto &[Where, Stages] : Numbers) {
    Json &Line =
        Result.emplace_back(Json{{"file", Map.Files[Where.File].Name},
                                 {"line", Where.Line},
                                 {"global_loads", Counts[Where].Loads},
                                 {"global_stores", Counts[Where].Stores}});
    for (const auto &[Stage, Lines] : stagesOf(Map))
      Line[Stage] = Stages[Stage];
  }
  return Result;
}

Json describe(const SourceMap &Map) {
  Json Result{
      {"version", FormatVersion},         {"source", Map.Files.front().Name},
      {"architecture", Map.Architecture}, {"kernels", Json::array()},
      {"remarks", Json::array()},         {"lines", describeLines(Map)}};
  for (const KernelSummary &Kernel : Map.Kernels)
    Result["kernels"].push_back(describe(Map, Kernel));
  for (const RemarkLine &Remark : Map.Remarks)
    Result["remarks"].push_back(describe(Remark));
  return Result;
}

/// Sources need not be UTF-8, but JSON must be.
std::string dump(const Json &Value, int Indent) {
  return Value.dump(Indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace

std::string writeJson(const SourceMap &Map) {
  return dump(describe(Map), 1) + '\n';
}

std::string writePage(const SourceMap &Map) {
  Json Data = describe(Map);
  Data["sass_missing"] = Map.SassMissing;
  for (const SourceMap::File &File : Map.Files)
    Data["files"].push_back({{"name", File.Name}, {"text", File.Lines}});
  for (const auto &[Stage, Lines] : stagesOf(Map)) {
    Json &Rows = Data["text"][Stage] = Json::array();
    for (const StageLine &Line : *Lines)
      Rows.push_back({Line.Number, Line.Text});
  }

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
  static constexpr char Template[] = {
#embed "Page.html"
      , 0};
#pragma clang diagnostic pop
  const auto [Before, After] = StringRef(Template).split("@DATA@");
  std::string Page = Before.str();
  // With no `<`, nothing in the user's text can end the script element.
  for (const char C : dump(Data, -1))
    Page += C == '<' ? "\\u003c" : StringRef(&C, 1);
  return Page + After.str();
}

} // namespace acc2cuda
