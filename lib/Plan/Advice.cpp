#include "acc2cuda/Plan/Advice.h"

#include "acc2cuda/Analysis/Liveness.h"
#include "acc2cuda/Analysis/Strides.h"
#include "acc2cuda/Plan/Reshaping.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// A warp's accesses are served in sectors of this size.
constexpr int64_t SectorBytes = 32;

std::string spelling(const Unit &U, const Expr *E) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  E->printPretty(Out, nullptr, U.Context.getPrintingPolicy());
  return Text;
}

/// Whether neighbouring threads reach elements that are far apart.
bool isStrided(const Stride &Access) {
  return (Access.What == Stride::Kind::Adjacent &&
          Access.Bytes >= SectorBytes) ||
         (Access.What == Stride::Kind::Far &&
          Access.Bytes.value_or(SectorBytes) >= SectorBytes);
}

void findUncoalesced(const Unit &U, const Kernel &K, std::vector<Remark> &Out) {
  for (const Loop &Spread : K.Loops) {
    const Loop &L = Spread.Folded.empty() ? Spread : *Spread.Folded.back();
    if (!(Spread.Over.Threads & ThreadsX) || Spread.IsFolded || !L.Form)
      continue;
    const VarDecl *Index = L.Form->Index.Var;
    std::set<std::string> Named;
    SmallVector<const Stride *> Strided;
    for (const Stride &Access : stridesOf(U, *L.Form))
      if (isStrided(Access))
        Strided.push_back(&Access);
    llvm::sort(Strided, [&](const Stride *A, const Stride *B) {
      return U.Context.getSourceManager().isBeforeInTranslationUnit(
          A->Site->getBeginLoc(), B->Site->getBeginLoc());
    });
    for (const Stride *Access : Strided) {
      // The members of one element are one piece of advice.
      const Expr *Element = Access->Site->IgnoreParenImpCasts();
      while (isa<MemberExpr>(Element) && !cast<MemberExpr>(Element)->isArrow())
        Element = cast<MemberExpr>(Element)->getBase()->IgnoreParenImpCasts();
      const std::string Text = spelling(U, Element);
      const char *Remedy =
          Access->What == Stride::Kind::Adjacent &&
                  Element->getType()->isRecordType()
              ? "keep each member in an array of its own"
              : "put vector on the loop over the last subscript, or transpose "
                "the data";
      if (Named.insert(Text).second)
        Out.push_back(
            {Element->getBeginLoc(), K.Function,
             llvm::formatv("{0} is not coalesced: neighbouring threads differ "
                           "in {1}, and their elements lie far apart; {2}",
                           Text, Index->getName(), Remedy)});
    }
  }
}

const Stmt *hostLoopAround(const Unit &U, const Liveness &Function,
                           const Stmt *S) {
  while ((S = Function.parentOf(S))) {
    // `do ... while (0)` is a macro's brackets.
    if (const auto *Do = dyn_cast<DoStmt>(S);
        isForLoop(S) || isa<WhileStmt>(S) ||
        (Do && constantOf(U, Do->getCond()) != 0))
      return S;
  }
  return nullptr;
}

/// Whether \p V is mapped by a directive that \p Repeated stands inside of.
bool isKeptOnDevice(const Unit &U, const VarDecl *V, const Directive &Inner,
                    const Stmt *Repeated) {
  auto Names = [&](const Directive &D) {
    return llvm::any_of(D.Data, [&](const DataItem &Item) {
      return Item.Ref.Root && declaresSameEntity(Item.Ref.Root, V);
    });
  };
  for (const Directive *Outer = Inner.Parent; Outer; Outer = Outer->Parent)
    if (Names(*Outer))
      return true;
  return effectsOf(U, Repeated).declares(V) || U.Directives.declareOf(V) ||
         llvm::any_of(U.Directives.All, [&](const Directive &D) {
           return (D.Kind == OpenACCDirectiveKind::EnterData ||
                   D.Kind == OpenACCDirectiveKind::Declare) &&
                  Names(D);
         });
}

void findRepeatedTransfers(const Unit &U, const Liveness &Function,
                           const Directive &D, ArrayRef<ImplicitData> Implicit,
                           std::vector<Remark> &Out) {
  const Stmt *Repeated = hostLoopAround(U, Function, D.Node);
  if (!Repeated)
    return;
  llvm::SetVector<StringRef> Moved;
  auto Consider = [&](const VarDecl *V, DataClause Clause) {
    if (V && !objectType(V)->isArithmeticType() &&
        llvm::is_contained(
            {DataClause::Copy, DataClause::CopyIn, DataClause::CopyOut},
            Clause) &&
        !isKeptOnDevice(U, V, D, Repeated))
      Moved.insert(V->getName());
  };
  for (const DataItem &Item : D.Data)
    Consider(Item.Ref.Root, Item.Clause);
  for (const ImplicitData &Item : Implicit)
    Consider(Item.Var, Item.Clause);
  if (!Moved.empty())
    Out.push_back(
        {D.Location, D.Function,
         llvm::formatv("Each iteration of the host loop on line {0} transfers "
                       "{1}, unless already present; put a data region around "
                       "that loop",
                       U.Context.getSourceManager().getPresumedLineNumber(
                           Repeated->getBeginLoc()),
                       llvm::join(Moved, ", "))});
}

} // namespace

std::vector<Remark> adviseOn(const Unit &U, const Plan &Decided) {
  std::vector<Remark> Advice;
  std::map<const FunctionDecl *, Liveness> Functions;
  auto Around = [&](const Directive &D) -> const Liveness & {
    return Functions.try_emplace(D.Function, U, D.Function).first->second;
  };
  for (const Directive &D : U.Directives.All)
    if (D.Kind == OpenACCDirectiveKind::Data)
      findRepeatedTransfers(U, Around(D), D, {}, Advice);
  for (const Region &R : Decided.Regions) {
    findRepeatedTransfers(U, Around(*R.Construct), *R.Construct, R.Implicit,
                          Advice);
    forEachStep(R.Root, [&](const HostStep &Step) {
      if (Step.Main && !hasStrips(*Step.Main))
        findUncoalesced(U, *Step.Main, Advice);
    });
  }
  return Advice;
}

} // namespace acc2cuda
