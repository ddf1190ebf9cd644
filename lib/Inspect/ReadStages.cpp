// Reads the line tables that LLVM, PTX and nvdisasm each write into their text.

#include "acc2cuda/Inspect/SourceMap.h"

#include "acc2cuda/Runtime/PtxPath.h"
#include "llvm/ADT/StringExtras.h"

#include <filesystem>

using namespace llvm;

namespace acc2cuda {
namespace {

/// Each line, with its index.
std::vector<std::pair<size_t, StringRef>> linesOf(StringRef Text) {
  std::vector<std::pair<size_t, StringRef>> Lines;
  if (!Text.empty())
    for (const StringRef Line : split(Text.rtrim(), '\n'))
      Lines.emplace_back(Lines.size(), Line);
  return Lines;
}

/// The number that follows \p Label in \p Text, or 0.
unsigned numberAfter(StringRef Text, StringRef Label) {
  unsigned Number = 0;
  return Text.split(Label).second.ltrim().consumeInteger(10, Number) ? 0
                                                                     : Number;
}

/// The number that precedes \p Label in \p Text, or 0.
unsigned numberBefore(StringRef Text, StringRef Label) {
  const StringRef Before = Text.split(Label).first;
  return Text.contains(Label)
             ? numberAfter(Before.substr(Before.rfind(' ')), " ")
             : 0;
}

StringRef quotedAfter(StringRef Text, StringRef Label) {
  return Text.split(Label).second.split('"').second.split('"').first;
}

/// One space between words, and \p Indent before them.
std::string tidy(StringRef Text, StringRef Indent) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return Indent.str() + join(Words, " ");
}

void readCuda(SourceMap &Map, const CudaFile &Cuda, StringRef Path) {
  for (const auto &[Index, Text] : linesOf(Cuda.Text)) {
    StageLine Line{unsigned(Index + 1), Text.rtrim('\r').str()};
    if (Cuda.Lines.empty())
      Line.From = {Map.file(Path), Line.Number};
    else if (Index < Cuda.Lines.size() && Cuda.Lines[Index].Line != 0)
      Line.From = {Map.file(Cuda.Lines[Index].File), Cuda.Lines[Index].Line};
    Map.Cuda.push_back(std::move(Line));
  }
}

/// LLVM writes a byte that is not plain as `\C3`, and a backslash twice.
std::string unescape(StringRef Text) {
  std::string Bytes;
  while (!Text.empty()) {
    std::string Byte;
    const bool IsHex =
        Text.consume_front("\\") && tryGetFromHex(Text.take_front(2), Byte);
    Bytes += IsHex ? Byte : Text.take_front().str();
    Text = Text.substr(IsHex ? 2 : 1);
  }
  return Bytes;
}

/// A string constant may hold what looks like metadata.
StringRef withoutMetadata(StringRef Line) {
  return Line.take_front(Line.find(", !", Line.rfind('"') + 1));
}

void readLlvm(SourceMap &Map, StringRef Module) {
  std::map<unsigned, StringRef> Nodes;
  for (const auto &[Index, Text] : linesOf(Module))
    if (Text.contains("!DI") && Text.starts_with("!"))
      Nodes[numberAfter(Text, "!")] = Text;

  std::string Function;
  for (const auto &[Index, Text] : linesOf(Module)) {
    if (Text.starts_with("!") || Text.starts_with("attributes ") ||
        Text.starts_with("; ") || Text.ltrim().starts_with("#dbg_"))
      continue;
    if (Text.starts_with("define "))
      Function = Text.split('@').second.split('(').first.trim('"');
    StageLine Line{
        unsigned(Index + 1), withoutMetadata(Text).str(), {}, Function};
    if (!Function.empty() && Text.contains("!dbg !")) {
      const StringRef Place = Nodes[numberAfter(Text, "!dbg !")];
      const StringRef Scope = Place.contains("file: !")
                                  ? Place
                                  : Nodes[numberAfter(Place, "scope: !")];
      const StringRef File = Nodes[numberAfter(Scope, "file: !")];
      // A program may be linked in another folder than it was compiled in.
      const std::filesystem::path Folder =
          unescape(quotedAfter(File, "\", directory:"));
      const std::string Name =
          Folder / unescape(quotedAfter(File, "filename:"));
      if (const unsigned Number = numberAfter(Place, "line:"))
        Line.From = {Map.file(Name), Number};
    }
    Map.Llvm.push_back(std::move(Line));
    if (Text == "}")
      Function.clear();
  }
}

/// Linked by nvlink, the text is several modules, each with its own files.
void readPtx(SourceMap &Map, StringRef Ptx) {
  std::map<unsigned, unsigned> Files;
  size_t ModuleStart = 0;
  auto EndModule = [&] {
    for (StageLine &Line : drop_begin(Map.Ptx, ModuleStart))
      Line.From = Line.From.Line && Files.contains(Line.From.File)
                      ? Origin{Files[Line.From.File], Line.From.Line}
                      : Origin();
    ModuleStart = Map.Ptx.size();
    Files.clear();
  };

  Origin From;
  int Depth = 0;
  std::string Heading;
  std::string Function;
  for (const auto &[Index, Whole] : linesOf(Ptx)) {
    const std::string Words = tidy(Whole.split("//").first, "");
    StringRef Text = Words;
    if (Text.starts_with(".version "))
      EndModule();
    if (Text.starts_with(".file ")) {
      Files[numberAfter(Text, ".file")] =
          Map.file(decodePtxPath(quotedAfter(Whole, ".file")));
    } else if (Text.consume_front(".loc ")) {
      // Line 0 marks code that the optimiser merged; it stays where it stands.
      if (const unsigned Line = numberAfter(Text, " "))
        From = {numberAfter(Words, ".loc"), Line};
    } else if (!Text.empty() && !Text.starts_with(".section") &&
               !Text.starts_with("$L__tmp") && !Text.starts_with("$L__func_")) {
      if (Text.contains(".entry ") || Text.contains(".func "))
        Heading = Text.rtrim("()").rsplit(' ').second;
      // Inline assembly has braces of its own, at any column.
      Depth += int(Text.count('{')) - int(Text.count('}'));
      if (Depth <= 0)
        Function.clear();
      Map.Ptx.push_back({unsigned(Index + 1),
                         (isSpace(Whole.front()) ? "  " : "") + Words,
                         Function.empty() ? Origin() : From, Function});
      if (Whole == "{" && Function.empty()) {
        Depth = 1;
        Function = Heading;
        From = {};
      }
    }
  }
  EndModule();
}

void readSass(SourceMap &Map, StringRef Sass) {
  // nvdisasm pads a name at its first space, so spaces tell nothing.
  std::map<std::string, unsigned> Files;
  for (const auto &[Index, File] : enumerate(Map.Files))
    for (const std::string &Name : {File.Name, absolutePath(File.Name)})
      Files.emplace(tidy(encodePtxPath(Name), ""), Index);
  auto FileOf = [&](StringRef Name) {
    const auto Found = Files.find(tidy(Name, ""));
    return Found == Files.end() ? Map.file(decodePtxPath(Name)) : Found->second;
  };

  std::set<std::pair<StringRef, Origin>> InPtx;
  for (const StageLine &Line : Map.Ptx)
    InPtx.emplace(Line.Function, Line.From);

  Origin From;
  std::string Function;
  for (const auto &[Index, Whole] : linesOf(Sass)) {
    StringRef Text = Whole.trim();
    const unsigned Own = Index + 1;
    if (Text.starts_with("//## File")) {
      if (const unsigned Number = numberAfter(Text.rsplit('"').second, "line"))
        From = {FileOf(quotedAfter(Text, "File")), Number};
    } else if (Text.consume_front(".text.")) {
      Function = Text.rtrim(':');
      // nvdisasm does not repeat the line on which the last function ended.
      if (!InPtx.contains({Function, From}))
        From = {};
      Map.Sass.push_back({Own, Text.str()});
    } else if ((Text.starts_with("/*") && !Text.contains(" NOP")) ||
               Text.starts_with(".L_")) {
      Map.Sass.push_back(
          {Own, tidy(Text, Text[0] == '/' ? "  " : ""), From, Function});
    }
  }
}

/// Code that comes before a function's first location belongs to its start.
void placePrologues(std::vector<StageLine> &Lines) {
  for (const MutableArrayRef<StageLine> Body : splitByFunction(Lines)) {
    auto *First =
        find_if(Body, [](const StageLine &Line) { return Line.From.Line; });
    if (Body.front().Function.empty() || First == Body.end())
      continue;
    for (StageLine &Line : make_range(Body.begin(), First))
      if (!StringRef(Line.Text).starts_with("  ."))
        Line.From = First->From;
  }
}

/// Where a kernel was assembled for several architectures, the last counts.
void readResources(SourceMap &Map, StringRef Said) {
  std::string Function;
  for (const auto &[Index, Text] : linesOf(Said)) {
    if (Text.contains("Function properties for ")) {
      Function = Text.rsplit(' ').second;
    } else if (Text.contains(" bytes stack frame")) {
      Resources &Used = Map.Used[Function];
      Used.StackBytes = numberBefore(Text, " bytes stack frame");
      Used.SpillStoreBytes = numberBefore(Text, " bytes spill stores");
      Used.SpillLoadBytes = numberBefore(Text, " bytes spill loads");
    } else if (Text.contains(" registers") && Text.contains("Used ")) {
      Map.Used[Function].Registers = numberAfter(Text, "Used");
      Map.Used[Function].SharedBytes = numberBefore(Text, " bytes smem");
    }
  }
}

} // namespace

void readStages(SourceMap &Map, const StageTexts &Texts) {
  for (const KernelSummary &Kernel : Map.Kernels)
    Map.file(Kernel.Where.File);
  for (const RemarkLine &Remark : Map.Remarks)
    Map.file(Remark.Where.File);
  readCuda(Map, Texts.Cuda, Texts.CudaPath);
  readLlvm(Map, Texts.Llvm);
  readPtx(Map, Texts.Ptx);
  readSass(Map, Texts.Sass);
  placePrologues(Map.Ptx);
  placePrologues(Map.Sass);
  readResources(Map, Texts.Assembler);
}

} // namespace acc2cuda
