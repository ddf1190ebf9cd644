// The lowest and highest subscript of each access, found by putting each loop's
// bounds in place of its index:
//
//   for (i = lo; i < hi; i++) ... x[i + 1] - x[i]    x[lo] to x[hi], if hi > lo

#include "acc2cuda/Analysis/Extent.h"

#include "Accesses.h"
#include "Arithmetic.h"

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
      : Symbols(Symbols), Math(U.Context, Symbols), HostKnows(HostKnows) {}

  std::optional<Span> spanOf(const Polynomial &Index, Surroundings &Around);
  Extent join(const std::set<Span> &Spans);

private:
  std::optional<Polynomial> extreme(const Polynomial &P, bool Lowest,
                                    Facts &Known, bool &Exact);
  Polynomial choose(bool Lower, const Polynomial &A, const Polynomial &B,
                    Facts &Known);
  bool isKnown(const Polynomial &P);
  Symbolic express(Symbol S);
  Symbolic express(const Polynomial &P);

  SymbolTable &Symbols;
  Arithmetic Math;
  llvm::function_ref<bool(const Expr *)> HostKnows;
  unsigned Budget = 0;
};

} // namespace

static bool isOperation(Kind What) {
  return What == Kind::Quotient || What == Kind::Min || What == Kind::Max;
}

bool Measurer::isKnown(const Polynomial &P) {
  return !P.overflowed() && !P.varies() &&
         llvm::all_of(P.symbols(), [&](Symbol S) {
           const SymbolInfo &Info = Symbols[S];
           if (Info.What == Kind::Quotient && !Info.Operands[1].constant())
             return Info.Source && HostKnows(Info.Source);
           return isOperation(Info.What)
                      ? isKnown(Info.Operands[0]) && isKnown(Info.Operands[1])
                      : Info.Source && HostKnows(Info.Source);
         });
}

Symbolic Measurer::express(Symbol S) {
  const SymbolInfo &Info = Symbols[S];
  if (!isOperation(Info.What) ||
      (Info.What == Kind::Quotient && !Info.Operands[1].constant()))
    return {.What = Symbolic::Kind::Value, .Value = Info.Source};
  return {.What = Info.What == Kind::Quotient ? Symbolic::Kind::Divide
                  : Info.What == Kind::Min    ? Symbolic::Kind::Min
                                              : Symbolic::Kind::Max,
          .Operands = {express(Info.Operands[0]), express(Info.Operands[1])}};
}

/// The positive terms come first: `n * m - 1`.
Symbolic Measurer::express(const Polynomial &P) {
  using enum Symbolic::Kind;
  auto Apply = [](std::optional<Symbolic> &To, Symbolic::Kind Op,
                  Symbolic Operand) {
    if (!To && Op == Subtract)
      To.emplace();
    To = To ? Symbolic{.What = Op, .Operands = {*To, std::move(Operand)}}
            : std::move(Operand);
  };
  std::optional<Symbolic> Sum;
  for (bool Positive : {true, false})
    for (const auto &[Factors, Coefficient] : llvm::reverse(P.terms())) {
      if ((Coefficient > 0) != Positive)
        continue;
      std::optional<Symbolic> Product;
      if (Factors.empty() || std::abs(Coefficient) != 1)
        Product = Symbolic{.Constant = std::abs(Coefficient)};
      for (Symbol Factor : llvm::reverse(Factors))
        Apply(Product, Multiply, express(Factor));
      Apply(Sum, Positive ? Add : Subtract, *Product);
    }
  return Sum.value_or(Symbolic());
}

Polynomial Measurer::choose(bool Lower, const Polynomial &A,
                            const Polynomial &B, Facts &Known) {
  if (Known.proves(B - A))
    return Lower ? A : B;
  if (Known.proves(A - B))
    return Lower ? B : A;
  return Math.extreme(Lower, A, B);
}

std::optional<Polynomial> Measurer::extreme(const Polynomial &P, bool Lowest,
                                            Facts &Known, bool &Exact) {
  if (!P.varies())
    return isKnown(P) ? std::optional(P) : std::nullopt;
  Symbol Top = P.top();
  std::optional<Polynomial> Slope = P.coefficient(Top);
  Known.introduce(P);
  if (!Slope || Budget == 0 || !Known.bounds().contains(Top))
    return std::nullopt;
  --Budget;
  Exact &= Symbols[Top].What == Kind::Counter ||
           (Symbols[Top].What == Kind::Quotient && Slope->constant() &&
            P - Polynomial::of(Top) * *Slope == P.constantTerm());

  // The tightest of the results that each bound of Top on one side gives.
  auto AtEnd = [&](bool Low) {
    std::optional<Polynomial> Best;
    for (const Polynomial &Bound : std::vector(Known.bounds().at(Top))) {
      int64_t Scale = slopeOf(Bound);
      if ((Scale > 0) != Low)
        continue;
      // `Scale * Top + Rest >= 0`, with the division rounded inwards.
      Polynomial Rest = Bound - Polynomial::of(Top) * Scale;
      Polynomial Scaled = Low ? -Rest + Scale - 1 : Rest;
      std::optional<Polynomial> End = Scaled;
      if (std::abs(Scale) != 1) {
        Exact &= !Scaled.varies() || Symbols[Top].What == Kind::Quotient;
        End = extreme(Scaled, Low, Known, Exact);
        if (End) {
          Exact &= Known.proves(*End);
          // Rounding a negative number towards zero goes up.
          End = Math.divide(*End, std::abs(Scale), false, Known) -
                (Low && !Known.proves(*End));
        }
      }
      if (End)
        End = extreme(P.substitute(Top, *End), Lowest, Known, Exact);
      Exact &= End.has_value();
      if (End)
        Best = Best ? choose(!Lowest, *Best, *End, Known) : End;
    }
    return Best;
  };
  if (Known.proves(*Slope))
    return AtEnd(Lowest);
  if (Known.proves(-*Slope))
    return AtEnd(!Lowest);
  if (Slope->varies() || Known.bounds().at(Top).size() != 2)
    return std::nullopt;
  std::optional<Polynomial> Low = AtEnd(true), High = AtEnd(false);
  if (!Low || !High)
    return std::nullopt;
  return choose(Lowest, *Low, *High, Known);
}

std::optional<Span> Measurer::spanOf(const Polynomial &Index,
                                     Surroundings &Around) {
  Budget = 200;
  bool Exact = !Around.Conditional;
  Facts Known = Around.Known;
  std::optional<Polynomial> First = extreme(Index, true, Known, Exact);
  std::optional<Polynomial> Last = extreme(Index, false, Known, Exact);
  if (!First || !Last)
    return std::nullopt;
  Span Result{*First, *Last, {}, Exact};

  Facts Obvious(Symbols);
  for (const auto &[Top, Bounds] : Around.Known.bounds())
    for (const Polynomial &Fact : Bounds) {
      if (Top >= FirstVarying) {
        Result.Exact &= Symbols[Top].What != Kind::Opaque;
      } else if (!Obvious.proves(Fact)) {
        Result.Exact &= isKnown(Fact);
        if (isKnown(Fact))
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
    First = choose(true, First, Next.First, Known);
    Last = choose(false, Last, Next.Last, Known);
  }

  Extent Result{.First = express(First), .Last = express(Last), .Exact = Exact};
  for (const Polynomial &Condition : Common)
    Result.Positive.push_back(express(Condition + 1));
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
