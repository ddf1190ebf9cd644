// The listing: for each function its PTX by source line, and then its SASS in
// address order, since the assembler mingles the lines.

#include "acc2cuda/Inspect/Views.h"

#include "Ptx.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace acc2cuda {
namespace {

struct FunctionCode {
  std::map<Origin, std::vector<const StageLine *>> Ptx;
  std::vector<const StageLine *> Sass;
};

std::string counted(uint64_t Count, StringRef Noun) {
  return formatv("{0:N} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

/// With \p Total, each count is followed by its share of that.
std::string describe(const Counts &Own, const Counts *Total = nullptr) {
  static constexpr std::pair<const char *, const char *> Shown[] = {
      {"warp_instructions", "warp instruction"},
      {"global_load_sectors", "load sector"},
      {"global_store_sectors", "store sector"},
      {"wasted_sectors", "wasted sector"},
      {"shared_bank_conflicts", "bank conflict"},
      {"global_atomics", "global atomic"},
      {"local_load_bytes", "loaded local byte"},
      {"local_store_bytes", "stored local byte"},
      {"double_operations", "double operation"}};
  SmallVector<std::string> Parts;
  for (const auto &[Name, Noun] : Shown)
    if (const uint64_t Count = Own.of(Name)) {
      Parts.push_back(counted(Count, Noun));
      if (Total)
        Parts.back() += formatv(
            " ({0:P0})", double(Count) / std::max(Total->of(Name), Count));
    }
  return join(Parts, ", ");
}

class Lister {
public:
  Lister(const SourceMap &Map, raw_ostream &Out) : Map(Map), Out(Out) {
    for (const KernelRemark &Remark : Map.Remarks)
      if (Remark.Kind == RemarkLine::Group::Perf)
        Advice[Map.origin(Remark.Where)].push_back(&Remark);
  }
  void printFunction(StringRef Name, const FunctionCode &Code);
  void printOtherAdvice();

private:
  void printHeading(StringRef Name);
  void printSource(Origin Where, StringRef Before);
  void printAdvice(Origin Where);
  void printPtx(Origin Where, ArrayRef<const StageLine *> Lines);

  const SourceMap &Map;
  raw_ostream &Out;
  std::map<Origin, std::vector<const KernelRemark *>> Advice;
  std::set<const KernelRemark *> Listed;
  /// Of the current function, if it has them.
  const KernelSummary *Kernel = nullptr;
  const KernelCounts *Counted = nullptr;
};

void Lister::printHeading(StringRef Name) {
  Out << "\n==== " << (Kernel ? "kernel " : "routine ") << demangle(Name)
      << '\n';
  if (!Kernel)
    return;
  Out << formatv("// {0}:{1}: {2}\n// Runs as {3}.\n", Kernel->Where.File,
                 Kernel->Where.Line, Kernel->Directive, Kernel->Mapping);
  if (const auto Found = Map.Used.find(Name.str()); Found != Map.Used.end())
    Out << formatv("// {0} registers, {1} bytes shared, {2} bytes local, "
                   "{3} bytes spilled\n",
                   Found->second.Registers, Found->second.SharedBytes,
                   Found->second.StackBytes, Found->second.SpillStoreBytes);
  if (Counted)
    Out << formatv("// simulated: {0}, {1}\n",
                   counted(Counted->Total.of("threads"), "thread"),
                   describe(Counted->Total));
  else if (!Map.Profile.empty())
    Out << "// simulated: it did not run\n";
}

void Lister::printSource(Origin Where, StringRef Before) {
  if (Where.Line == 0)
    Out << Before << "(no source line)\n";
  else
    Out << formatv("{0}{1}:{2}: {3}\n", Before, Map.Files[Where.File].Name,
                   Where.Line, Map.text(Where).trim());
}

void Lister::printAdvice(Origin Where) {
  if (const auto Found = Advice.find(Where); Found != Advice.end())
    for (const KernelRemark *Each : Found->second)
      if (!Kernel || Each->Kernels.contains(Kernel->Name)) {
        Out << "  // advice: " << Each->Text << '\n';
        Listed.insert(Each);
      }
}

void Lister::printPtx(Origin Where, ArrayRef<const StageLine *> Lines) {
  printSource(Where, "\n");
  AccessCount Count;
  for (const StageLine *Line : Lines)
    Count.add(*Line);
  if (Count.Loads + Count.Stores != 0)
    Out << formatv("  // {0}, {1}\n", counted(Count.Loads, "global load"),
                   counted(Count.Stores, "global store"));
  if (Counted && Counted->Lines.contains(Where))
    Out << "  // simulated: "
        << describe(Counted->Lines.at(Where), &Counted->Total)
        << (Counted->Wasteful.contains(Where) ? "  <== WASTE\n" : "\n");
  printAdvice(Where);
  for (const StageLine *Line : Lines) {
    Out << "  PTX   " << StringRef(Line->Text).ltrim();
    if (const StringRef Name = PtxInstruction(Line->Text).parameter(Kernel);
        !Name.empty())
      Out << "  // " << Name;
    Out << '\n';
  }
}

void Lister::printFunction(StringRef Name, const FunctionCode &Code) {
  Kernel = Map.kernel(Name);
  const auto Found = Map.Profile.find(Name.str());
  Counted = Found == Map.Profile.end() ? nullptr : &Found->second;
  printHeading(Name);
  // The counts of a routine that is called stand with the kernel's.
  auto Lines = Code.Ptx;
  if (Counted)
    for (const Origin Where : make_first_range(Counted->Lines))
      Lines[Where];
  for (const auto &[Where, Ptx] : Lines)
    printPtx(Where, Ptx);

  if (!Code.Sass.empty())
    Out << "\n---- SASS, in address order\n";
  std::optional<Origin> Last;
  for (const StageLine *Line : Code.Sass) {
    if (std::exchange(Last, Line->From) != Line->From)
      printSource(Line->From, "// ");
    Out << "  SASS  " << StringRef(Line->Text).ltrim() << '\n';
  }
}

void Lister::printOtherAdvice() {
  Kernel = nullptr;
  for (auto &Pieces : make_second_range(Advice))
    std::erase_if(Pieces,
                  [&](const auto *Each) { return Listed.contains(Each); });
  std::erase_if(Advice, [](const auto &Each) { return Each.second.empty(); });
  if (!Advice.empty())
    Out << "\n==== lines with no device code\n";
  for (const Origin Where : make_first_range(Advice)) {
    printSource(Where, "\n");
    printAdvice(Where);
  }
}

} // namespace

std::string writeListing(const SourceMap &Map) {
  MapVector<StringRef, FunctionCode> Functions;
  for (const StageLine &Line : Map.Ptx)
    if (!Line.Function.empty() && !StringRef(Line.Text).starts_with("  ."))
      Functions[Line.Function].Ptx[Line.From].push_back(&Line);
  for (const StageLine &Line : Map.Sass)
    if (!Line.Function.empty())
      Functions[Line.Function].Sass.push_back(&Line);
  if (Functions.empty())
    return "// There is no device code.\n";

  std::string Text;
  raw_string_ostream Out(Text);
  if (Map.SassMissing.empty())
    Out << formatv("// PTX and SASS for sm_{0}, with their source lines.\n",
                   Map.Architecture);
  else
    Out << "// PTX by source line. " << Map.SassMissing << '\n';
  Lister Listing(Map, Out);
  for (const auto &[Name, Code] : Functions)
    Listing.printFunction(Name, Code);
  Listing.printOtherAdvice();
  return Text;
}

} // namespace acc2cuda
