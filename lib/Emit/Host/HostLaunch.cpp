// The host's part of a region that runs on the device: data, then launches.

#include "acc2cuda/Emit/Host/HostCode.h"

#include "acc2cuda/Emit/Kernel/ReshapedLaunch.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = HostStep::Kind;

class LaunchWriter {
public:
  LaunchWriter(const Unit &U, const Region &R, const WrittenKernels &Kernels)
      : U(U), R(R), Kernels(Kernels) {}
  std::string write(const HostStep &Step) const;
  std::string launchAliased() const;

private:
  std::string trips(const Loop &L) const;
  std::string geometry(const Kernel &K) const;
  std::string launch(const Kernel &K) const;
  std::string create(ArrayRef<const VarDecl *> Variables) const;
  std::string control(const HostStep &Step) const;

  const Unit &U;
  const Region &R;
  const WrittenKernels &Kernels;
};

std::string LaunchWriter::trips(const Loop &L) const {
  SmallVector<const Loop *, 3> Nest{&L};
  llvm::append_range(Nest, L.Folded);
  SmallVector<std::string, 3> Factors;
  for (const Loop *Each : Nest) {
    if (!Each->HostEstimates)
      return "ACC2CUDA_UNKNOWN_TRIPS";
    Factors.push_back(Each->Form->ConstantTrips
                          ? concat(*Each->Form->ConstantTrips, "LL")
                          : hostSpeller(U).trips(*Each->Form));
  }
  return llvm::join(Factors, " * ");
}

std::string LaunchWriter::geometry(const Kernel &K) const {
  std::string Text;
  if (K.FittedThreads) {
    std::array<std::string, 3> Trips{"1", "1", "1"};
    for (const Loop &L : K.Loops)
      if (L.Over.Threads)
        Trips[llvm::countr_zero(L.Over.Threads)] = trips(L);
    Text = concat("acc2cuda_fit_block(", HostRegion, ", ", K.FittedThreads,
                  ", ", llvm::join(Trips, ", "), ");\n");
  } else if (K.Top != Team::Thread) {
    Text = concat("acc2cuda_block(", HostRegion);
    for (const Size &Axis : K.Block)
      Text += ", " + (Axis.Value ? hostText(U, Axis.Value)
                                 : std::to_string(Axis.Constant));
    Text += ");\n";
  }
  if (hasStrips(K))
    return Text + coverStrips(U, K);
  for (auto [Axis, Count] : llvm::enumerate(K.Gangs))
    if (Count)
      Text += concat("acc2cuda_gangs(", HostRegion, ", ", Axis, ", ",
                     hostText(U, Count), ");\n");
  if (K.CallsGangRoutine && !K.Gangs[0])
    Text += concat("acc2cuda_cover(", HostRegion,
                   ", 0, ACC2CUDA_UNKNOWN_TRIPS, 0);\n");
  for (const Loop &L : K.Loops) {
    if (!L.Over.Grid || K.Gangs[*L.Over.Grid])
      continue;
    SmallVector<std::string, 2> Threads;
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (L.Over.Threads >> Axis & 1)
        Threads.push_back(concat("ACC2CUDA_THREADS_", "XYZ"[Axis]));
    Text += concat(K.Covered.empty() ? "acc2cuda_cover(" : "acc2cuda_span(",
                   HostRegion, ", ", *L.Over.Grid, ", ",
                   thinnedTrips(K, L, trips(L)), ", ",
                   Threads.empty() ? "0" : llvm::join(Threads, " | "), ");\n");
  }
  return Text;
}

std::string LaunchWriter::launch(const Kernel &K) const {
  std::string Text = geometry(K);
  for (const std::string &Argument : Kernels.find(&K)->second.Arguments)
    Text += Argument + "\n";
  Text += concat("acc2cuda_launch(", HostRegion, ", &", K.Name, ");\n");
  return K.Smaller ? concat("if (", suitsReshaping(U, K), ") {\n", Text,
                            "} else {\n", launch(*K.Smaller), "}\n")
                   : Text;
}

/// Gives host variables a device copy until their scope ends.
std::string LaunchWriter::create(ArrayRef<const VarDecl *> Variables) const {
  std::string Text;
  for (const VarDecl *V : Variables) {
    std::string Name = V->getNameAsString(), Own = "acc2cuda_region_of_" + Name;
    Text += concat(beginRegion(U, *R.Construct, Own),
                   R.Construct->Async
                       ? concat("acc2cuda_async(", Own, ", acc2cuda_queue);\n")
                       : "",
                   "acc2cuda_object(", Own, ", ACC2CUDA_CREATE, ", quoted(Name),
                   ", &", Name, ", sizeof ", Name, ");\nacc2cuda_enter(", Own,
                   ");\n");
  }
  return Text;
}

std::string LaunchWriter::control(const HostStep &Step) const {
  auto Test = [&](const Expr *Condition) {
    std::string Loads;
    for (const VarDecl *V : Step.Loaded)
      Loads +=
          concat("ACC2CUDA_LOAD(", HostRegion, ", ", hostName(U, V), "); ");
    std::string Value = Condition ? hostText(U, Condition) : "";
    return Loads.empty() ? Value
                         : concat("__extension__({ ", Loads, Value, "; })");
  };
  auto Branch = [&](size_t Position) {
    return concat("{\n", write(Step.Steps[Position]), "}");
  };
  std::string Text;
  const Stmt *S = Step.Code.front();
  if (const auto *For = dyn_cast<ForStmt>(S)) {
    std::string Init = For->getInit() ? hostText(U, For->getInit()) : "";
    Text = concat(
        "for (", StringRef(Init).rtrim("; "), "; ", Test(For->getCond()), "; ",
        For->getInc() ? hostText(U, For->getInc()) : "", ") ", Branch(0));
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    Text = concat("while (", Test(While->getCond()), ") ", Branch(0));
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    Text = concat("do ", Branch(0), " while (", Test(Do->getCond()), ");");
  } else {
    Text = concat("if (", Test(cast<IfStmt>(S)->getCond()), ") ", Branch(0),
                  Step.Steps.size() > 1 ? " else " + Branch(1) : "");
  }
  std::string Hidden;
  for (const VarDecl *V : Step.Hidden)
    Hidden += hostPrivate(U, {V});
  return Hidden.empty()
             ? Text + "\n"
             : concat("{\n", Hidden, create(Step.Created), Text, "\n}\n");
}

std::string LaunchWriter::write(const HostStep &Step) const {
  std::string Text;
  switch (Step.What) {
  case Kind::Launch: {
    if (!Step.Fallback)
      return launch(*Step.Main);
    return concat("if (", launchTest(U, Step), ") {\n", launch(*Step.Main),
                  "} else {\n", launch(*Step.Fallback), "}\n");
  }
  case Kind::Statement:
    return StringRef(hostText(U, Step.Code.front())).rtrim("; ").str() + ";\n";
  case Kind::Declaration:
    for (const VarDecl *V : Step.Created) {
      Qualifiers Dropped;
      llvm::raw_string_ostream Out(Text);
      U.Context.getUnqualifiedArrayType(V->getType(), Dropped)
          .print(Out, U.Context.getPrintingPolicy(), V->getName());
      Out << ";\n";
    }
    return Text + create(Step.Created);
  case Kind::Block:
    for (const HostStep &Inner : Step.Steps)
      Text += Inner.What == Kind::Block ? concat("{\n", write(Inner), "}\n")
                                        : write(Inner);
    return Text;
  case Kind::Control:
    return control(Step);
  case Kind::Guard:
    return write(Step.Steps.front());
  }
  llvm_unreachable("every kind of step is handled");
}

/// The scalars get a region of their own, which finds them inside whatever the
/// outer one has mapped.
std::string LaunchWriter::launchAliased() const {
  if (!R.Root.Fallback)
    return concat("acc2cuda_fail(", HostRegion,
                  ", \"this region reaches a scalar under two names; copy it "
                  "to a local variable first\");\n");
  const StringRef Own = "acc2cuda_scalars";
  std::string Text = beginRegion(U, *R.Construct, Own);
  if (R.Construct->Async)
    Text += concat("acc2cuda_async(", Own, ", acc2cuda_queue);\n");
  for (const ImplicitData &Data : R.AliasedData) {
    const std::string Name = hostName(U, Data.Var);
    // The array around it may be one that is only copied in.
    Text += concat("acc2cuda_object(", Own, ", ",
                   actionOf({.Clause = Data.Clause,
                             .AlwaysOut = Data.Clause == DataClause::Copy}),
                   ", ", quoted(Name), ", &", Name, ", sizeof ", Name, ");\n");
  }
  return concat(Text, "acc2cuda_enter(", Own, ");\n", launch(*R.Root.Fallback));
}

} // namespace

std::string offloadCode(const Unit &U, const Region &R,
                        const WrittenKernels &Kernels,
                        RoutineGlobals &Globals) {
  const Directive &D = *R.Construct;
  const bool Guarded = R.Root.What == Kind::Guard;
  bool Creates = Guarded;
  forEachStep(R.Root,
              [&](const HostStep &Step) { Creates |= !Step.Created.empty(); });
  std::string Text = queueCalls(U, D);
  if (Creates && D.Async)
    Text = concat("const long long acc2cuda_queue = ",
                  *D.Async ? hostText(U, *D.Async) : "ACC2CUDA_DEFAULT_QUEUE",
                  ";\nacc2cuda_async(", HostRegion, ", acc2cuda_queue);\n",
                  waitCalls(U, D));
  Text += concat(dataCalls(U, D), implicitCalls(U, R), Globals.clauses(R),
                 "acc2cuda_enter(", HostRegion, ");\n");
  if (U.Options.AutoCompare)
    Text += comparisonCalls(U, R);
  if (Guarded)
    Text += concat("if (", scalarTest(U, R, /*OnCores=*/false), ") {\n");
  std::string Stores;
  for (const Region::Borrowed &Scalar : R.Scalars) {
    Text += concat("ACC2CUDA_LOAD(", HostRegion, ", ", hostName(U, Scalar.Var),
                   ");\n");
    if (Scalar.Changed)
      Stores += concat("ACC2CUDA_STORE(", HostRegion, ", ",
                       hostName(U, Scalar.Var), ");\n");
  }
  const LaunchWriter Writer(U, R, Kernels);
  std::string Steps = Writer.write(R.Root);
  return concat(
      Text, R.Scalars.empty() ? Steps : concat("{\n", Steps, "}\n"), Stores,
      Guarded ? concat("} else {\n", Writer.launchAliased(), "}\n") : "");
}

} // namespace acc2cuda
