// A write is common to the iterations if no subscript on the way to it, and no
// bound of an inner loop that gives one, depends on the loop's counter or data:
//
//   for (i ...)                          // the loop in question
//     for (j = 0; j < 3; j++)            tmp[j] = ...    common
//     for (j = at[i]; j < at[i+1]; j++)  out[j] = ...    not known to be

#include "acc2cuda/Analysis/SharedWrites.h"

#include "Accesses.h"
#include "acc2cuda/Analysis/Effects.h"

using namespace clang;

namespace acc2cuda {

/// Each spelling of the `x` of each `atomic` construct in the file.
static llvm::DenseSet<const Stmt *> atomicTargets(const Unit &U) {
  llvm::DenseSet<const Stmt *> Targets;
  for (const Directive &D : U.Directives.All) {
    const auto *Atomic = dyn_cast_or_null<OpenACCAtomicConstruct>(D.Node);
    if (!Atomic)
      continue;
    const Expr *X = Atomic->getAssociatedStmtInfo().First.X;
    walk(D.Body, [&](const Stmt *S) {
      if (const auto *E = dyn_cast<Expr>(S); E && sameExpression(U, E, X))
        Targets.insert(S);
      return true;
    });
  }
  return Targets;
}

Changes changesOf(const Unit &U, const Stmt *Code, const VarDecl *V) {
  const llvm::DenseSet<const Stmt *> Atomics = atomicTargets(U);
  Changes Found;
  for (const MemoryAccess &Access : accessesOfCode(U, Code).All)
    if (Access.Writes && Access.Where.Start.Variable == V &&
        Access.Where.Start.Number == 0)
      (Atomics.contains(Access.Source) ? Found.Atomic : Found.Plain) = true;
  if (Found.Atomic || !effectsOf(U, Code).of(V).AddressKept)
    return Found;
  // A pointer that was not followed, as `odd ? &x : &y`, may lead to it.
  for (const MemoryAccess &Access : accessesOfCode(U, Code).All)
    if (Access.Writes && Access.Where.Start.What == Root::Kind::Lost &&
        U.Context.hasSameUnqualifiedType(Access.Type, objectType(V)))
      (Atomics.contains(Access.Source) ? Found.Atomic : Found.Plain) = true;
  return Found;
}

namespace {

class WriteReader {
public:
  explicit WriteReader(AccessList &List);

  bool isCommon(const MemoryAccess &Access);
  bool isGuarded(const MemoryAccess &Access);

private:
  /// Whether \p P depends on the iteration other than by inner loops' counters.
  bool follows(const Polynomial &P) {
    return llvm::any_of(P.symbols(), [&](Symbol S) {
      return S >= Varying ? !isInnerCounter(S)
                          : Changing.contains(S) ||
                                llvm::any_of(List.Symbols[S].Operands,
                                             [&](const Polynomial &Operand) {
                                               return follows(Operand);
                                             });
    });
  }
  bool isInnerCounter(Symbol S) {
    return S >= Varying && S != List.Counter &&
           List.Symbols[S].What == SymbolInfo::Kind::Counter;
  }

  AccessList &List;
  /// What the trace took for fixed, but the loop may write: `out[next[0]++]`.
  std::set<Symbol> Changing;
};

} // namespace

WriteReader::WriteReader(AccessList &List) : List(List) {
  std::set<Root> Written;
  for (const MemoryAccess &Access : List.All)
    if (Access.Writes)
      Written.insert(Access.Where.Start);
  for (const auto &[Where, Value] : List.Fixtures)
    if (Written.contains(Where.Start))
      Changing.insert(Value);
}

bool WriteReader::isCommon(const MemoryAccess &Access) {
  const Place &Where = Access.Where;
  if (Where.Blurred || Where.Start.Varies || Where.Start.Number != 0 ||
      llvm::any_of(Where.Path, [&](const Step &S) { return follows(S.Index); }))
    return false;
  const std::vector<Polynomial> &Given = Access.Around->Given;
  return llvm::none_of(Given, [&](const Polynomial &Fact) {
    const bool Pins = llvm::is_contained(Given, -Fact);
    const bool BoundsSubscript =
        Where.varies() && llvm::any_of(Fact.symbols(), [&](Symbol S) {
          return isInnerCounter(S);
        });
    return follows(Fact) && (Pins || BoundsSubscript);
  });
}

bool WriteReader::isGuarded(const MemoryAccess &Access) {
  // Two facts are the loop's own bounds.
  return Access.Around->Conditional ||
         llvm::count_if(Access.Around->Given, [&](const Polynomial &Fact) {
           return follows(Fact);
         }) > 2;
}

std::vector<CommonWrite> commonWritesOf(const Unit &U, const LoopForm &Loop) {
  AccessList &List = allAccessesOfLoop(U, Loop);
  const Effects &Whole = effectsOf(U, Loop.Loop);
  const llvm::DenseSet<const Stmt *> Atomics =
      Whole.Atomics ? atomicTargets(U) : llvm::DenseSet<const Stmt *>();
  // Inner loops have a counter each, so any element may be the one written.
  std::set<Root> Read;
  for (const MemoryAccess &Access : List.All)
    if (!Access.Writes && !Access.Type->isPointerType())
      Read.insert(Access.Where.Start);

  WriteReader Reader(List);
  std::vector<CommonWrite> Found;
  for (const MemoryAccess &Access : List.All) {
    const Root &Start = Access.Where.Start;
    const VarDecl *V = Start.Variable;
    const bool Outside =
        Start.What == Root::Kind::This ||
        (Start.What == Root::Kind::Variable && !Whole.declares(V) &&
         !Loop.controls(V) && (V->hasGlobalStorage() || Whole.mentions(V)));
    if (Access.Writes && Access.Site && Outside &&
        !Atomics.contains(Access.Source) && Reader.isCommon(Access))
      Found.push_back(
          {V, Access.Site, Reader.isGuarded(Access), Read.contains(Start)});
  }
  return Found;
}

} // namespace acc2cuda
