// Such a tree may hold a statement of the user's twice, with different operands
// for its sites. So its text is put together from pieces, each with edits of
// its own, and not edited in place.

#include "StripPrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {

using Kind = Node::Kind;
using Layout = Strip::Layout;

static char axisOf(unsigned Threads) {
  return "xyz"[llvm::countr_zero(Threads)];
}

std::string StripPrinter::named(const Strip &Cut, StringRef Suffix) const {
  return Source.freshName(concat(name(Cut.L->Form->Index.Var), Suffix));
}

std::string StripPrinter::trips(const Strip &Cut) const {
  const LoopForm &Form = *Cut.L->Form;
  const bool IsLimit =
      Form.Compare == BO_LT && !Form.Offset && Form.Index.ConstantStep == 1 &&
      constantOf(U, Form.Index.Start) == 0 &&
      (Form.CompareType->isSignedIntegerType() || Form.ConstantTrips ||
       Form.Limit->IgnoreImpCasts()->getType()->isUnsignedIntegerType());
  return IsLimit ? Device.operand(Form.Limit, BO_Add) : Device.trips(Form);
}

std::string StripPrinter::strips(const Node &N) {
  Source.include("acc2cuda/device/strips.cuh");
  const Strip &Cut = *N.Cut;
  const Induction &Index = Cut.L->Form->Index;
  const std::string Name = named(Cut, "_strip");
  const std::string Start = concat(
      "acc::strip<", Source.declare(objectType(Index.Var).getUnqualifiedType()),
      ", ", Cut.Size,
      Index.ConstantStep == 1 ? "" : concat(", ", *Index.ConstantStep), "> ",
      Name, "(", Device.start(Index), ", ", trips(Cut));
  const std::string Here = Source.mark(Cut.L->For->getBeginLoc());
  if (Cut.TakesTurns) {
    const std::string Turns = named(Cut, "_turns"), Turn = named(Cut, "_turn");
    Passed.addParameter(Turns, "unsigned *" + Turns,
                        concat("acc2cuda_arg_zeros(", HostRegion, ", 4);"));
    return concat(Here, "const unsigned ", Turn, " = acc::take_turn(", Turns,
                  ");\nconst ", Start, ", ", Turn, ");\n", print(N.Children));
  }
  const char Axis = "xyz"[Cut.Over.Grid.value_or(0)];
  return concat(Here, "for (", Start,
                Cut.Over.Grid ? concat(", blockIdx.", Axis) : "", "); ", Name,
                "; ", Name,
                " += ", Cut.Over.Grid ? concat("gridDim.", Axis) : "1", ") {\n",
                print(N.Children), Here, "}\n",
                Cut.Forgotten ? concat(named(*Cut.Forgotten, "_strip"),
                                       ".forget_addresses();\n")
                              : "");
}

std::string StripPrinter::own(const Node &N) {
  const Strip &Cut = *N.Cut;
  const std::string Own = named(Cut, "_own"), At = named(Cut, "_at");
  const std::string Thread =
      Cut.Over.Threads ? concat("threadIdx.", axisOf(Cut.Over.Threads)) : "";
  const int Threads = Cut.Size / Cut.Own;
  auto Counted = [](const std::string &Counter, const auto &First,
                    const auto &End, const auto &Step) {
    return concat("for (int ", Counter, " = ", First, "; ", Counter, " < ", End,
                  "; ", Counter, Step, ") {\n");
  };
  std::string Head = "#pragma unroll\n" + Counted(Own, 0, Cut.Own, "++");
  std::string Position = At;
  if (Cut.How == Layout::InOrder) {
    // The loop's own test is paid once for several steps.
    Head = effectsOf(U, Cut.L->Body).Repeats && Cut.Fused.empty() &&
                   Open.size() == 1
               ? ""
               : concat("#pragma unroll ", Open.empty() ? 8 : 4, "\n");
    Head += Counted(At, 0,
                    Cut.isRagged() ? named(Cut, "_strip") + ".size()"
                                   : concat(Cut.Size),
                    "++");
  } else if (Cut.How == Layout::Packed || Cut.How == Layout::StripedPacks) {
    Position = concat(named(Cut, "_packs"), ".position(", Own, ")");
  } else if (Cut.How == Layout::Rest &&
             K.Reshaped->Strips.front().How == Layout::StripedPacks) {
    Head = "#pragma unroll 1\n" + Counted(At, Thread,
                                          named(Cut, "_strip") + ".size()",
                                          concat(" += ", Threads));
  } else if (Cut.How == Layout::Rest) {
    const std::string Rest = named(Cut, "_rest");
    Head = "#pragma unroll 1\n" + Counted(Rest, Thread,
                                          named(Cut, "_packs") + ".rest()",
                                          concat(" += ", Threads));
    Position = concat(named(Cut, "_packs"), ".position_of_rest(", Rest, ")");
  } else if (Cut.Own == 1) {
    Head = "";
    Position = Thread;
  } else {
    Head +=
        concat("const int ", At, " = ", Thread,
               Cut.How == Layout::Adjacent ? concat(" * ", Cut.Own, " + ", Own)
                                           : concat(" + ", Own, " * ", Threads),
               ";\n");
  }
  Open.emplace_back(&Cut, Position);
  const std::string Body = print(N.Children);
  Open.pop_back();
  const std::string Here = Source.mark(Cut.L->For->getBeginLoc());
  return Head.empty() ? Body : concat(Here, Head, Body, Here, "}\n");
}

std::string StripPrinter::within(const Node &N) {
  SmallVector<std::string, 2> Tests;
  for (const auto &[Cut, Position] : Open)
    if (Cut->How != Layout::InOrder && Cut->isRagged())
      Tests.push_back(concat(named(*Cut, "_strip"), ".has(", Position, ")"));
  return Tests.empty() ? print(N.Children)
                       : concat("if (", llvm::join(Tests, " && "), ") {\n",
                                print(N.Children), "}\n");
}

std::string StripPrinter::index(const Strip &Cut) {
  const auto Inside = llvm::find_if(
      Open, [&](const auto &Each) { return Each.first->L == Cut.L; });
  const VarDecl *V = Cut.L->Form->Index.Var;
  return concat(Source.mark(Cut.L->For->getBeginLoc()),
                Source.declare(objectType(V).withConst(), name(V)), " = ",
                named(Cut, "_strip"),
                Cut.How == Layout::Nearest ? ".nearest(threadIdx.x)"
                : Inside == Open.end()     ? "[0]"
                                           : concat("[", Inside->second, "]"),
                ";\n");
}

std::string StripPrinter::statements(const Node &List) {
  Edits Own = Changes;
  const Printer Out(U, Source, K, Own, Names);
  std::vector<const Stmt *> Code;
  llvm::SmallPtrSet<const Stmt *, 16> Parts, Listed;
  for (const Node &Each : List.Children) {
    Code.push_back(Each.Code);
    Listed.insert(Each.Code);
    walk(Each.Code, [&](const Stmt *S) {
      if (isa<CompoundStmt>(S))
        Listed.insert_range(childrenOf(S));
      return Parts.insert(S).second;
    });
  }
  for (const Operand *Held : InForce)
    for (const Expr *Site : Held->Sites)
      if (Parts.contains(Site))
        Own.replace(Site->getSourceRange(), partOf(*Held));
  for (const Node &Each : List.Children) {
    walk(Each.Code, [&](const Stmt *S) { return !printIfAtomic(Out, S); });
    for (const Node &Omitted : Each.Children)
      Own.replace(
          Omitted.Code,
          !Omitted.Children.empty()
              ? StringRef(Out.text(Omitted.Children[0].Code)).rtrim(';').str() +
                    ";"
          : Listed.contains(Omitted.Code) ? ""
                                          : "{}");
  }
  return Source.text(Code, Own) + "\n";
}

std::string StripPrinter::print(ArrayRef<Node> List) {
  llvm::SaveAndRestore Scope(InForce);
  std::string Text;
  for (const Node &N : List)
    Text += print(N);
  return Text;
}

std::string StripPrinter::print(const Node &N) {
  const VarDecl *V = N.Object.Var;
  switch (N.Is) {
  case Kind::Sequence:
    return N.By == Team::Thread ? statements(N) : print(N.Children);
  case Kind::Strips:
    return strips(N);
  case Kind::Own:
    return own(N);
  case Kind::Within:
    return within(N);
  case Kind::Index:
    return index(*N.Cut);
  case Kind::Define:
    return Source.declare(objectType(V), name(V), V) + ";\n";
  case Kind::Recompute:
    return concat(Source.declare(V->getType(), name(V), V), " = ", text(N.Code),
                  ";\n");
  case Kind::Hold:
    return hold(*N.Held);
  case Kind::Stage: {
    std::string Text;
    for (const Node &Load : N.Children)
      Text += load(Load);
    return Text;
  }
  case Kind::Load:
    return load(N);
  case Kind::Store:
    return store(*N.Held);
  case Kind::Bind:
    Source.noteRedeclared(N.Held->Var);
    return concat(Source.declare(U.Context.getLValueReferenceType(N.Held->Type),
                                 name(N.Held->Var)),
                  " = ", partOf(*N.Held), ";\n");
  case Kind::Wide:
    return wide(N);
  case Kind::Scan:
    return scan(N);
  case Kind::Barrier:
    return barrier(N.By);
  default:
    llvm_unreachable("no pass puts another node among strips");
  }
}

} // namespace acc2cuda
