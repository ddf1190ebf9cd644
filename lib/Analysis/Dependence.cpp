// A loop is independent if no write in one iteration can meet an access in
// another. Each such pair gives equations between subscripts, which the bounds
// of the loops must refute:
//
//   for (i...) for (j = 0; j < m; j++) a[i * m + j] = ...
//   i * m + j = i' * m + j'  is impossible with  i < i'  and  0 <= j, j' < m

#include "acc2cuda/Analysis/Dependence.h"

#include "Aliasing.h"
#include "Bounder.h"
#include "acc2cuda/Analysis/Effects.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace acc2cuda {
namespace {

class Tester {
public:
  Tester(const Unit &U, AccessList &List, const Stmt *Kernel, bool Disturbed,
         llvm::function_ref<bool(const Expr *)> HostKnows)
      : U(U), List(List), KernelEffects(effectsOf(U, Kernel)),
        Disturbed(Disturbed), Aliases(U), HostKnows(HostKnows),
        Bounds(U, List.Symbols, [this](const Expr *E) { return isSteady(E); }) {
  }

  Dependence run();

private:
  bool neverMeet(const MemoryAccess &A, const MemoryAccess &B,
                 const Overlap &Shared);
  bool refutedInBothOrders(const Facts &Both, ArrayRef<Polynomial> Equations,
                           Facts::Guarantor Guarantees = nullptr);
  bool neverMeetOnConditions(const MemoryAccess &A, const MemoryAccess &B,
                             const Overlap &Shared);
  bool guarantee(ArrayRef<Polynomial> Goals, Facts &Known);
  Polynomial unwrap(Polynomial P, Facts &Known);
  bool isSteady(const Expr *E) const;
  bool hostCanEvaluate(const Expr *Name) const;
  bool deferToRunTime(const MemoryAccess &Write, const MemoryAccess &Other);
  void explain(const MemoryAccess &Write, const MemoryAccess &Other,
               const Overlap &Shared);
  std::string quote(const Expr *E) const;
  unsigned lineOf(const Stmt *S) const {
    return U.Context.getSourceManager()
        .getPresumedLoc(S->getBeginLoc())
        .getLine();
  }

  const Unit &U;
  AccessList &List;
  const Effects &KernelEffects;
  /// Pointers in memory may change while the kernel runs.
  bool Disturbed;
  Aliasing Aliases;
  llvm::function_ref<bool(const Expr *)> HostKnows;
  Bounder Bounds;
  /// Each is `>= 0` if the host's test passes.
  std::set<Polynomial> Conditions;
  Dependence Result;
  std::map<std::tuple<std::vector<Polynomial>, const Surroundings *,
                      const Surroundings *, bool>,
           bool>
      Answers;
};

} // namespace

bool Tester::neverMeet(const MemoryAccess &A, const MemoryAccess &B,
                       const Overlap &Shared) {
  // A trusted value must not change within an iteration either.
  bool AnyIterations = A.Trusted || B.Trusted;
  // Large loops have thousands of pairs, nearly all settled by one subscript.
  Polynomial Counter = Polynomial::of(List.Counter);
  for (const auto &[Left, Right] : Shared.Subscripts)
    if (Left == Right ? !AnyIterations && Left == Counter
                      : Left.constant() && Right.constant())
      return true;
  std::vector<Polynomial> Equations;
  for (const auto &[Left, Right] : Shared.Subscripts)
    if (Polynomial Equation = Right.twin() - Left; Equation != 0)
      Equations.push_back(std::move(Equation));

  auto [Answer, IsNew] = Answers.try_emplace(
      {Equations, A.Around.get(), B.Around.get(), AnyIterations});
  if (!IsNew)
    return Answer->second;
  Facts Both = A.Around->Known;
  for (const Polynomial &Fact : B.Around->Given)
    Both.add(Fact.twin());
  return Answer->second = AnyIterations ? Both.refutes(Equations)
                                        : refutedInBothOrders(Both, Equations);
}

bool Tester::refutedInBothOrders(const Facts &Both,
                                 ArrayRef<Polynomial> Equations,
                                 Facts::Guarantor Guarantees) {
  Polynomial Counter = Polynomial::of(List.Counter);
  Polynomial Gap = List.Gap.varies() ? 1 : List.Gap;
  return llvm::all_of(std::array{1, -1}, [&](int Direction) {
    Facts Ordered = Both;
    Ordered.add((Counter.twin() - Counter) * Direction - Gap);
    return Ordered.refutes(Equations, Guarantees);
  });
}

/// Whether \p E has, throughout the kernel, the value that the host computes.
bool Tester::isSteady(const Expr *E) const {
  const Effects &Inputs = effectsOf(U, E);
  return !Inputs.WritesMemory && !Inputs.Calls && HostKnows(E) &&
         llvm::none_of(Inputs.Variables, [&](const auto &Entry) {
           return KernelEffects.declares(Entry.first) ||
                  KernelEffects.of(Entry.first).mayChange();
         });
}

bool Tester::guarantee(ArrayRef<Polynomial> Goals, Facts &Known) {
  std::vector<Polynomial> Needed;
  for (const Polynomial &Goal : Goals) {
    if (Known.proves(Goal))
      continue;
    bool Exact = false;
    std::optional<Polynomial> Lowest =
        Bounds.extreme(Goal, /*Lowest=*/true, Known, Exact);
    if (!Lowest || Known.proves(-*Lowest - 1))
      return false;
    Needed.push_back(*Lowest);
  }
  for (const Polynomial &Condition : Needed) {
    Conditions.insert(Condition);
    Known.add(Condition);
  }
  return true;
}

/// \p P without the wrapping that a condition can rule out.
Polynomial Tester::unwrap(Polynomial P, Facts &Known) {
  for (Symbol S : P.symbols()) {
    const SymbolInfo &Info = List.Symbols[S];
    bool Counts = Info.What == SymbolInfo::Kind::Wraps;
    if (!Counts && Info.What != SymbolInfo::Kind::Wrapped)
      continue;
    Polynomial Value = unwrap(Info.Operands[0], Known);
    if (guarantee({Value - Info.Operands[1], Info.Operands[2] - Value}, Known))
      P = P.substitute(S, Counts ? 0 : Value);
  }
  return P;
}

/// Tries again, supposing that subscripts do not wrap around and that rows are
/// no longer than their pitch.
bool Tester::neverMeetOnConditions(const MemoryAccess &A, const MemoryAccess &B,
                                   const Overlap &Shared) {
  if (!HostKnows || A.Trusted || B.Trusted || Shared.Subscripts.empty())
    return false;
  std::set<Polynomial> Before = Conditions;
  Facts Left(List.Symbols), Right(List.Symbols), Both(List.Symbols);
  for (const Polynomial &Fact : A.Around->Given) {
    Polynomial Plain = unwrap(Fact, Left);
    Left.add(Plain);
    Both.add(Plain);
  }
  for (const Polynomial &Fact : B.Around->Given) {
    Polynomial Plain = unwrap(Fact, Right);
    Right.add(Plain);
    Both.add(Plain.twin());
  }
  std::vector<Polynomial> Equations;
  for (const auto &[First, Second] : Shared.Subscripts)
    Equations.push_back(unwrap(Second, Right).twin() - unwrap(First, Left));
  if (refutedInBothOrders(Both, Equations,
                          [this](ArrayRef<Polynomial> Goals, Facts &Known) {
                            return guarantee(Goals, Known);
                          }))
    return true;
  Conditions = std::move(Before);
  return false;
}

bool Tester::hostCanEvaluate(const Expr *Name) const {
  if (!Name)
    return false;
  Name = Name->IgnoreParenImpCasts();
  bool IsPointer = Name->getType()->isPointerType();
  if (const auto *Member = dyn_cast<MemberExpr>(Name))
    return !(IsPointer && Disturbed) && hostCanEvaluate(Member->getBase());
  const VarDecl *V = variableOf(Name);
  return !V || (!KernelEffects.declares(V) &&
                !(IsPointer && KernelEffects.of(V).mayChange()));
}

bool Tester::deferToRunTime(const MemoryAccess &Write,
                            const MemoryAccess &Other) {
  const Expr *First = Write.Where.Name, *Second = Other.Where.Name;
  if (!hostCanEvaluate(First) || !hostCanEvaluate(Second) ||
      sameExpression(U, First, Second))
    return false;
  auto Is = [&](const AliasPair &Pair, const Expr *A, const Expr *B) {
    return sameExpression(U, Pair.First, A) &&
           sameExpression(U, Pair.Second, B);
  };
  if (llvm::none_of(Result.MustBeDisjoint, [&](const AliasPair &Pair) {
        return Is(Pair, First, Second) || Is(Pair, Second, First);
      }))
    Result.MustBeDisjoint.push_back({First, Second});
  return true;
}

std::string Tester::quote(const Expr *E) const {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  PrintingPolicy Policy = U.Context.getPrintingPolicy();
  Policy.SuppressImplicitBase = true;
  E->printPretty(Out, nullptr, Policy);
  return "'" + Text + "'";
}

void Tester::explain(const MemoryAccess &Write, const MemoryAccess &Other,
                     const Overlap &Shared) {
  Result.Reason =
      &Write == &Other
          ? llvm::formatv("{0} at line {1} may be written by more than one "
                          "iteration",
                          quote(Write.Source), lineOf(Write.Source))
                .str()
          : llvm::formatv(
                "{0}, written at line {1}, may be {2}, {3} at line "
                "{4} in another iteration",
                quote(Write.Source), lineOf(Write.Source), quote(Other.Source),
                Other.Writes ? "written" : "read", lineOf(Other.Source))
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

Dependence Tester::run() {
  if (List.Obstacle)
    return {.Reason = llvm::formatv("at line {0}, {1}", lineOf(List.Obstacle),
                                    List.ObstacleText),
            .Advice = "if the order of iterations does not matter, add "
                      "'#pragma acc loop independent'"};

  std::vector<const MemoryAccess *> Distinct;
  std::set<std::tuple<Place, const Surroundings *, const void *, bool, bool,
                      bool, bool>>
      Seen;
  for (const MemoryAccess &A : List.All)
    if (Seen.emplace(A.Where, A.Around.get(), A.Type.getTypePtr(), A.Writes,
                     A.Trusted, A.Privatised, A.Commutes)
            .second)
      Distinct.push_back(&A);

  for (const MemoryAccess *Write : Distinct)
    for (const MemoryAccess *Other : Distinct) {
      if (!Write->Writes || (Other->Writes && Other < Write) ||
          (Write->Privatised && Other->Privatised) ||
          (Write->Commutes && Other->Commutes))
        continue;
      Overlap Shared = Aliases.overlapOf(*Write, *Other);
      if (!Shared.Possible || neverMeet(*Write, *Other, Shared))
        continue;
      bool Deferred =
          (Shared.DifferentBases && deferToRunTime(*Write, *Other)) ||
          neverMeetOnConditions(*Write, *Other, Shared);
      if (!Deferred || Result.Reason.empty())
        explain(*Write, *Other, Shared);
      if (!Deferred) {
        Result.MustBeDisjoint.clear();
        return Result;
      }
    }
  Result.Independent = true;
  for (const Polynomial &Condition : Conditions)
    if (llvm::none_of(Conditions, [&](const Polynomial &Stronger) {
          return (Condition - Stronger).constant() > 0;
        }))
      Result.MustBePositive.push_back(Bounds.express(Condition + 1));
  return Result;
}

Dependence findDependence(const Unit &U, const LoopForm &Loop,
                          const Stmt *Kernel,
                          const llvm::SmallPtrSetImpl<const VarDecl *> &Private,
                          llvm::function_ref<bool(const Expr *)> HostKnows) {
  std::unique_ptr<AccessList> List = accessesOfLoop(U, Loop, Kernel, Private);
  // What the kernel did before the loop cannot be relied on, then.
  bool Disturbed = List->Disturbs;
  if ((Disturbed && Kernel != Loop.Loop) || List->Counter == 0)
    List = accessesOfLoop(U, Loop, Loop.Loop, Private);
  return Tester(U, *List, Kernel, Disturbed, HostKnows).run();
}

} // namespace acc2cuda
