// The lowest and highest subscript of each access, found by putting each loop's
// bounds in place of its index:
//
//   for (i = lo; i < hi; i++) ... x[i + 1] - x[i]    x[lo] to x[hi], if hi > lo

#include "acc2cuda/Analysis/Extent.h"

#include "Accesses.h"
#include "Bounder.h"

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
  return Result;
}

Extent Measurer::join(const std::set<Span> &Spans) {
  // The conditions that every access shares.
  std::set<Polynomial> Common;
  for (const Span &Candidate : Spans)
    for (const Polynomial &Condition : Candidate.Conditions)
      if (llvm::all_of(Spans, [&](const Span &Other) {
            Facts Theirs(Symbols);
            for (const Polynomial &Fact : Other.Conditions)
              Theirs.add(Fact);
            return Theirs.proves(Condition);
          }))
        Common.insert(Condition);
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

  Extent Result{.First = Bounds.express(First),
                .Last = Bounds.express(Last),
                .Exact = Exact};
  for (const Polynomial &Condition : Common)
    Result.Positive.push_back(Bounds.express(Condition + 1));
  return Result;
}

std::optional<Extent>
extentOf(const Unit &U, const Stmt *Code, const Expr *Base,
         llvm::function_ref<bool(const Expr *)> HostKnows) {
  Place Array;
  std::unique_ptr<AccessList> List = accessesOfCode(U, Code, Base, Array);
  if (Array.Blurred || Array.Start.What == Root::Kind::Lost ||
      (List->Obstacle && !isa<CallExpr>(List->Obstacle)))
    return std::nullopt;
  Array.Path.pop_back();

  Measurer Measure(U, List->Symbols, HostKnows);
  std::set<Span> Spans;
  std::set<std::pair<Polynomial, const Surroundings *>> Seen;
  bool Written = false;
  for (const MemoryAccess &Access : List->All) {
    const Place &Where = Access.Where;
    // A pointer that was lost, or stored, may have come from Base.
    if (Where.Start.What == Root::Kind::Lost ||
        (Access.Writes && Access.Type->isPointerType() &&
         Array.startsWith(Where)))
      return std::nullopt;
    if (Where.baseLength() != Array.baseLength())
      continue;
    if (Array.startsWith(Where))
      return std::nullopt;
    if (!Where.startsWith(Array))
      continue;
    Written |= Access.Writes;
    const Polynomial &Index = Where.Path[Array.Path.size()].Index;
    if (!Seen.emplace(Index, Access.Around.get()).second)
      continue;
    std::optional<Span> Touched = Measure.spanOf(Index, *Access.Around);
    if (!Touched)
      return std::nullopt;
    Spans.insert(*Touched);
  }
  if (Spans.empty())
    return std::nullopt;
  Extent Result = Measure.join(Spans);
  Result.Written = Written;
  return Result;
}

} // namespace acc2cuda
