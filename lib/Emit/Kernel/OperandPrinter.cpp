// The room for an operand, and the calls that fill and empty it. Each is named
// after the user's array: `a_tile`, `in_window`, `sum_own`, `out_pack`.

#include "StripPrinter.h"

#include "acc2cuda/Emit/Kernel/ReshapedLaunch.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace acc2cuda {

using Place = Operand::Place;

/// `bodies_x` for `bodies[j].x`.
static std::string stemOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const std::string Whole = stemOf(Member->getBase());
    return !isa<FieldDecl>(Member->getMemberDecl()) ||
                   !Member->getMemberDecl()->getIdentifier()
               ? Whole
               : concat(Whole, Whole.empty() ? "" : "_",
                        Member->getMemberDecl()->getName());
  }
  if (isa<DeclRefExpr>(E))
    return variableOf(E) ? variableOf(E)->getNameAsString() : "";
  for (const Stmt *Child : childrenOf(E))
    if (std::string Stem = isa<Expr>(Child) ? stemOf(cast<Expr>(Child)) : "";
        !Stem.empty())
      return Stem;
  return "";
}

std::string StripPrinter::nameOf(const Operand &Held, StringRef Suffix) {
  if (Held.SameAs)
    return nameOf(*Held.SameAs, Suffix);
  static constexpr StringRef Suffixes[] = {"_tile", "_window", "_own", "_pack"};
  if (Suffix.empty())
    Suffix = Held.Op ? "_before" : Suffixes[static_cast<int>(Held.Where)];
  std::string &Name = Given[{&Held, Suffix}];
  if (!Name.empty())
    return Name;
  std::string Stem = Held.Var ? name(Held.Var) : stemOf(Held.Value);
  // The two tiles of one array differ in their loops.
  if (Held.Where == Place::Tile &&
      llvm::any_of(K.Reshaped->Operands, [&](const Operand &Other) {
        return Other.Where == Place::Tile && stemOf(Other.Value) == Stem &&
               Other.Along != Held.Along;
      }))
    for (const Strip *Cut : Held.Along)
      if (Cut->Over.any())
        Stem += "_" + name(Cut->L->Form->Index.Var);
  return Name = uniqueName(concat(Stem.empty() ? "value" : Stem, Suffix),
                           Held.Var ? Held.Var->getLocation()
                                    : Held.Value->getBeginLoc());
}

std::string StripPrinter::partOf(const Operand &Held) {
  if (Held.SameAs)
    return partOf(*Held.SameAs);
  std::string Text = nameOf(Held);
  if (Held.Where == Place::Window)
    return Text;
  SmallVector<std::string, 2> Positions;
  for (const Strip *Cut : Held.Along)
    if (Held.Where == Place::Tile || Cut->Own > 1)
      Positions.push_back(Held.Where != Place::Tile
                              ? named(*Cut, "_own")
                              : llvm::find_if(Open, [Cut](const auto &Each) {
                                  return Each.first == Cut;
                                })->second);
  if (Held.Where == Place::Tile && Positions.size() == 2)
    return concat(Text, "(", llvm::join(Positions, ", "), ")");
  for (const std::string &Position : Positions)
    Text += concat("[", Position, "]");
  return Text;
}

std::string StripPrinter::hold(const Operand &Held) {
  InForce.push_back(&Held);
  if (Held.SameAs)
    return "";
  std::string Shape = Source.declare(Held.Type);
  if (Held.Where == Place::Pack)
    return concat("acc::pack<", Shape, ", ", Held.Along[0]->Own, "> ",
                  nameOf(Held), ";\n");
  if (Held.Where == Place::Registers) {
    std::string Declarator = nameOf(Held);
    for (const Strip *Cut : Held.Along)
      if (Cut->Own > 1)
        Declarator += concat("[", Cut->Own, "]");
    const std::string Text =
        concat(Source.declare(Held.Type.getUnqualifiedType()), " ", Declarator,
               " = {};\n");
    return !Held.Op || Held.Op == ReductionOp::Add
               ? Text
               : concat(Text, "acc::fill_identity<", operatorName(*Held.Op),
                        ">(", nameOf(Held), ", ", Held.Along[0]->Own, ");\n");
  }
  Source.include("acc2cuda/device/tiles.cuh");
  if (Held.Where == Place::Window) {
    for (auto [Cut, Reach] : llvm::reverse(llvm::zip(Held.Along, Held.Reach)))
      Shape += concat(", ", Cut->Size + Reach.second - Reach.first);
    return concat("__shared__ acc::cache<", Shape, "> ", nameOf(Held, "_cache"),
                  ";\n");
  }
  for (const Strip *Cut : Held.Along)
    Shape += concat(", ", Cut->Size);
  return concat("__shared__ acc::", Held.Along.size() == 2 ? "tile<" : "line<",
                Shape, Held.Padding ? concat(", ", Held.Padding) : "", "> ",
                nameOf(Held), ";\n");
}

std::string StripPrinter::loadTile(const Node &N) {
  const Operand &Held = *N.Held;
  std::string Arguments;
  SmallVector<std::string, 2> Indices;
  for (const Strip *Cut : Held.Along) {
    const VarDecl *V = Cut->L->Form->Index.Var;
    Arguments += named(*Cut, "_strip") + ", ";
    Indices.push_back(
        Source.declare(objectType(V).getUnqualifiedType(), name(V)));
  }
  const std::string Method =
      Held.Along.size() == 1
          ? Held.IsOnePiece ? "copy" : "load"
          : concat(Held.LoadsDown ? "load_down<" : "load_across<",
                   K.Block[0].Constant * K.Block[1].Constant, ">");
  return concat(nameOf(Held), ".", Method, "(", Arguments, "[&](",
                llvm::join(Indices, ", "), ") { ", print(N.Children), "return ",
                Held.IsOnePiece ? "&" : "", text(Held.Value), "; });\n");
}

std::string StripPrinter::unlessEmpty(const Operand &Held) const {
  SmallVector<std::string, 2> Tests;
  for (const Strip *Cut : Held.Unless)
    Tests.push_back(trips(*Cut) + " > 0");
  return Tests.empty() ? "" : concat("if (", llvm::join(Tests, " && "), ")\n");
}

std::string StripPrinter::load(const Node &N) {
  const Operand &Held = *N.Held;
  if (Held.Var)
    return concat(partOf(Held), " = ", name(Held.Var), ";\n");
  const std::string Here = Source.mark(Held.Value->getBeginLoc());
  switch (Held.Where) {
  case Place::Tile:
    return Here + loadTile(N);
  case Place::Window: {
    std::string Reaches;
    for (auto [Cut, Reach] : llvm::zip(Held.Along, Held.Reach))
      Reaches += concat(", acc::reach<", Reach.first, ", ", Reach.second, ">(",
                        named(*Cut, "_strip"), ")");
    return concat(Here, "const auto ", nameOf(Held), " = ",
                  nameOf(Held, "_cache"), ".load(", text(Held.Value), Reaches,
                  ");\n");
  }
  case Place::Pack:
    InForce.push_back(&Held);
    return concat(Here, "auto ", nameOf(Held), " = ",
                  named(*Held.Along[0], "_packs"), ".load(&", text(Held.Value),
                  ");\n");
  case Place::Registers: {
    const std::string Text =
        concat(partOf(Held), " = ", text(Held.Value), ";\n");
    return concat(Here, unlessEmpty(Held),
                  N.Children.empty()
                      ? Text
                      : concat("{\n", print(N.Children), Text, "}\n"));
  }
  }
  llvm_unreachable("every place has a load");
}

std::string StripPrinter::store(const Operand &Held) {
  const std::string Here = Source.mark(Held.Value->getBeginLoc());
  if (Held.Where == Place::Pack)
    return concat(Here, named(*Held.Along[0], "_packs"), ".store(&",
                  text(Held.Value), ", ", nameOf(Held), ");\n");
  return concat(Here, unlessEmpty(Held), text(Held.Value), " = ", partOf(Held),
                ";\n");
}

std::string StripPrinter::wide(const Node &N) {
  Source.include("acc2cuda/device/packs.cuh");
  std::string Addresses;
  for (const Operand &Held : K.Reshaped->Operands)
    Addresses += ", &" + text(Held.Value);
  const Strip &Cut = *N.Cut;
  const std::string Packs = named(Cut, "_packs");
  if (Cut.How == Strip::Layout::StripedPacks)
    return concat("const acc::striped_packs<", Cut.InPack, ", ",
                  Cut.Own / Cut.InPack, ", ", Cut.Size / Cut.Own, "> ", Packs,
                  "(", named(Cut, "_strip"), Addresses, ");\nif (", Packs,
                  ".fit()) {\n", print(N.Children), "continue;\n}\n");
  return concat("const acc::packs<", Cut.Own, "> ", Packs, "(",
                named(Cut, "_strip"), Addresses, ");\nif (", Packs,
                ".has_own()) {\n", print(N.Children), "}\n");
}

std::string StripPrinter::scan(const Node &N) {
  Source.include("acc2cuda/device/scans.cuh");
  const Operand &Held = *N.Held;
  const Strip &Cut = *Held.Along[0];
  const std::string Progress = nameOf(Held, "_progress");
  Passed.addParameter(
      Progress,
      concat("acc::progress<", Source.declare(Held.Type), "> *", Progress),
      concat("acc2cuda_arg_zeros(", HostRegion, ", ", hostStrips(U, Cut), " * ",
             2 * std::max<int64_t>(*bytesOf(U, Held.Type), 4), ");"));
  return concat(Source.mark(Cut.L->For->getBeginLoc()), "acc::scan<",
                operatorName(*Held.Op), ", ", Cut.Size / Cut.Own, ">(",
                Progress, ", ", named(Cut, "_turn"), ", ", nameOf(Held), ", ",
                Held.Var ? concat(named(Cut, "_strip"), ", ", name(Held.Var))
                         : concat("[&] { ", print(N.Children), "return ",
                                  text(Held.Value), "; }"),
                ");\n");
}

} // namespace acc2cuda
