// A kernel as a whole, and the walk over its code.

#include "acc2cuda/Emit/Kernel/KernelWriter.h"

#include "acc2cuda/Emit/Text/HostSource.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace acc2cuda {

KernelWriter::KernelWriter(const Unit &U, DeviceSource &Source, const Kernel &K)
    : U(U), Source(Source), K(K),
      Device{U, false, [&Source](const Expr *E) { return Source.text(E); },
             [&Source](QualType T) { return Source.declare(T); }} {}

std::string KernelWriter::uniqueName(StringRef Wanted, SourceLocation Where) {
  std::string Name = Source.freshName(Wanted);
  if (Names.insert(Name).second)
    return Name;
  unsigned Line = U.Context.getSourceManager().getPresumedLineNumber(Where);
  Name = concat(Wanted, "_line", Line);
  while (!Names.insert(Source.freshName(Name)).second)
    Name += "x";
  return Source.freshName(Name);
}

void KernelWriter::surroundBody(const Stmt *Body, const std::string &Start,
                                const std::string &End, bool Clashes) {
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  bool Inside = Block && !Clashes;
  if (Inside && !Start.empty())
    Changes.after(Block->getLBracLoc(), "\n" + Start);
  if (Inside && !End.empty())
    Changes.before(Block->getRBracLoc(), "\n" + End);
  bool Braces = !Inside && (!Start.empty() || !End.empty());
  if (Braces) {
    Changes.before(Body, "{\n" + Start);
    Changes.after(Body, "\n" + End + "}");
  }
  visit(Body, Braces);
}

void KernelWriter::dropBraces(const CompoundStmt *Block) {
  Changes.replace(SourceRange(Block->getLBracLoc()), "");
  Changes.replace(SourceRange(Block->getRBracLoc()), "");
}

bool KernelWriter::hidesOuterName() const {
  return llvm::any_of(K.Used.Declared, [&](const VarDecl *V) {
    return llvm::any_of(K.Used.Variables, [&](const auto &Use) {
      return !K.Used.declares(Use.first) &&
             Use.first->getDeclName() == V->getDeclName();
    });
  });
}

void KernelWriter::visitChildren(const Stmt *S) {
  // A case could jump past what we declare in its block.
  bool Labelled =
      llvm::any_of(childrenOf(S), llvm::IsaPred<SwitchCase, LabelStmt>);
  for (const Stmt *Child : childrenOf(S))
    visit(Child, isa<CompoundStmt>(S) && !Labelled);
}

void KernelWriter::visit(const Stmt *S, bool InBlock) {
  if (auto Step = K.Steps.find(S); Step != K.Steps.end())
    InBlock = writeStep(Step->second, S, InBlock);
  if (auto Atomic = K.Atomics.find(S); Atomic != K.Atomics.end())
    return writeAtomic(S, Atomic->second);
  if (const Loop *L = K.loopAt(S))
    return writeLoop(*L, S, InBlock);
  visitChildren(S);
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    if (std::string Text = redeclare(Declaration); !Text.empty())
      Changes.replace(S, Text);
}

std::string KernelWriter::heading() const {
  PresumedLoc Where =
      U.Context.getSourceManager().getPresumedLoc(K.Heading->Location);
  std::string Text =
      comment(concat(llvm::sys::path::filename(Where.getFilename()), ":",
                     Where.getLine(), ": ", K.Heading->Text));
  Text += comment(concat("Runs as ", describeMapping(K), "."));
  SmallVector<std::string, 3> Offsets;
  for (const Loop *L : K.Covered)
    if (L->TakesOffset)
      Offsets.push_back(Counts.at(L).Offset);
  if (!Offsets.empty())
    Text += comment(concat(llvm::join(Offsets, " and "),
                           Offsets.size() > 1 ? " are" : " is",
                           " 0 unless the loop needs more than one grid."));
  SmallVector<std::string, 4> Pairs;
  for (const AliasPair &Pair : K.Assumptions)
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

WrittenKernel KernelWriter::writeKernel() {
  Source.beginKernel(K.Function);
  checkBounds();
  if (K.UsesThis) {
    const auto *Method =
        cast<CXXMethodDecl>(K.Function->getNonClosureAncestor());
    addParameter("self", Source.declare(Method->getThisType(), "self"),
                 concat("acc2cuda_arg_address(", HostRegion,
                        ", \"this\", this, ACC2CUDA_DEREFERENCED);"));
  }
  for (const Parameter &Passed : K.Parameters)
    addVariable(Passed);
  if (K.Synchronizes)
    Source.dropRestrict();
  for (const Private &Copy : K.Privates)
    Prologue += declarePrivate(Copy);
  std::string Epilogue;
  for (const Reduction &R : K.Reductions) {
    Prologue += openGridReduction(R);
    Epilogue += combine(R);
  }

  std::vector<const Stmt *> Code = K.Code;
  const Loop *Top = K.onlyLoop();
  const auto *Block =
      Code.size() == 1 ? dyn_cast<CompoundStmt>(Code[0]) : nullptr;
  if (Top && Top->Annotation == K.Heading && !K.Steps.contains(Top->Node)) {
    // Its directive stands above the kernel.
    Code = {Top->For};
    writeLoop(*Top, Top->For, /*InBlock=*/true);
  } else {
    for (const Stmt *S : Code)
      visit(S, /*InBlock=*/true);
    if (Block && !K.Steps.contains(Block) && !hidesOuterName())
      dropBraces(Block);
  }
  std::string Body = Source.text(Code, Changes);

  int64_t Threads = K.FittedThreads ? K.FittedThreads : 1;
  bool Known = true;
  for (const Size &Axis : K.Block) {
    Threads *= Axis.Constant;
    Known &= !Axis.Value;
  }
  std::string Here = Source.mark(K.Location);
  Source.endKernel(concat(Here, heading(),
                          "extern \"C\" __global__ void __launch_bounds__(",
                          Known ? Threads : 1024, ")\n", K.Name, "(",
                          llvm::join(Parameters, ", "), ")"),
                   concat(Here, Prologue, Prologue.empty() ? "" : "\n", Body,
                          "\n", Epilogue.empty() ? "" : "\n" + Here, Epilogue));
  return std::move(Result);
}

Edits KernelWriter::editRoutine() {
  if (K.Synchronizes)
    Source.dropRestrict();
  checkBounds();
  std::string Start;
  for (const Private &Copy : K.Privates) {
    Initials[Copy.Var] =
        uniqueName(name(Copy.Var) + "_initial", Copy.Var->getLocation());
    Start +=
        concat("const auto ", Initials[Copy.Var], " = ", name(Copy.Var), ";\n");
  }
  if (!Start.empty())
    Start += "{\n";
  for (const Private &Copy : K.Privates)
    Start += declarePrivate(Copy);
  if (isa<CompoundStmt>(K.Code.front()))
    surroundBody(K.Code.front(), Start, Start.empty() ? "" : "}\n",
                 /*Clashes=*/false);
  return std::move(Changes);
}

} // namespace acc2cuda
