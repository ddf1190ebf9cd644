// Parallel loops become loops that stride over the grid or the block.

#include "KernelWriter.h"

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
std::pair<std::string, std::string> KernelWriter::position(Spread Over,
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
    bool Known = K.Region && !K.FittedThreads && !K.Block[Axis].Value &&
                 (Axis == 0 || !K.Block[0].Value);
    if (Known && K.Block[Axis].Constant == 1 && Over.Grid)
      continue;
    Add(concat("threadIdx.", AxisNames[Axis]),
        Known ? Product{K.Block[Axis].Constant}
              : Product{1, {concat("blockDim.", AxisNames[Axis])}});
  }
  if (Over.Grid)
    Add(concat("blockIdx.", AxisNames[*Over.Grid]),
        {1, {concat("gridDim.", AxisNames[*Over.Grid])}});
  return {Terms.empty() ? "0" : llvm::join(Terms, " + "), Stride.text(Wide)};
}

/// Fills Counts for \p L, and returns what must be declared before the loop.
std::string KernelWriter::prepareCount(const Loop &L) {
  const LoopForm &Form = *L.Form;
  Counted &Own = Counts[&L];
  SourceLocation Where = Form.Header.getBegin();
  std::string Index = name(Form.Index.Var), Before;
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
    auto Varies = [&](const Expr *E) {
      return (L.HoistsInputs ||
              llvm::any_of(usesOf(U, E).Variables,
                           [&](const auto &Use) {
                             return Use.first->getDeclName() ==
                                    V->getDeclName();
                           })) &&
             !constantOf(U, E);
    };
    if (!Variable->Start)
      Own.Starts[V] = Hoist("_start", objectType(V), name(V));
    else if (Varies(Variable->Start))
      Own.Starts[V] = Hoist("_start", objectType(V), text(Variable->Start));
    if (Variable->Step && Varies(Variable->Step))
      Own.Steps[V] =
          Hoist("_step", Variable->Step->getType(), text(Variable->Step));
  }
  if (L.Counting == Counter::Limit)
    return Before;
  StringRef Type = L.Narrow ? "unsigned" : "long long";
  if (isPlainCount(U, Form)) {
    Own.Count = Device.operand(Form.Limit, BO_Mul);
  } else if (Form.ConstantTrips) {
    Own.Count = std::to_string(*Form.ConstantTrips);
  } else if (L.HostCounts) {
    Own.Count =
        fromHost(Index + "_count", Where, Type, hostSpeller(U).trips(Form));
  } else {
    Own.Count = uniqueName(Index + "_count", Where);
    Before += concat("const ", Type, " ", Own.Count, " = ",
                     Device.trips(Form, Own.Starts.lookup(Form.Index.Var),
                                  Own.Steps.lookup(Form.Index.Var)),
                     ";\n");
  }
  return Before;
}

std::string KernelWriter::loopHeader(const Loop &L) {
  const LoopForm &Form = *L.Form;
  Counted &Own = Counts[&L];
  std::string Index = name(Form.Index.Var);
  if (L.Counting != Counter::Iteration) {
    QualType T = objectType(Form.Index.Var).getUnqualifiedType();
    auto [First, Stride] = position(L.Over, U.Context.getIntWidth(T) > 32);
    if (constantOf(U, Form.Index.Start) != 0)
      First = concat(Device.operand(Form.Index.Start, BO_Add), " + ", First);
    std::string Test =
        L.Counting == Counter::Limit
            ? text(cast<ForStmt>(L.For)->getCond())
            : concat(Form.ConstantTrips ? "unsigned(" + Index + ")" : Index,
                     " < ", Own.Count);
    return concat("for (", Source.declare(T, Index), " = ", First, "; ", Test,
                  "; ", Index, " += ", Stride, ")");
  }
  for (const Loop *Inner : L.Folded) {
    Index += "_" + name(Inner->Form->Index.Var);
    Own.Count =
        concat(Inner == L.Folded.front() && Form.ConstantTrips && !L.Narrow
                   ? "(long long)"
                   : "",
               Own.Count, " * ", Counts[Inner].Count);
  }
  Own.Iteration = Source.freshName(Index + "_iter");
  if (L.Chunk) {
    std::string Turn = Source.freshName(Index + "_turn");
    auto [First, Stride] = position({std::nullopt, L.Over.Threads}, false);
    char Axis = AxisNames[L.Over.Grid.value_or(0)];
    return concat("for (long long ", Turn, " = ", First, ", ", Own.Iteration,
                  "; (", Own.Iteration, " = acc::static_iteration(", Turn, ", ",
                  text(L.Chunk), ", blockIdx.", Axis, ", gridDim.", Axis,
                  ")) < ", Own.Count, "; ", Turn, " += ", Stride, ")");
  }
  auto [First, Stride] = position(L.Over, !L.Narrow);
  return concat("for (", L.Narrow ? "unsigned " : "long long ", Own.Iteration,
                " = ", First, "; ", Own.Iteration, " < ", Own.Count, "; ",
                Own.Iteration, " += ", Stride, ")");
}

std::string KernelWriter::inductionValue(const Loop &L,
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
  if (!Step.empty())
    Distance = L.IsFolded || !L.Folded.empty() ? concat(Iteration, " * ", Step)
                                               : concat(Step, " * ", Iteration);
  std::string Value =
      FromZero && !Variable.Subtracted
          ? Distance
          : concat(Start, Variable.Subtracted ? " - " : " + ", Distance);
  QualType T = objectType(Variable.Var).getUnqualifiedType();
  return T->isEnumeralType() ? concat("(", Source.declare(T), ")(", Value, ")")
                             : Value;
}

std::string KernelWriter::declareIndices(const Loop &L,
                                         const std::string &Iteration) {
  const LoopForm &Form = *L.Form;
  if (Form.Range)
    return concat(
        Source.declare(Form.Index.Var->getType(), name(Form.Index.Var)), " = ",
        Device.operand(Form.Range, BO_Mul),
        Form.ConstantTrips ? "[" : ".data()[", Iteration, "];\n");
  std::string Text;
  Uses Body = usesOf(U, L.Body);
  for (const Induction *Variable : variablesOf(Form)) {
    QualType T = objectType(Variable->Var).getUnqualifiedType();
    if (Body.mentions(Variable->Var))
      Text += concat(
          Source.declare(Body.of(Variable->Var).Escapes ? T : T.withConst(),
                         name(Variable->Var)),
          " = ", inductionValue(L, *Variable, Iteration), ";\n");
  }
  return Text;
}

std::string KernelWriter::storeLastValues(const Loop &Top) {
  SmallVector<std::string, 3> Tests;
  for (const Loop *L : Top.LastValueNest)
    if (L->Over.any())
      Tests.push_back(
          concat(Counts[L].Iteration, " == ", Counts[L].Count, " - 1"));
  std::string Text = concat("if (", llvm::join(Tests, " && "), ") {\n");
  for (const VarDecl *V : Top.LastValues)
    Text += concat(Lasts[V], " = ", name(V), ";\n");
  return Text + "}\n";
}

/// An inner index keeps its old value unless the loops around it run.
std::string KernelWriter::storeLastIndices(const Loop &Top) {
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

void KernelWriter::writeLoop(const Loop &L, const Stmt *At, bool InBlock) {
  std::string Before, After, Start, End, Privates;
  const Loop *Top = &L, *Head = &L;
  while (Top->Parent)
    Top = Top->Parent;
  while (Head->IsFolded)
    Head = Head->Parent;
  if (L.Over.any()) {
    Before = prepareCount(L);
    for (const Loop *Inner : L.Folded)
      Before += prepareCount(*Inner);
  }
  size_t Counting = Before.size();
  wrapReductions(L, Before, After);
  bool Hides =
      Before.size() > Counting && llvm::any_of(L.Reductions, [](const auto &R) {
        return R.How != Reduction::Method::InPlace;
      });
  for (const Private &Copy : L.Privates)
    Privates += declarePrivate(Copy);
  for (const VarDecl *V : L.WriteBacks) {
    std::string Own = Source.freshName(name(V) + "_own");
    QualType T = objectType(V).getUnqualifiedType();
    Privates += concat(
        "acc::write_back<", Source.declare(T), "> ", Own, "(", name(V), ");\n",
        Source.declare(U.Context.getLValueReferenceType(T), name(V)), " = ",
        Own, ".value;\n");
  }
  if (Top->isPartitioned() && &L == Top) {
    for (const VarDecl *V : L.LastValues) {
      Lasts[V] = uniqueName(name(V) + "_last", V->getLocation());
      Before +=
          concat(Source.declare(U.Context.getLValueReferenceType(objectType(V)),
                                Lasts[V]),
                 " = ", name(V), ";\n");
    }
    if (!L.LastIndices.empty())
      After += storeLastIndices(L);
  }

  if (!L.isPartitioned()) {
    Before += Privates;
    Hides |= !Privates.empty();
    // A variable that the team shares cannot be declared in the header.
    const auto *For = dyn_cast<ForStmt>(L.For);
    const auto *Init =
        For ? dyn_cast_or_null<DeclStmt>(For->getInit()) : nullptr;
    if (std::string Moved = Init ? redeclare(Init) : ""; !Moved.empty()) {
      Before += Moved;
      Hides = true;
      Changes.replace(Init, ";");
    }
    for (const Stmt *Part : childrenOf(L.For))
      if (Part != L.Body && Part != Init)
        visit(Part, /*InBlock=*/false);
  } else {
    std::string Own = Counts[&L].Count;
    Changes.replace(L.Form->Header, L.IsFolded ? "" : loopHeader(L));
    std::string Iteration = Counts[Head].Iteration;
    for (const Loop *Inner : llvm::reverse(Head->Folded)) {
      if (Inner == &L)
        break;
      Iteration += " / " + Counts[Inner].Count;
    }
    if (L.IsFolded)
      Iteration += " % " + Own;
    if (L.Counting == Counter::Iteration)
      Start = declareIndices(L, Iteration);
    Start += Privates;
    if (!Privates.empty())
      Start += "\n";
    if (!Start.empty())
      Start = Source.mark(L.Form->Header.getBegin()) +
              StringRef(Start).drop_back().str() +
              (isa<CompoundStmt>(L.Body) ? "" : "\n");
  }
  if (Top->isPartitioned() && !Top->LastValues.empty() &&
      &L == Top->LastValueNest.back())
    End = storeLastValues(*Top);

  if (!Before.empty() || !After.empty()) {
    bool Braces = !InBlock || Hides;
    std::string Here = Source.mark(L.For->getBeginLoc());
    Changes.before(At, concat(Braces ? "{\n" : "", Here, Before));
    Changes.after(At, concat("\n", Here, After, Braces ? "}" : ""));
  }
  bool Clashes = false;
  if (const auto *Block = dyn_cast<CompoundStmt>(L.Body);
      Block && !Start.empty())
    for (const Stmt *S : Block->body())
      if (isa<DeclStmt>(S))
        for (const VarDecl *V : usesOf(U, S).Declared)
          Clashes |= V->getDeclName() == L.Form->Index.Var->getDeclName() ||
                     llvm::any_of(L.Privates, [V](const Private &Copy) {
                       return Copy.Var->getDeclName() == V->getDeclName();
                     });
  surroundBody(L.Body, Start, End, Clashes);
}

} // namespace acc2cuda
