#include "acc2cuda/Plan/Advice.h"

#include "acc2cuda/Analysis/Liveness.h"
#include "llvm/Support/CheckedArithmetic.h"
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

/// How far \p E moves when \p Index grows by one; nothing if that is not a
/// constant. A subscript that is not affine counts as not moving.
std::optional<int64_t> slope(const Unit &U, const Expr *E,
                             const VarDecl *Index) {
  if (variableOf(E) == Index)
    return 1;
  const auto *Operation = dyn_cast<BinaryOperator>(E->IgnoreParenCasts());
  if (!Operation ||
      (!Operation->isAdditiveOp() && Operation->getOpcode() != BO_Mul))
    return 0;
  const std::optional<int64_t> Left = slope(U, Operation->getLHS(), Index);
  const std::optional<int64_t> Right = slope(U, Operation->getRHS(), Index);
  if (!Left || !Right)
    return std::nullopt;
  if (Operation->isAdditiveOp())
    return Operation->getOpcode() == BO_Add ? *Left + *Right : *Left - *Right;
  if (*Left == 0 && *Right == 0)
    return 0;
  const std::optional<int64_t> Factor =
      constantOf(U, *Left == 0 ? Operation->getLHS() : Operation->getRHS());
  return Factor ? llvm::checkedMul(*Factor, *Left + *Right) : std::nullopt;
}

/// Whether neighbouring values of \p Index reach elements that are far apart.
bool isStrided(const Unit &U, const ArraySubscriptExpr *Access,
               const VarDecl *Index) {
  const std::optional<CharUnits> Size =
      U.Context.getTypeSizeInCharsIfKnown(Access->getType());
  const std::optional<int64_t> Step = slope(U, Access->getIdx(), Index);
  return Step != 0 &&
         (!Step || !Size || Access->getType()->isPointerType() ||
          Size->isZero() ||
          std::abs(*Step) > (SectorBytes - 1) / Size->getQuantity());
}

void findUncoalesced(const Unit &U, const Kernel &K, std::vector<Remark> &Out) {
  for (const Loop &Spread : K.Loops) {
    const Loop &L = Spread.Folded.empty() ? Spread : *Spread.Folded.back();
    if (!(Spread.Over.Threads & ThreadsX) || Spread.IsFolded || !L.Form)
      continue;
    const VarDecl *Index = L.Form->Index.Var;
    std::set<std::string> Named;
    walk(L.Body, [&](const Stmt *S) {
      const auto *Access = dyn_cast<ArraySubscriptExpr>(S);
      if (!Access || Access->getType()->isArrayType() ||
          Access->getType()->isPointerType())
        return true;
      bool Strided = false;
      const Expr *Base = Access;
      while (const auto *Level = dyn_cast<ArraySubscriptExpr>(Base)) {
        Strided |= isStrided(U, Level, Index);
        Base = Level->getBase()->IgnoreParenImpCasts();
      }
      const std::string Text = spelling(U, Access);
      if (Strided && Named.insert(Text).second)
        Out.push_back(
            {Access->getBeginLoc(), K.Function,
             llvm::formatv("{0} is not coalesced: neighbouring threads differ "
                           "in {1}, and their elements lie far apart; put "
                           "vector on the loop over the last subscript, or "
                           "transpose the data",
                           Text, Index->getName())});
      return true;
    });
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
      if (Step.Main)
        findUncoalesced(U, *Step.Main, Advice);
    });
  }
  return Advice;
}

} // namespace acc2cuda
