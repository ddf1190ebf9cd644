// How a thread finds its iterations of a parallel loop, and their indices.

#include "CounterPrinter.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace acc2cuda {
namespace {

constexpr char AxisNames[] = "xyz";

/// A product whose constant factors are multiplied out.
struct Product {
  int64_t Constant = 1;
  SmallVector<std::string, 3> Factors;

  Product times(const Product &Other) const {
    Product Result{Constant * Other.Constant, Factors};
    llvm::append_range(Result.Factors, Other.Factors);
    return Result;
  }
  std::string text(bool Wide) const {
    std::string Text = llvm::join(Factors, " * ");
    if (Constant == 1 && !Factors.empty())
      return Wide && Factors.size() > 1 ? "(long long)" + Text : Text;
    if (Factors.empty())
      return std::to_string(Constant);
    return concat(Text, " * ", Constant, Wide ? "LL" : "");
  }
};

SmallVector<const Induction *, 2> variablesOf(const LoopForm &Form) {
  SmallVector<const Induction *, 2> All{&Form.Index};
  llvm::append_range(All, llvm::make_pointer_range(Form.Companions));
  return All;
}

bool isPlainCount(const Unit &U, const LoopForm &Form) {
  return Form.ConstantTrips && !Form.Range && Form.Compare == BO_LT &&
         !Form.Offset && Form.Index.ConstantStep == 1 &&
         constantOf(U, Form.Index.Start) == 0 && *Form.ConstantTrips > 0;
}

} // namespace

/// This thread's first iteration, and the distance to its next.
std::pair<std::string, std::string> CounterPrinter::position(Spread Over,
                                                             bool Wide) const {
  SmallVector<std::string, 3> Terms;
  Product Stride;
  auto Add = [&](std::string Index, const Product &Extent) {
    Terms.insert(Terms.begin(),
                 Product{1, {std::move(Index)}}.times(Stride).text(Wide));
    Stride = Extent.times(Stride);
  };
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (!(Over.Threads >> Axis & 1))
      continue;
    std::optional<int64_t> Known = K.blockExtent(Axis);
    if (Known == 1 && Over.Grid)
      continue;
    Add(concat("threadIdx.", AxisNames[Axis]),
        Known ? Product{*Known}
              : Product{1, {concat("blockDim.", AxisNames[Axis])}});
  }
  if (Over.Grid)
    Add(concat("blockIdx.", AxisNames[*Over.Grid]),
        {1, {concat("gridDim.", AxisNames[*Over.Grid])}});
  return {Terms.empty() ? "0" : llvm::join(Terms, " + "), Stride.text(Wide)};
}

/// Fills Counts for \p L, and returns what must be declared before the loop.
std::string CounterPrinter::prepareCount(const Loop &L) {
  const LoopForm &Form = *L.Form;
  Counted &Own = Counts[&L];
  SourceLocation Where = Form.Header.getBegin();
  std::string Index = name(Form.Index.Var), Before;
  StringRef Type = L.Narrow ? "unsigned" : "long long";
  if (L.TakesOffset) {
    Own.Offset = uniqueName(Index + "_offset", Where);
    Passed.addParameter(
        Own.Offset, concat(Type, " ", Own.Offset),
        concat("acc2cuda_arg_offset(", HostRegion, ", ", *L.Over.Grid, ");"));
  }
  if (L.Hoisted.contains(Form.Range)) {
    Own.Starts[Form.Index.Var] = uniqueName(Index + "_range", Where);
    Before += concat("auto &&", Own.Starts[Form.Index.Var], " = ",
                     text(Form.Range), ";\n");
  }
  for (const Induction *Variable : variablesOf(Form)) {
    if (Form.Range)
      break;
    const VarDecl *V = Variable->Var;
    auto Hoist = [&](StringRef Suffix, QualType T, const std::string &Value) {
      std::string Name = uniqueName(concat(name(V), Suffix), Where);
      Before +=
          concat(Source.declare(T.withConst(), Name), " = ", Value, ";\n");
      return Name;
    };
    auto Varies = [&](const Expr *E) { return L.Hoisted.contains(E); };
    if (!Variable->Start)
      Own.Starts[V] = Hoist("_start", objectType(V), name(V));
    else if (Varies(Variable->Start))
      Own.Starts[V] = Hoist("_start", objectType(V), text(Variable->Start));
    if (Variable->Step && Varies(Variable->Step))
      Own.Steps[V] =
          Hoist("_step", Variable->Step->getType(), text(Variable->Step));
    if (L.Counting == Counter::WideIndex)
      Own.Count = Varies(Form.Limit)
                      ? Hoist("_limit", Form.CompareType, text(Form.Limit))
                      : Device.operand(Form.Limit, BO_Add);
  }
  if (L.Counting == Counter::Limit || L.Counting == Counter::WideIndex ||
      (L.Each == Share::One && L.Over.Grid))
    return Before;
  const int64_t First =
      L.Counting == Counter::Index ? *constantOf(U, Form.Index.Start) : 0;
  if (isPlainCount(U, Form)) {
    Own.Count = Device.operand(Form.Limit, BO_Mul);
  } else if (Form.ConstantTrips) {
    Own.Count = std::to_string(First + *Form.ConstantTrips);
  } else if (First) {
    Own.Count =
        Passed.fromHost(Index + "_end", Where, Type,
                        concat(First, " + ", hostSpeller(U).trips(Form)));
  } else if (L.HostCounts) {
    Own.Count = Passed.fromHost(Index + "_count", Where, Type,
                                hostSpeller(U).trips(Form));
  } else {
    Own.Count = uniqueName(Index + "_count", Where);
    Before += concat("const ", Type, " ", Own.Count, " = ",
                     Device.trips(Form, Own.Starts.lookup(Form.Index.Var),
                                  Own.Steps.lookup(Form.Index.Var)),
                     ";\n");
  }
  return Before;
}

CounterPrinter::Walk CounterPrinter::walkOf(const Loop &L) {
  const LoopForm &Form = *L.Form;
  Counted &Own = Counts[&L];
  std::string Index = name(Form.Index.Var);
  QualType T = objectType(Form.Index.Var).getUnqualifiedType();
  if (L.Counting == Counter::Iteration)
    T = L.Narrow ? U.Context.UnsignedIntTy : U.Context.LongLongTy;
  else if (L.Counting == Counter::WideIndex)
    T = U.Context.LongLongTy;
  auto [First, Stride] = position(L.Over, U.Context.getIntWidth(T) > 32);
  if (L.TakesOffset)
    First = concat(Own.Offset, " + ", First);

  if (L.Counting == Counter::Iteration) {
    std::string Count = Own.Count;
    for (const Loop *Inner : L.Folded) {
      Index += "_" + name(Inner->Form->Index.Var);
      Count += " * " + Counts[Inner].Count;
    }
    if (!L.Folded.empty() && Form.ConstantTrips && !L.Narrow)
      Count = "(long long)" + Count;
    Own.Iteration = Source.freshName(Index + "_iter");
    Own.Iterations = Count;
    return {T, Own.Iteration, First, concat(Own.Iteration, " < ", Count),
            Stride};
  }
  if (L.Counting == Counter::WideIndex) {
    std::string Start = Own.Starts.lookup(Form.Index.Var);
    if (Start.empty())
      Start = Device.start(Form.Index);
    bool IsSum = isa<BinaryOperator>(Form.Index.Start->IgnoreImpCasts()) &&
                 !Own.Starts.contains(Form.Index.Var);
    return {
        T, Index,
        concat("(long long)", IsSum ? "(" + Start + ")" : Start, " + ", First),
        concat(Index, Form.Compare == BO_LT ? " < " : " <= ", Own.Count),
        Stride};
  }
  if (constantOf(U, Form.Index.Start) != 0)
    First = concat(Device.operand(Form.Index.Start, BO_Add), " + ", First);
  return {T, Index, First,
          L.Counting == Counter::Limit
              ? text(cast<ForStmt>(L.For)->getCond())
              : concat(Form.ConstantTrips ? "unsigned(" + Index + ")" : Index,
                       " < ", Own.Count),
          Stride};
}

std::string CounterPrinter::coveredHeader() {
  std::string Text;
  SmallVector<std::string, 3> Tests;
  for (const Loop *L : K.Covered) {
    const Walk Own = walkOf(*L);
    if (L->Each == Share::OneOrNone) {
      Tests.push_back(Own.Test);
    } else if (L->Counting == Counter::Iteration && L->Narrow) {
      Counts[L].Iteration = Own.First;
      continue;
    }
    bool Escapes = L->Counting != Counter::Iteration &&
                   L->Lent.contains(L->Form->Index.Var);
    Text += concat(
        Source.mark(L->Form->Header.getBegin()),
        Source.declare(Escapes ? Own.Type : Own.Type.withConst(), Own.Name),
        " = ", Own.First, ";\n");
  }
  return Tests.empty() ? Text
                       : concat(Text, "if (", llvm::join(Tests, " && "), ")");
}

std::string CounterPrinter::loopHeader(const Loop &L) {
  if (L.Each != Share::Any && L.Over.Grid)
    return coveredHeader();
  Counted &Own = Counts[&L];
  if (L.Each != Share::Any) {
    Own.Iteration = position(L.Over, /*Wide=*/false).first;
    if (!L.Narrow)
      Own.Iteration = "(long long)" + Own.Iteration;
    if (L.Each == Share::One)
      return "";
    Own.Round = Source.freshName(name(L.Form->Index.Var) + "_first");
    return concat("for (int ", Own.Round, " = 0; ", Own.Round, " < ", Own.Count,
                  "; ", Own.Round, " += ", L.PerRound, ")");
  }
  const Walk Steps = walkOf(L);
  if (L.Chunk) {
    std::string Turn = Source.freshName(name(L.Form->Index.Var) + "_turn");
    auto [First, Stride] = position({std::nullopt, L.Over.Threads}, false);
    char Axis = AxisNames[L.Over.Grid.value_or(0)];
    return concat("for (long long ", Turn, " = ", First, ", ", Own.Iteration,
                  "; (", Own.Iteration, " = acc::static_iteration(", Turn, ", ",
                  text(L.Chunk), ", blockIdx.", Axis, ", gridDim.", Axis,
                  ")) < ", Own.Iterations, "; ", Turn, " += ", Stride, ")");
  }
  return concat("for (", Source.declare(Steps.Type, Steps.Name), " = ",
                Steps.First, "; ", Steps.Test, "; ", Steps.Name,
                " += ", Steps.Stride, ")");
}

/// The number of the current iteration of \p L alone.
std::string CounterPrinter::iterationOf(const Loop &L) {
  const Loop &Owner = L.counterOwner();
  std::string Iteration = Counts[&Owner].Iteration;
  for (const Loop *Inner : llvm::reverse(Owner.Folded)) {
    if (Inner == &L)
      return concat(Iteration, " % ", Counts[&L].Count);
    Iteration += " / " + Counts[Inner].Count;
  }
  return L.Each == Share::Equal ? concat(Counts[&L].Round, " + ", Iteration)
                                : Iteration;
}

std::string CounterPrinter::inductionValue(const Loop &L,
                                           const Induction &Variable,
                                           const std::string &Iteration) {
  Counted &Own = Counts[&L];
  std::string Start = Own.Starts.lookup(Variable.Var),
              Step = Own.Steps.lookup(Variable.Var);
  bool FromZero = Start.empty() && constantOf(U, Variable.Start) == 0;
  if (Start.empty())
    Start = Device.start(Variable);
  if (!Variable.Stepped)
    return Start;
  if (Step.empty() && Variable.Step)
    Step = Device.operand(Variable.Step, BO_Mul);
  std::string Distance = Iteration;
  if ((!Step.empty() || Variable.Subtracted) &&
      (L.TakesOffset || L.Each == Share::Equal) &&
      StringRef(Iteration).contains('+'))
    Distance = "(" + Distance + ")";
  if (!Step.empty())
    Distance = L.IsFolded || !L.Folded.empty() ? concat(Distance, " * ", Step)
                                               : concat(Step, " * ", Distance);
  std::string Value =
      FromZero && !Variable.Subtracted
          ? Distance
          : concat(Start, Variable.Subtracted ? " - " : " + ", Distance);
  QualType T = objectType(Variable.Var).getUnqualifiedType();
  return T->isEnumeralType() ? concat("(", Source.declare(T), ")(", Value, ")")
                             : Value;
}

std::string CounterPrinter::declareIndices(const Loop &L) {
  if (L.Counting != Counter::Iteration)
    return "";
  const LoopForm &Form = *L.Form;
  const std::string Iteration = iterationOf(L);
  if (Form.Range)
    return concat(
        Source.declare(Form.Index.Var->getType(), name(Form.Index.Var)), " = ",
        L.Hoisted.contains(Form.Range) ? Counts[&L].Starts[Form.Index.Var]
                                       : Device.operand(Form.Range, BO_Mul),
        Form.ConstantTrips ? "["
        : Form.ByIterators ? ".begin()["
                           : ".data()[",
        Iteration, "];\n");
  std::string Text;
  for (const Induction *Variable : variablesOf(Form)) {
    QualType T = objectType(Variable->Var).getUnqualifiedType();
    if (!L.Unused.contains(Variable->Var))
      Text += concat(
          Source.declare(L.Lent.contains(Variable->Var) ? T : T.withConst(),
                         name(Variable->Var)),
          " = ", inductionValue(L, *Variable, Iteration), ";\n");
  }
  return Text;
}

std::string CounterPrinter::keepLastValues(const Loop &Top) {
  std::string Text;
  for (const VarDecl *V : Top.LastValues) {
    Lasts[V] = uniqueName(name(V) + "_last", V->getLocation());
    Text +=
        concat(Source.declare(U.Context.getLValueReferenceType(objectType(V)),
                              Lasts[V]),
               " = ", name(V), ";\n");
  }
  return Text;
}

std::string CounterPrinter::storeLastValues(const Loop &Top) {
  SmallVector<std::string, 3> Tests;
  for (const Loop *L : Top.LastValueNest)
    if (L->Over.any())
      Tests.push_back(
          concat(Counts[L].Iteration, " == ", Counts[L].Iterations, " - 1"));
  std::string Text = concat("if (", llvm::join(Tests, " && "), ") {\n");
  for (const VarDecl *V : Top.LastValues)
    Text += concat(Lasts[V], " = ", name(V), ";\n");
  return Text + "}\n";
}

/// An inner index keeps its old value unless the loops around it run.
std::string CounterPrinter::storeLastIndices(const Loop &Top) {
  std::string Text = "if (acc::thread_index() == 0) {\n", Closing = "}\n";
  for (const Loop *L : Top.LastValueNest) {
    const Induction &Index = L->Form->Index;
    std::string Trips =
        Device.trips(*L->Form, Counts[L].Starts.lookup(Index.Var));
    if (llvm::is_contained(Top.LastIndices, L))
      Text += concat(name(Index.Var), " = ", inductionValue(*L, Index, Trips),
                     ";\n");
    if (L == Top.LastIndices.back())
      break;
    Text += concat("if (", Trips, " > 0) {\n");
    Closing += "}\n";
  }
  return Text + Closing;
}

} // namespace acc2cuda
