#include "DependenceText.h"

#include "acc2cuda/Analysis/Syntax.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace acc2cuda {

unsigned lineOf(const Unit &U, const Stmt *S) {
  return U.Context.getSourceManager()
      .getPresumedLoc(S->getBeginLoc())
      .getLine();
}

std::string quote(const Unit &U, const Expr *E) {
  return "'" + printed(U, E) + "'";
}

void explain(const Unit &U, AccessList &List, const MemoryAccess &Write,
             const MemoryAccess &Other, const Overlap &Shared,
             Dependence &Result) {
  if (const VarDecl *V =
          Write.Privatised ? Write.Privatised : Other.Privatised) {
    const Expr *Second = (Write.Privatised ? Other : Write).Source;
    Result.Reason =
        llvm::formatv("'{0}' changes, and {1} at line {2} may be "
                      "another name for it",
                      V->getName(), quote(U, Second), lineOf(U, Second));
    Result.Advice = "use one name for it in the loop";
    return;
  }
  Result.Reason =
      &Write == &Other
          ? llvm::formatv("{0} at line {1} may be written by more than one "
                          "iteration",
                          quote(U, Write.Source), lineOf(U, Write.Source))
                .str()
          : llvm::formatv("{0}, written at line {1}, may be {2}, {3} at line "
                          "{4} in another iteration",
                          quote(U, Write.Source), lineOf(U, Write.Source),
                          quote(U, Other.Source),
                          Other.Writes ? "written" : "read",
                          lineOf(U, Other.Source))
                .str();

  std::set<SymbolInfo::Kind> Kinds;
  bool UsesCounter = false;
  for (const auto &[Left, Right] : Shared.Subscripts)
    for (Symbol S : (Left - Right.twin()).symbols())
      if (S >= Varying) {
        Kinds.insert(List.Symbols[S].What);
        UsesCounter |= S == List.Counter;
      }
  const VarDecl *V = Write.Where.Start.Variable;
  constexpr StringRef Promise =
      "if no two iterations meet, add '#pragma acc loop independent'";
  if (Shared.DifferentBases)
    Result.Advice = "declare the pointers 'restrict' if they never overlap";
  else if (Kinds.contains(SymbolInfo::Kind::Wraps))
    Result.Advice = "the subscript may wrap around; compute it in 'int' or "
                    "'size_t'";
  else if (Kinds.contains(SymbolInfo::Kind::Opaque))
    Result.Advice = Promise.str() + "; if they add to one element, add "
                                    "'#pragma acc atomic' too";
  else if (!UsesCounter && V && Write.Where.baseLength() == 0)
    Result.Advice = llvm::formatv("add 'private({0})' if it is a temporary, or "
                                  "a 'reduction' clause if it is a sum",
                                  V->getName());
  else
    Result.Advice = "write the results to a second array; or, " + Promise.str();
}

} // namespace acc2cuda
