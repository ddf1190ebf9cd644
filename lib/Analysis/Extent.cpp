// The lowest and highest subscript of each access, found by putting each loop's
// bounds in place of its index:
//
//   for (i = lo; i < hi; i++) ... x[i + 1] - x[i]    x[lo] to x[hi], if hi > lo

#include "acc2cuda/Analysis/Extent.h"

#include "Accesses.h"
#include "Bounder.h"
#include "acc2cuda/Analysis/Effects.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = SymbolInfo::Kind;

/// What one access touches, in symbols that the code does not change.
struct Span {
  Polynomial First, Last;
  /// Each is `>= 0` if anything is touched.
  std::set<Polynomial> Conditions;
  bool Exact;

  auto operator<=>(const Span &) const = default;
};

class Measurer {
public:
  Measurer(const Unit &U, SymbolTable &Symbols,
           llvm::function_ref<bool(const Expr *)> HostKnows)
      : Symbols(Symbols), Bounds(U, Symbols, HostKnows) {}

  std::optional<Span> spanOf(const Polynomial &Index, Surroundings &Around);
  Extent join(const std::set<Span> &Spans);
  void addConditions(const Surroundings &Around, Span &To);
  std::set<Polynomial> commonConditions(const std::set<Span> &Spans);
  std::vector<Symbolic> express(const std::set<Polynomial> &Conditions);

private:
  SymbolTable &Symbols;
  Bounder Bounds;
};

} // namespace

std::optional<Span> Measurer::spanOf(const Polynomial &Index,
                                     Surroundings &Around) {
  bool Exact = !Around.Conditional;
  Facts Known = Around.Known;
  std::optional<Polynomial> First = Bounds.extreme(Index, true, Known, Exact);
  std::optional<Polynomial> Last = Bounds.extreme(Index, false, Known, Exact);
  if (!First || !Last)
    return std::nullopt;
  Span Result{*First, *Last, {}, Exact};
  addConditions(Around, Result);
  return Result;
}

void Measurer::addConditions(const Surroundings &Around, Span &Result) {
  Facts Obvious(Symbols);
  for (const auto &[Top, Limits] : Around.Known.bounds())
    for (const Polynomial &Fact : Limits) {
      if (Top >= Varying) {
        Result.Exact &= Symbols[Top].What != Kind::Opaque;
      } else if (!Obvious.proves(Fact)) {
        Result.Exact &= Bounds.isKnown(Fact);
        if (Bounds.isKnown(Fact))
          Result.Conditions.insert(Fact);
      }
    }
}

/// Those that every access shares.
std::set<Polynomial> Measurer::commonConditions(const std::set<Span> &Spans) {
  std::set<Polynomial> Common;
  std::set<Polynomial> Tried;
  for (const Span &Candidate : Spans)
    for (const Polynomial &Condition : Candidate.Conditions)
      if (Tried.insert(Condition).second &&
          llvm::all_of(Spans, [&](const Span &Other) {
            Facts Theirs(Symbols);
            for (const Polynomial &Fact : Other.Conditions)
              Theirs.add(Fact);
            return Theirs.proves(Condition);
          }))
        Common.insert(Condition);
  return Common;
}

std::vector<Symbolic>
Measurer::express(const std::set<Polynomial> &Conditions) {
  std::vector<Symbolic> Positive;
  for (const Polynomial &Condition : Conditions)
    Positive.push_back(Bounds.express(Condition + 1));
  return Positive;
}

Extent Measurer::join(const std::set<Span> &Spans) {
  const std::set<Polynomial> Common = commonConditions(Spans);
  Facts Known(Symbols);
  for (const Polynomial &Condition : Common)
    Known.add(Condition);

  auto IsCertain = [&](const Span &S) {
    return S.Exact && llvm::all_of(S.Conditions, [&](const Polynomial &Fact) {
             return Known.proves(Fact);
           });
  };
  std::vector<Span> Ordered;
  llvm::copy_if(Spans, std::back_inserter(Ordered), IsCertain);
  llvm::copy_if(Spans, std::back_inserter(Ordered), std::not_fn(IsCertain));

  Polynomial First = Ordered[0].First, Last = Ordered[0].Last;
  bool Exact = IsCertain(Ordered[0]);
  for (const Span &Next : llvm::drop_begin(Ordered)) {
    Facts Theirs = Known;
    for (const Polynomial &Fact : Next.Conditions)
      Theirs.add(Fact);
    if (Theirs.proves(Next.First - First) && Theirs.proves(Last - Next.Last))
      continue;
    Exact &= IsCertain(Next);
    First = Bounds.choose(true, First, Next.First, Known);
    Last = Bounds.choose(false, Last, Next.Last, Known);
  }

  return {Bounds.express(First), Bounds.express(Last), express(Common), Exact};
}

namespace {

/// The accesses through one pointer or array.
struct Through {
  std::vector<const MemoryAccess *> All;
  /// The step of their paths that is its subscript.
  size_t Depth = 0;
  /// None of them goes to an unknown part of it.
  bool Subscripted = true;
};

} // namespace

/// Nothing if some may be missing.
static std::optional<Through> accessesThrough(const Unit &U, const Stmt *Code,
                                              const Expr *Base) {
  AccessList &List = accessesOfCode(U, Code);
  Place Array = firstElementOf(U, Code, Base);
  const VarDecl *V = variableOf(Base);

  // A pointer that was lost, or stored, may have come from Base.
  if (Array.Blurred || Array.Start.What == Root::Kind::Lost ||
      (List.Obstacle && !isa<CallExpr>(List.Obstacle)) || List.LosesPointer)
    return std::nullopt;
  Array.Path.pop_back();
  Through Found{.Depth = Array.Path.size()};
  for (size_t Position : List.ByRoot[Array.Start]) {
    const MemoryAccess &Access = List.All[Position];
    const Place &Where = Access.Where;
    if (Access.Writes && Access.Type->isPointerType() &&
        Array.startsWith(Where))
      return std::nullopt;
    if (Where.baseLength() != Array.baseLength())
      continue;
    Found.Subscripted &= !Array.startsWith(Where);
    if (Array.startsWith(Where) || Where.startsWith(Array))
      Found.All.push_back(&Access);
  }
  // A function that is out of sight may name it.
  if (List.Obstacle && V && V->hasGlobalStorage() && U.Directives.declareOf(V))
    return std::nullopt;
  return Found;
}

std::optional<Extent>
extentOf(const Unit &U, const Stmt *Code, const Expr *Base,
         llvm::function_ref<bool(const Expr *)> HostKnows) {
  const std::optional<Through> Found = accessesThrough(U, Code, Base);
  if (!Found || !Found->Subscripted || Found->All.empty())
    return std::nullopt;
  Measurer Measure(U, accessesOfCode(U, Code).Symbols, HostKnows);
  std::set<Span> Spans;
  std::set<std::pair<Polynomial, const Surroundings *>> Seen;
  bool Written = false;
  for (const MemoryAccess *Access : Found->All) {
    Written |= Access->Writes;
    const Polynomial &Index = Access->Where.Path[Found->Depth].Index;
    if (!Seen.emplace(Index, Access->Around.get()).second)
      continue;
    std::optional<Span> Touched = Measure.spanOf(Index, *Access->Around);
    if (!Touched)
      return std::nullopt;
    Spans.insert(*Touched);
  }
  Extent Result = Measure.join(Spans);
  Result.Written = Written;
  return Result;
}

std::vector<Symbolic>
conditionsOfUse(const Unit &U, const Stmt *Code, const Expr *Base,
                llvm::function_ref<bool(const Expr *)> HostKnows) {
  const std::optional<Through> Found = accessesThrough(U, Code, Base);
  if (!Found)
    return {};
  Measurer Measure(U, accessesOfCode(U, Code).Symbols, HostKnows);
  std::set<Span> Spans;
  for (const MemoryAccess *Access : Found->All) {
    Span Each{};
    Measure.addConditions(*Access->Around, Each);
    Spans.insert(Each);
  }
  return Measure.express(Measure.commonConditions(Spans));
}

} // namespace acc2cuda
