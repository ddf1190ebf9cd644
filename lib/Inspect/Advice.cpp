// -Minfo=perf: what the finished code shows to be slow. Reading the PTX rather
// than the source, it never warns of something that the optimiser removed.

#include "acc2cuda/Inspect/Views.h"

#include "Ptx.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace acc2cuda {
namespace {

class Adviser {
public:
  /// \p Body is that of the kernel, or of a routine that it calls.
  Adviser(SourceMap &Map, const KernelSummary &Kernel, ArrayRef<StageLine> Body)
      : Map(Map), Kernel(Kernel), Body(Body) {}

  void findReloads();
  void findDoubleArithmetic();
  void findSpills();
  void findLocalMemory();

private:
  void advise(Origin Where, std::string Text);
  std::string element(Origin Where, StringRef Array) const;

  SourceMap &Map;
  const KernelSummary &Kernel;
  ArrayRef<StageLine> Body;
};

void Adviser::advise(Origin Where, std::string Text) {
  if (Where.Line != 0)
    Map.Remarks.push_back({{RemarkLine::Group::Perf,
                            Kernel.Function,
                            {Map.Files[Where.File].Name, Where.Line},
                            std::move(Text)},
                           {Kernel.Name}});
}

/// `a[i]`, if the line names just one element of \p Array.
std::string Adviser::element(Origin Where, StringRef Array) const {
  const StringRef Line = Map.text(Where);
  const std::string Opening = Array.str() + '[';
  std::set<StringRef> Found;
  for (size_t Start = 0; (Start = Line.find(Opening, Start)) != StringRef::npos;
       ++Start) {
    if (Start > 0 && (isAlnum(Line[Start - 1]) || Line[Start - 1] == '_'))
      continue;
    size_t End = Start + Array.size();
    for (int Depth = 0; End < Line.size() && (Depth > 0 || Line[End] == '[');
         ++End)
      Depth += int(Line[End] == '[') - int(Line[End] == ']');
    Found.insert(Line.slice(Start, End));
  }
  return Found.size() == 1 ? Found.begin()->str()
                           : "An element of " + Array.str();
}

/// Finds a load of an address that was loaded before, with only stores through
/// other parameters between the two.
void Adviser::findReloads() {
  struct Load {
    StringRef Array;
    StringRef StoredArray;
    unsigned StoreLine = 0;
  };
  std::map<StringRef, Load> Loads;
  // The parameter that each register points into.
  std::map<StringRef, StringRef> Arrays;
  for (const StageLine &Line : Body) {
    const PtxInstruction I(Line.Text);
    const StringRef Array = Arrays[I.Address.split('+').first];
    if (I.Opcode.starts_with("bra") && !I.Predicated) {
      Loads.clear();
    } else if (I.storesGlobal()) {
      std::erase_if(Loads, [&](const auto &Earlier) {
        return Array.empty() || Earlier.second.Array == Array;
      });
      for (auto &[Address, Earlier] : Loads)
        Earlier = {Earlier.Array, Array, Line.From.Line};
    } else if (I.loadsGlobal() && !Array.empty() &&
               !I.Opcode.contains(".volatile")) {
      const Load Earlier = std::exchange(Loads[I.Address], {Array});
      if (!Earlier.StoredArray.empty())
        advise(Line.From,
               formatv("{0} is loaded again, because the store to {1} on line "
                       "{2} may alias it; declare {3} and {1} restrict, or "
                       "keep the value in a local variable",
                       element(Line.From, Array), Earlier.StoredArray,
                       Earlier.StoreLine, Array));
    }

    StringRef Source;
    if (I.Opcode.starts_with("ld.param") && I.Opcode.ends_with("64"))
      Source = I.parameter(&Kernel);
    else if (!I.Operands.empty() && I.Address.empty())
      Source = Arrays[I.Opcode.starts_with("mad.") ? I.Operands.back()
                                                   : I.Operands.front()];
    for (const StringRef Result : I.Results) {
      Arrays[Result] = Source;
      std::erase_if(Loads, [&](const auto &Earlier) {
        return Earlier.first.split('+').first == Result;
      });
    }
  }
}

/// Finds a line that widens a float, computes with it and narrows the result.
void Adviser::findDoubleArithmetic() {
  std::set<Origin> Widening;
  std::set<Origin> Narrowing;
  std::set<Origin> Computing;
  for (const StageLine &Line : Body) {
    const StringRef Opcode = PtxInstruction(Line.Text).Opcode;
    if (Opcode.starts_with("cvt.") && Opcode.ends_with(".f64.f32"))
      Widening.insert(Line.From);
    else if (Opcode.starts_with("cvt.") && Opcode.ends_with(".f32.f64"))
      Narrowing.insert(Line.From);
    else if (Opcode.ends_with(".f64") &&
             is_contained({"add", "sub", "mul", "div", "fma", "sqrt", "rcp"},
                          Opcode.split('.').first))
      Computing.insert(Line.From);
  }
  for (const Origin Where : Computing)
    if (Widening.contains(Where) && Narrowing.contains(Where))
      advise(Where, "Float values are computed in double precision; write "
                    "constants as 0.5f and call sqrtf, expf and their kin");
}

void Adviser::findSpills() {
  const auto Used = Map.Used.find(Kernel.Name);
  if (Used != Map.Used.end() && Used->second.SpillStoreBytes != 0)
    advise(Map.origin(Kernel.Where),
           formatv("{0} spills {1} bytes of registers to memory, having {2} "
                   "registers a thread; split the loop, or allow more with a "
                   "shorter vector_length or -gpu=maxregcount",
                   Kernel.Name, Used->second.SpillStoreBytes,
                   Used->second.Registers));
}

/// The arguments of `printf` are in local memory too, but are never loaded.
void Adviser::findLocalMemory() {
  const auto Used = Map.Used.find(Kernel.Name);
  if (Used == Map.Used.end() || Used->second.StackBytes == 0)
    return;
  const auto *Load = find_if(Body, [](const StageLine &Line) {
    return PtxInstruction(Line.Text).Opcode.starts_with("ld.local");
  });
  if (Load != Body.end())
    advise(Load->From,
           formatv("This reads local memory, which is as slow as global "
                   "memory; {0} has {1} bytes of it a thread. An array stays "
                   "in registers only if it is small and its subscripts are "
                   "constants once its loops are unrolled",
                   Kernel.Name, Used->second.StackBytes));
}

using Bodies = MapVector<StringRef, ArrayRef<StageLine>>;

/// The body of \p Kernel, then those of the routines that it calls by name.
Bodies reachOf(StringRef Kernel, const Bodies &All) {
  Bodies Reached;
  Reached[Kernel] = All.lookup(Kernel);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const StageLine &Line : ArrayRef((Reached.begin() + Next)->second)) {
      SmallVector<StringRef> Words;
      SplitString(Line.Text, Words, " ,;");
      for (const StringRef Word : Words)
        if (const auto *Callee = All.find(Word); Callee != All.end())
          Reached.insert(*Callee);
    }
  return Reached;
}

/// A kernel that runs only where pointers do overlap must load again.
bool runsOnOverlap(const KernelSummary &Kernel) {
  const StringRef Variant = StringRef(Kernel.Name).rsplit("_gpu").second;
  return Variant.contains("_overlap") || Variant.contains("_alias");
}

/// For each line, the kernels whose regions or routines hold it.
using Holders = std::map<Origin, std::vector<const KernelSummary *>>;

/// A remark from the source is about the kernels at its line: those of its own
/// instantiation, if that has any.
std::set<std::string> kernelsOf(const RemarkLine &Remark,
                                ArrayRef<const KernelSummary *> AtLine) {
  std::set<std::string> All, Own;
  for (const KernelSummary *Kernel : AtLine) {
    All.insert(Kernel->Name);
    if (Kernel->Function == Remark.Function)
      Own.insert(Kernel->Name);
  }
  return Own.empty() ? All : Own;
}

/// Sorts the remarks by line. Unrolled loops, instantiations and the callers of
/// a routine repeat a piece of advice, which is kept once.
void gatherRemarks(SourceMap &Map, Holders &AtLine) {
  std::map<Origin, std::vector<KernelRemark>> ByLine;
  for (KernelRemark &Remark : Map.Remarks) {
    const Origin Where = Map.origin(Remark.Where);
    if (Remark.Kernels.empty())
      Remark.Kernels = kernelsOf(Remark, AtLine[Where]);
    std::vector<KernelRemark> &Kept = ByLine[Where];
    const auto Twin = find_if(Kept, [&](const KernelRemark &Other) {
      return Other.Kind == RemarkLine::Group::Perf && Other.Text == Remark.Text;
    });
    if (Twin == Kept.end())
      Kept.push_back(std::move(Remark));
    else
      Twin->Kernels.merge(Remark.Kernels);
  }
  Map.Remarks.clear();
  for (std::vector<KernelRemark> &Kept : make_second_range(ByLine))
    append_range(Map.Remarks, Kept);
}

/// How much of its kernels' work the line of \p Advice has, which tells what
/// the advice is worth.
std::string weightOf(const SourceMap &Map, const KernelRemark &Advice) {
  const Origin Where = Map.origin(Advice.Where);
  Counts Own, All;
  for (const std::string &Name : Advice.Kernels)
    if (const auto Ran = Map.Profile.find(Name);
        Ran != Map.Profile.end() && Ran->second.Lines.contains(Where)) {
      Own += Ran->second.Lines.at(Where);
      All += Ran->second.Total;
    }
  auto Share = [&](std::initializer_list<const char *> Names) {
    double Part = 0, Whole = 0;
    for (const char *Name : Names) {
      Part += double(Own.of(Name));
      Whole += double(All.of(Name));
    }
    return Part / std::max(Whole, 1.0);
  };
  if (Own.empty())
    return "";
  return formatv(
      " [{0:P0} of its kernel's instructions, {1:P0} of its sectors]",
      Share({"warp_instructions"}),
      Share({"global_load_sectors", "global_store_sectors"}));
}

} // namespace

void addAdvice(SourceMap &Map) {
  Bodies All;
  for (const ArrayRef<StageLine> Body : splitByFunction(Map.Ptx))
    if (!Body.front().Function.empty())
      All[Body.front().Function] = Body;

  Holders AtLine;
  for (const KernelSummary &Kernel : Map.Kernels) {
    Adviser Advice(Map, Kernel, All.lookup(Kernel.Name));
    Advice.findSpills();
    Advice.findLocalMemory();
    if (!runsOnOverlap(Kernel))
      Advice.findReloads();
    std::set<Origin> Lines;
    for (Origin Where = Map.origin(Kernel.Where); Where.Line <= Kernel.LastLine;
         ++Where.Line)
      Lines.insert(Where);
    for (const auto &[Name, Body] : reachOf(Kernel.Name, All)) {
      Adviser(Map, Kernel, Body).findDoubleArithmetic();
      for (const StageLine &Line : Body)
        Lines.insert(Line.From);
    }
    for (const Origin Where : Lines)
      AtLine[Where].push_back(&Kernel);
  }

  gatherRemarks(Map, AtLine);
  for (KernelRemark &Remark : Map.Remarks) {
    if (Remark.Kind != RemarkLine::Group::Perf)
      continue;
    if (Remark.Kernels.size() == 1 &&
        AtLine[Map.origin(Remark.Where)].size() > 1)
      if (const StringRef Name = withoutTag(*Remark.Kernels.begin());
          !StringRef(Remark.Text).contains(Name))
        Remark.Text += formatv(" (in {0})", Name);
    // Advice on a directive, as on its transfers, is not about that line's
    // code.
    if (!Map.text(Map.origin(Remark.Where)).ltrim().starts_with("#"))
      Remark.Text += weightOf(Map, Remark);
  }
}

} // namespace acc2cuda
