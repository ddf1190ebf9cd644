// What stands around and inside the header of a loop: privates, reductions and
// last values.

#include "acc2cuda/Emit/Kernel/KernelWriter.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// The inner loops that the header of \p L speaks for.
ArrayRef<Loop *> loopsUnderHeader(const Kernel &K, const Loop &L) {
  return !K.Covered.empty() && &L == K.Covered.front()
             ? ArrayRef(K.Covered).drop_front()
             : ArrayRef(L.Folded);
}

bool hasOwnHeader(const Kernel &K, const Loop &L) {
  return !L.IsFolded && !(L.Parent && llvm::is_contained(K.Covered, &L));
}

/// Whether a declaration directly in \p Body has the name of one of \p Others.
bool redeclaresAny(const Unit &U, const Stmt *Body,
                   ArrayRef<const VarDecl *> Others) {
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  return Block && llvm::any_of(Block->body(), [&](const Stmt *S) {
           return isa<DeclStmt>(S) &&
                  llvm::any_of(usesOf(U, S).Declared, [&](const VarDecl *V) {
                    return llvm::any_of(Others, [V](const VarDecl *Other) {
                      return Other->getDeclName() == V->getDeclName();
                    });
                  });
         });
}

} // namespace

std::string KernelWriter::storeLastValues(const Loop &Top) {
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

std::string KernelWriter::declareOwnCopies(const Loop &L) {
  std::string Text;
  for (const Private &Copy : L.Privates)
    Text += declarePrivate(Copy);
  for (const VarDecl *V : L.WriteBacks) {
    std::string Own = Source.freshName(name(V) + "_own");
    QualType T = objectType(V).getUnqualifiedType();
    Text += concat("acc::write_back<", Source.declare(T), "> ", Own, "(",
                   name(V), ");\n",
                   Source.declare(U.Context.getLValueReferenceType(T), name(V)),
                   " = ", Own, ".value;\n");
  }
  return Text;
}

void KernelWriter::writeParallelBody(const Loop &L, const std::string &Copies,
                                     const std::string &End) {
  AwaitingIndices.push_back(&L);
  const auto *Block = dyn_cast<CompoundStmt>(L.Body);
  // Loops under one header get one body.
  if (const Loop *Inner = L.tightChild();
      Inner && !hasOwnHeader(K, *Inner) && Copies.empty() && End.empty() &&
      !K.Steps.contains(L.Body) &&
      (!Block || (Block->size() == 1 && Block->body_front() == Inner->Node &&
                  isa<CompoundStmt>(Inner->Body)))) {
    if (Block)
      dropBraces(Block);
    return visit(Inner->Node, /*InBlock=*/false);
  }

  std::string Start;
  SmallVector<const VarDecl *, 4> Declared;
  for (const Loop *Each : std::exchange(AwaitingIndices, {})) {
    if (std::string Indices = declareIndices(*Each); !Indices.empty())
      Start += Source.mark(Each->Form->Header.getBegin()) + Indices;
    Declared.push_back(Each->Form->Index.Var);
    for (const Induction &Other : Each->Form->Companions)
      Declared.push_back(Other.Var);
  }
  for (const Private &Copy : L.Privates)
    Declared.push_back(Copy.Var);
  if (!Copies.empty())
    Start += concat(Source.mark(L.Form->Header.getBegin()), Copies, "\n");
  const bool Clashes = redeclaresAny(U, L.Body, Declared);

  // With no test to pass, the body is the kernel's own.
  if (!K.Covered.empty() && &L == K.Covered.back() &&
      llvm::all_of(K.Covered,
                   [](const Loop *Each) {
                     return Each->Each == Share::One &&
                            Each->WriteBacks.empty();
                   }) &&
      !Clashes && !hidesOuterName() && !K.Steps.contains(L.Body)) {
    if (Block)
      dropBraces(Block);
    Changes.before(L.Body, Start);
    return visit(L.Body, /*InBlock=*/true);
  }
  if (Block && !Start.empty())
    Start.pop_back();
  surroundBody(L.Body, Start, End, Clashes && !Start.empty());
}

void KernelWriter::writeLoop(const Loop &L, const Stmt *At, bool InBlock) {
  std::string Before, After, End;
  const Loop &Top = L.outermost();
  if (L.isPartitioned() && hasOwnHeader(K, L)) {
    Before = prepareCount(L);
    for (const Loop *Inner : loopsUnderHeader(K, L))
      Before += prepareCount(*Inner);
  }
  size_t Counting = Before.size();
  wrapReductions(L, Before, After);
  bool Hides =
      Before.size() > Counting && llvm::any_of(L.Reductions, [](const auto &R) {
        return R.How != Reduction::Method::InPlace;
      });
  const std::string Copies = declareOwnCopies(L);
  if (Top.isPartitioned() && &L == &Top) {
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

  if (L.isPartitioned()) {
    Changes.replace(L.Form->Header, hasOwnHeader(K, L) ? loopHeader(L) : "");
  } else {
    Before += Copies;
    Hides |= !Copies.empty();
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
  }
  if (Top.isPartitioned() && !Top.LastValues.empty() &&
      &L == Top.LastValueNest.back())
    End = storeLastValues(Top);

  if (!Before.empty() || !After.empty()) {
    bool Braces = !InBlock || Hides;
    std::string Here = Source.mark(L.For->getBeginLoc());
    Changes.before(At, concat(Braces ? "{\n" : "", Here, Before));
    Changes.after(At, concat("\n", Here, After, Braces ? "}" : ""));
  }
  if (L.isPartitioned())
    writeParallelBody(L, Copies, End);
  else
    surroundBody(L.Body, "", End, /*Clashes=*/false);
}

} // namespace acc2cuda
