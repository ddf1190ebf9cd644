// The page: its template, with the style, the script and the map inside it.

#include "acc2cuda/Inspect/Views.h"

#include "Json.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace acc2cuda {
namespace {

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char Template[] = {
#embed "Page/page.html" suffix(, 0)
};
constexpr char Style[] = {
#embed "Page/page.css" suffix(, 0)
};
/// Each comes after those that it imports.
constexpr char Modules[] = {
#embed "Page/model.js" suffix(, )
#embed "Page/syntax.js" suffix(, )
#embed "Page/counts.js" suffix(, )
#embed "Page/pane.js" suffix(, )
#embed "Page/layout.js" suffix(, )
#embed "Page/overview.js" suffix(, )
#embed "Page/main.js" suffix(, 0)
};
#pragma clang diagnostic pop

/// As one module, they need no imports.
std::string script() {
  std::string Text;
  bool InImport = false;
  for (const StringRef Line : split(Modules, '\n'))
    if (InImport || Line.starts_with("import "))
      InImport = !Line.ends_with(";");
    else
      Text += Line.str() + '\n';
  return Text;
}

/// The map, and the texts that it refers to.
std::string data(const SourceMap &Map) {
  Json Data = describe(Map);
  Data["sass_missing"] = Map.SassMissing;
  Data["files"] = Json::array();
  for (const SourceMap::File &File : Map.Files)
    Data["files"].push_back({{"name", File.Name}, {"text", File.Lines}});
  for (const auto &[Stage, Lines] : stagesOf(Map)) {
    Json Rows = Json::array(), Starts = Json::object();
    for (const auto &[Index, Line] : enumerate(*Lines)) {
      Rows.push_back({Line.Number, Line.Text});
      if (!Line.Function.empty() &&
          (Index == 0 || Line.Function != (*Lines)[Index - 1].Function))
        Starts[Line.Function] = Index;
    }
    Data["text"][Stage] = std::move(Rows);
    Data["starts"][Stage] = std::move(Starts);
  }
  // With no `<`, nothing in the user's text can end the script element.
  std::string Text;
  for (const char C : dump(Data, -1))
    Text += C == '<' ? "\\u003c" : StringRef(&C, 1);
  return Text;
}

} // namespace

std::string writePage(const SourceMap &Map) {
  std::string Page;
  StringRef Rest = Template;
  for (const auto &[Mark, Text] : {std::pair("@STYLE@", std::string(Style)),
                                   {"@DATA@", data(Map)},
                                   {"@SCRIPT@", script()}}) {
    const auto [Before, After] = Rest.split(Mark);
    Page += Before.str() + Text;
    Rest = After;
  }
  return Page + Rest.str();
}

} // namespace acc2cuda
