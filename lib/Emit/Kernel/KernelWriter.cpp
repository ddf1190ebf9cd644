// A kernel as a whole: its heading, its signature and its tree.

#include "TreePrinter.h"

#include "acc2cuda/Analysis/ThisObject.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace acc2cuda {
namespace {

std::string heading(const Unit &U, const Kernel &K,
                    const CounterPrinter &Counters) {
  PresumedLoc Where =
      U.Context.getSourceManager().getPresumedLoc(K.Heading->Location);
  std::string Text =
      comment(concat(llvm::sys::path::filename(Where.getFilename()), ":",
                     Where.getLine(), ": ", K.Heading->Text));
  Text += comment(
      concat("Runs as ", describeMapping(K), ". Launch: ", describeLaunch(K)));
  if (K.Reshaped)
    for (const std::string &Sentence : K.Reshaped->Done)
      Text += comment(Sentence + ".");
  if (K.Smaller)
    Text +=
        comment(concat("For other sizes ", K.Smaller->Name, " is launched."));
  if (K.Obstacle)
    Text += comment(concat("A gang is one thread, because on line ",
                           U.Context.getSourceManager().getPresumedLineNumber(
                               K.Obstacle->Location),
                           " ", K.Obstacle->Text, "."));
  SmallVector<std::string, 3> Offsets;
  for (const Loop *L : K.Covered)
    if (L->TakesOffset)
      Offsets.push_back(Counters.offsetOf(*L));
  if (!Offsets.empty())
    Text += comment(concat(llvm::join(Offsets, " and "),
                           Offsets.size() > 1 ? " are" : " is",
                           " 0 unless the loop needs more than one grid."));
  SmallVector<std::string, 4> Pairs;
  // A list of pairs would grow with the square of the number of pointers.
  constexpr size_t MostPairs = 64;
  if (K.Assumptions.size() > MostPairs)
    Pairs.push_back("what it writes, and what its other pointers reach");
  for (const AliasPair &Pair : K.Assumptions.size() > MostPairs
                                   ? ArrayRef<AliasPair>()
                                   : ArrayRef(K.Assumptions))
    if (std::string Next = concat(spelledText(U, Pair.First), " and ",
                                  spelledText(U, Pair.Second));
        !llvm::is_contained(Pairs, Next))
      Pairs.push_back(Next);
  if (!K.MustBePositive.empty())
    Pairs.push_back("the rows of an array");
  if (!Pairs.empty())
    Text += comment(concat("Launched only if these do not overlap: ",
                           llvm::join(Pairs, "; "), "."));
  return Text;
}

int64_t mostThreads(const Kernel &K) {
  int64_t Threads = K.FittedThreads ? K.FittedThreads : 1;
  for (const Size &Axis : K.Block) {
    if (Axis.Value)
      return MostThreads;
    Threads *= Axis.Constant;
  }
  return Threads;
}

bool hasBarriers(const Kernel &K) {
  return K.Synchronizes || llvm::any_of(K.Lambdas, [](const Kernel *Inner) {
           return hasBarriers(*Inner);
         });
}

} // namespace

WrittenKernel writeKernel(const Unit &U, DeviceSource &Source,
                          const Kernel &K) {
  Source.beginKernel(K.Function);
  Edits Changes;
  llvm::StringSet<> Names;
  const Printer Out(U, Source, K, Changes, Names);
  Signature Passed(Out);
  auto IsPassed = [&](const VarDecl *V) {
    return !K.Reshaped || !K.Reshaped->Unpassed.contains(V);
  };
  if (K.UsesThis && IsPassed(nullptr)) {
    const QualType This = K.Function->getASTContext().getPointerType(
        typeOfThisObject(K.Function));
    Passed.addParameter("self", Source.declare(This, "self"),
                        concat("acc2cuda_arg_address(", HostRegion,
                               ", \"this\", this, ACC2CUDA_DEREFERENCED);"));
  }
  for (const Parameter &Each : K.Parameters)
    if (IsPassed(Each.Var))
      Passed.addVariable(Each);
  if (hasBarriers(K))
    Source.dropRestrict();

  TreePrinter Tree(Out, Passed);
  const Splice Code = Tree.print();
  const std::string Start = Passed.Prologue + Code.Leading;
  const std::string Body = Source.text(Code.statements(), Changes);
  const std::string Here = Source.mark(K.Location);
  Source.endKernel(
      concat(Here, heading(U, K, Tree.Counters),
             "extern \"C\" __global__ void __launch_bounds__(", mostThreads(K),
             K.Reshaped && K.Reshaped->TakesAllRegisters ? ", 1" : "", ")\n",
             K.Name, "(", llvm::join(Passed.Parameters, ", "), ")"),
      concat(Here, Start, Start.empty() ? "" : "\n", Body, "\n",
             Code.Waiting.empty() ? "" : "\n" + Here, Code.Waiting));
  return std::move(Passed.Result);
}

Edits editRoutine(const Unit &U, DeviceSource &Source, const Kernel &K) {
  if (hasBarriers(K))
    Source.dropRestrict();
  Edits Changes;
  llvm::StringSet<> Names;
  const Printer Out(U, Source, K, Changes, Names);
  Signature None(Out);
  TreePrinter(Out, None).print();
  return Changes;
}

} // namespace acc2cuda
