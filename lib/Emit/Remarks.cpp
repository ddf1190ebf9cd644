// Puts the plan's decisions into words, for -Minfo and the source map.

#include "acc2cuda/Emit/Host/HostCode.h"

#include "acc2cuda/Analysis/Reduction.h"
#include "acc2cuda/Analysis/SharedWrites.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "acc2cuda/Plan/Advice.h"
#include "acc2cuda/Plan/Multicore.h"
#include "acc2cuda/Plan/Reshaping.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Clang ends a construct, and a statement that ends in one, at its directive.
SourceLocation endOf(const Stmt *S) {
  const SmallVector<const Stmt *, 4> Parts = childrenOf(S);
  return Parts.empty() ||
                 isa<Expr, CompoundStmt, DoStmt, DeclStmt, ReturnStmt>(S)
             ? S->getEndLoc()
             : endOf(Parts.back());
}

StringRef clauseName(DataClause Clause) {
  static constexpr const char *Names[] = {
      "copy",        "copyin",        "copyout",         "create",
      "present",     "no_create",     "delete",          "attach",
      "detach",      "deviceptr",     "device_resident", "link",
      "update self", "update device", "use_device",      "cache"};
  return Names[static_cast<int>(Clause)];
}

std::string spelled(const Unit &U, const Symbolic &Value, bool Nested = false) {
  using Kind = Symbolic::Kind;
  if (Value.What == Kind::Constant)
    return std::to_string(Value.Constant);
  if (Value.Value)
    return spelledText(U, Value.Value);
  if (Value.What == Kind::Min || Value.What == Kind::Max)
    return concat(Value.What == Kind::Min ? "min(" : "max(",
                  spelled(U, Value.Operands[0]), ",",
                  spelled(U, Value.Operands[1]), ")");
  bool Sum = Value.What == Kind::Add || Value.What == Kind::Subtract;
  std::string Text =
      concat(spelled(U, Value.Operands[0], !Sum),
             "+-*/"[static_cast<int>(Value.What) - static_cast<int>(Kind::Add)],
             spelled(U, Value.Operands[1], Value.What != Kind::Add));
  return Nested ? concat("(", Text, ")") : Text;
}

std::string axesOf(Spread Over) {
  SmallVector<std::string, 3> Axes;
  if (Over.Grid)
    Axes.push_back(concat("blockIdx.", "xyz"[*Over.Grid]));
  for (int Axis = 2; Axis >= 0; --Axis)
    if (Over.Threads >> Axis & 1)
      Axes.push_back(concat("threadIdx.", "xyz"[Axis]));
  return llvm::join(Axes, " ");
}

bool isAtomicByDialect(const Unit &U, const Region &R,
                       const ImplicitData &Data) {
  const VarDecl *V = Data.Var;
  const Directive *D = R.Construct;
  if (!V || !objectType(V)->isArithmeticType() || D->isKernels() ||
      !effectsOf(U, D->Body).Atomics || !changesOf(U, D->Body, V).Atomic)
    return false;
  for (; D; D = D->Parent)
    if (llvm::any_of(D->Data, [V](const DataItem &Item) {
          return variableOf(Item.Ref.Base) == V;
        }))
      return false;
  return true;
}

class Describer {
public:
  Describer(const Unit &U, const LinkNames &Links, Translation &Result)
      : U(U), Links(Links), Result(Result) {}
  void remark(const FunctionDecl *In, SourceLocation Where,
              const std::string &Text,
              RemarkLine::Group Kind = RemarkLine::Group::Accel);
  void directive(const Directive &D);
  void cores(const Region &R);
  void region(const Region &R, const WrittenKernels &Kernels);

  /// The items of `cache` directives that some kernel has staged.
  llvm::SmallPtrSet<const DataItem *, 4> Cached;

private:
  SourceLine lineOf(SourceLocation Where) const;
  std::string item(const DataItem &Item) const;
  std::string item(const ImplicitData &Data) const;
  void inOrder(const FunctionDecl *In, const Stmt *For,
               const Dependence &Proof);
  void kernel(const Kernel &K);

  const Unit &U;
  const LinkNames &Links;
  Translation &Result;
};

SourceLine Describer::lineOf(SourceLocation Where) const {
  PresumedLoc Presumed = U.Context.getSourceManager().getPresumedLoc(Where);
  return Presumed.isValid()
             ? SourceLine{Presumed.getFilename(), Presumed.getLine()}
             : SourceLine();
}

std::string functionName(const Unit &U, const FunctionDecl *F) {
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  if (F)
    F->getNameForDiagnostic(Out, U.Context.getPrintingPolicy(),
                            /*Qualified=*/true);
  return Name;
}

void Describer::remark(const FunctionDecl *In, SourceLocation Where,
                       const std::string &Text, RemarkLine::Group Kind) {
  Result.Remarks.push_back({Kind, functionName(U, In), lineOf(Where), Text});
}

std::string Describer::item(const DataItem &Item) const {
  return concat(clauseName(Item.Clause), "(", spelledText(U, Item.Ref.Whole),
                ")");
}

std::string Describer::item(const ImplicitData &Data) const {
  std::string Name = Data.Var ? Data.Var->getNameAsString() : "this[:1]";
  if (Data.Ref || Data.Member)
    Name = spelledText(U, Data.Ref ? Data.Ref->Whole : Data.Member);
  else if (Data.Inferred)
    Name += concat("[", spelled(U, Data.Inferred->First), "..",
                   spelled(U, Data.Inferred->Last), "]");
  else if (Data.Var)
    for (const ArrayType *Array =
             U.Context.getAsArrayType(objectType(Data.Var));
         Array; Array = U.Context.getAsArrayType(Array->getElementType()))
      Name += "[:]";
  return concat(clauseName(Data.Clause), "(", Name, ")");
}

void Describer::directive(const Directive &D) {
  StringRef Prefix = D.Kind == OpenACCDirectiveKind::EnterData  ? "enter data "
                     : D.Kind == OpenACCDirectiveKind::ExitData ? "exit data "
                                                                : "";
  for (const DataItem &Item : D.Data) {
    bool Allocates = Item.Clause <= DataClause::Create && Prefix.empty();
    if (Cached.contains(&Item))
      continue;
    if (Item.Clause == DataClause::Cache)
      remark(D.Function, D.Location,
             concat(item(Item), " is left to the GPU's own cache"));
    else
      remark(D.Function, D.Location,
             concat("Generating ", Prefix, item(Item),
                    Allocates ? " [if not already present]" : ""));
  }
}

void Describer::inOrder(const FunctionDecl *In, const Stmt *For,
                        const Dependence &Proof) {
  if (!Proof.Reason.empty())
    remark(In, For->getBeginLoc(),
           concat("Loop runs in order: ", Proof.Reason,
                  Proof.Advice.empty()
                      ? ""
                      : "\nTo run it in parallel, " + Proof.Advice));
}

void Describer::kernel(const Kernel &K) {
  std::string Text = concat("Generating NVIDIA GPU code: ", K.Name);
  auto Reduces = [&](const Reduction &R) {
    Text += concat(
        "\n    Generating ", R.Ref ? "" : "implicit ", "reduction(",
        spelling(R.Op), ":",
        R.Ref ? spelledText(U, R.Ref->Whole) : R.Var->getNameAsString(), ")");
  };
  for (const Loop &L : K.Loops) {
    Text += concat("\n", lineOf(L.For->getBeginLoc()).Line,
                   ", #pragma acc loop ", describeMapping(K, L),
                   L.IsFolded && !hasStrips(K) ? " /* collapsed */"
                   : spreadOf(K, L).any()
                       ? concat(" /* ", axesOf(spreadOf(K, L)), " */")
                       : "");
    if (!hasStrips(K))
      llvm::for_each(L.Reductions, Reduces);
    for (size_t Position : L.GridReductions)
      Reduces(K.Reductions[Position]);
  }
  remark(K.Function, K.Location, Text);
  if (K.Reshaped) {
    for (const std::string &Sentence : K.Reshaped->Done)
      remark(K.Function, K.Location, Sentence);
    for (const Remark &Obstacle : K.Reshaped->Declined)
      remark(K.Function, Obstacle.Location, Obstacle.Text);
  }
  for (const Loop &L : K.Loops)
    if (L.Analyzed && !L.Independent && !spreadOf(K, L).any())
      inOrder(K.Function, L.For, L.Proof);
    else if (L.Analyzed && L.Independent &&
             (L.isPartitioned() || K.Region->isKernels()))
      remark(
          K.Function, L.For->getBeginLoc(),
          (L.Proof.MustBeDisjoint.empty() && L.Proof.MustBePositive.empty()) ||
                  !L.isPartitioned()
              ? "Loop is parallelizable"
              : "Loop is parallelizable if its accesses do not overlap, which "
                "is "
                "tested at run time");
}

void Describer::cores(const Region &R) {
  const FunctionDecl *In = R.Construct->Function;
  for (const CoreLoop &Core : planCores(U, R))
    if (!Core.Unrolled)
      remark(In, Core.Planned->For->getBeginLoc(),
             !Core.Obstacle.empty()
                 ? "Loop runs on one core: " + Core.Obstacle
                 : concat("Generating Multicore code: #pragma acc loop",
                          Core.Threads ? " gang" : "",
                          Core.Simd ? " vector" : ""));
  // Otherwise the remarks on the kernels say this.
  if (!U.Options.Gpu)
    forEachStep(R.Root, [&](const HostStep &Step) {
      if (Step.What == HostStep::Kind::Control)
        inOrder(In, Step.Code.front(), Step.Proof);
      if (Step.Main)
        for (const Loop &L : Step.Main->Loops)
          if (L.Analyzed && !L.Independent)
            inOrder(In, L.For, L.Proof);
    });
}

void Describer::region(const Region &R, const WrittenKernels &Kernels) {
  const Directive &D = *R.Construct;
  std::vector<std::string> Data;
  for (const DataItem &Item : D.Data)
    Data.push_back(item(Item));
  for (const ImplicitData &Implicit : R.Implicit) {
    if (Implicit.Clause == DataClause::NoCreate)
      continue;
    Data.push_back(item(Implicit));
    if (Implicit.Clause != DataClause::Attach)
      remark(D.Function, D.Location,
             concat("Generating implicit ", Data.back(),
                    Implicit.Clause == DataClause::Present
                        ? ""
                        : " [if not already present]"));
    if (isAtomicByDialect(U, R, Implicit))
      remark(D.Function, D.Location,
             concat("All gangs share ", Implicit.Var->getName(),
                    ", which is copied back, because it is changed under "
                    "atomic; standard OpenACC makes it firstprivate"));
  }
  for (const auto &[V, Changed] : reachOf(U, D.Body).Globals)
    if (Links.contains(V))
      remark(D.Function, D.Location,
             concat("Generating implicit ",
                    item({V, Changed ? DataClause::Copy : DataClause::CopyIn}),
                    " [if not already present], for a routine that uses it"));
  for (const StaticData::Object &Each : findStaticData(U, D).Objects)
    if (Each.Var && Each.IsTarget)
      remark(D.Function, D.Location,
             concat("Generating implicit ",
                    item({Each.Var, Each.MayChange ? DataClause::Copy
                                                   : DataClause::CopyIn}),
                    " [if not already present], for a static pointer to it"));
  llvm::SetVector<StringRef> Doubtful;
  for (const ScalarTest &Test : R.ScalarTests)
    Doubtful.insert(Test.Doubt.Scalar->getName());
  if (!Doubtful.empty())
    remark(D.Function, D.Location,
           concat("Region runs in order if it also reaches ",
                  llvm::join(Doubtful, " or "),
                  " under another name, which is tested at run time"));
  forEachStep(R.Root, [&](const HostStep &Step) {
    if (Step.What == HostStep::Kind::Control)
      inOrder(D.Function, Step.Code.front(), Step.Proof);
    if (Step.Main)
      kernel(*Step.Main);
    for (const Kernel *K : {Step.Main.get(), Step.Fallback.get()})
      for (; Kernels.contains(K); K = K->Smaller.get())
        Result.Kernels.push_back(
            {K->Name, functionName(U, K->Function), lineOf(K->Location),
             lineOf(endOf(K->Code.back())).Line, K->Heading->Text,
             describeMapping(*K), Kernels.find(K)->second.ParameterNames,
             Data});
  });
}

} // namespace

void describe(const Unit &U, const Plan &Decided, const WrittenKernels &Kernels,
              const LinkNames &Links, Translation &Result) {
  Describer Words(U, Links, Result);
  for (const Kernel *K : Kernels.keys())
    if (K->Reshaped)
      Words.Cached.insert_range(K->Reshaped->Cached);
  for (const Remark &Dialect : U.Remarks)
    Words.remark(Dialect.Function, Dialect.Location, Dialect.Text);
  for (const Directive &D : U.Directives.All)
    if (U.Options.Gpu)
      Words.directive(D);
  for (const Region &R : Decided.Regions)
    if (U.Options.Gpu)
      Words.region(R, Kernels);
  for (const Kernel *K : Kernels.keys())
    if (K->Obstacle)
      Words.remark(K->Function, K->Obstacle->Location,
                   "Each gang has only one thread, because " +
                       K->Obstacle->Text,
                   RemarkLine::Group::Perf);
  if (U.Options.Gpu)
    for (const Remark &Advice : adviseOn(U, Decided))
      Words.remark(Advice.Function, Advice.Location, Advice.Text,
                   RemarkLine::Group::Perf);
  for (const Region &R : Decided.Regions)
    if (U.Options.Multicore)
      Words.cores(R);
  // By function, in the order of their first lines, and by line within each.
  std::map<std::string, unsigned> FirstLine;
  for (const RemarkLine &Each : Result.Remarks) {
    unsigned &Line =
        FirstLine.try_emplace(Each.Function, Each.Where.Line).first->second;
    Line = std::min(Line, Each.Where.Line);
  }
  std::multimap<std::tuple<unsigned, std::string, unsigned>, RemarkLine> Sorted;
  for (const RemarkLine &Each : Result.Remarks)
    Sorted.emplace(
        std::tuple(FirstLine[Each.Function], Each.Function, Each.Where.Line),
        Each);
  Result.Remarks.clear();
  llvm::append_range(Result.Remarks, llvm::make_second_range(Sorted));
}

} // namespace acc2cuda
