#include "acc2cuda/Inspect/Views.h"

#include "Ptx.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace acc2cuda {
namespace {

/// What one source line became in one function.
struct Entry {
  std::vector<const StageLine *> Ptx, Sass;
  std::vector<StringRef> Advice;
};
using Entries = std::map<Origin, Entry>;

std::string counted(unsigned Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

void printHeading(raw_ostream &Out, const SourceMap &Map, StringRef Function) {
  const KernelSummary *Kernel = Map.kernel(Function);
  Out << "\n==== " << (Kernel ? "kernel " : "routine ") << demangle(Function)
      << '\n';
  if (Kernel)
    Out << formatv("// {0}:{1}: {2}\n// Runs as {3}.\n", Kernel->Where.File,
                   Kernel->Where.Line, Kernel->Directive, Kernel->Mapping);
  if (const auto Found = Map.Used.find(Function.str());
      Kernel && Found != Map.Used.end())
    Out << formatv("// {0} registers, {1} bytes shared, {2} bytes of stack, "
                   "{3} bytes spilled\n",
                   Found->second.Registers, Found->second.SharedBytes,
                   Found->second.StackBytes, Found->second.SpillStoreBytes);
}

void printEntry(raw_ostream &Out, const SourceMap &Map,
                const KernelSummary *Kernel, Origin Where, const Entry &Code) {
  if (Where.Line == 0)
    Out << "\n(no source line)\n";
  else
    Out << formatv("\n{0}:{1}: {2}\n", Map.Files[Where.File].Name, Where.Line,
                   Map.text(Where).ltrim());
  AccessCount Count;
  for (const StageLine *Line : Code.Ptx)
    Count.add(*Line);
  if (Count.Loads + Count.Stores != 0)
    Out << formatv("  // {0}, {1}\n", counted(Count.Loads, "global load"),
                   counted(Count.Stores, "global store"));
  for (const StringRef Text : Code.Advice)
    Out << "  // advice: " << Text << '\n';
  for (const StageLine *Line : Code.Ptx) {
    Out << "  PTX   " << StringRef(Line->Text).ltrim();
    if (const StringRef Name = PtxInstruction(Line->Text).parameter(Kernel);
        !Name.empty())
      Out << "  // " << Name;
    Out << '\n';
  }
  for (const StageLine *Line : Code.Sass)
    Out << "  SASS  " << StringRef(Line->Text).ltrim() << '\n';
}

} // namespace

std::string writeListing(const SourceMap &Map) {
  MapVector<StringRef, Entries> Functions;
  for (const StageLine &Line : Map.Ptx)
    if (!Line.Function.empty() && !StringRef(Line.Text).starts_with("  ."))
      Functions[Line.Function][Line.From].Ptx.push_back(&Line);
  for (const StageLine &Line : Map.Sass)
    if (!Line.Function.empty())
      Functions[Line.Function][Line.From].Sass.push_back(&Line);
  std::multimap<Origin, StringRef> Advice;
  for (const RemarkLine &Remark : Map.Remarks)
    if (Remark.Kind == RemarkLine::Group::Perf)
      Advice.emplace(Map.origin(Remark.Where), Remark.Text);

  std::string Text;
  raw_string_ostream Out(Text);
  if (Functions.empty())
    return "// There is no device code.\n";
  if (Map.SassMissing.empty())
    Out << formatv("// PTX and SASS for sm_{0}, by source line.\n",
                   Map.Architecture);
  else
    Out << "// PTX by source line. " << Map.SassMissing << '\n';
  std::set<Origin> Listed;
  for (auto &[Function, Lines] : Functions) {
    printHeading(Out, Map, Function);
    for (auto &[Where, Code] : Lines) {
      const auto [First, Last] = Advice.equal_range(Where);
      append_range(Code.Advice, make_second_range(make_range(First, Last)));
      printEntry(Out, Map, Map.kernel(Function), Where, Code);
      Listed.insert(Where);
    }
  }
  std::erase_if(Advice,
                [&](const auto &Each) { return Listed.contains(Each.first); });
  if (!Advice.empty())
    Out << "\n==== host code\n";
  for (const auto &[Where, Remark] : Advice)
    printEntry(Out, Map, nullptr, Where, {.Advice = {Remark}});
  return Text;
}

} // namespace acc2cuda
