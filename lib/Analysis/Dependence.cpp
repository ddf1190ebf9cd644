// A loop is independent if no write in one iteration can meet an access in
// another. Each such pair gives equations between subscripts, which the bounds
// of the loops must refute:
//
//   for (i...) for (j = 0; j < m; j++) a[i * m + j] = ...
//   i * m + j = i' * m + j'  is impossible with  i < i'  and  0 <= j, j' < m

#include "acc2cuda/Analysis/Dependence.h"

#include "Aliasing.h"
#include "Bounder.h"
#include "DependenceText.h"
#include "acc2cuda/Analysis/Effects.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Accesses that are tested as one: the same place, under different branches.
struct Group {
  /// With the surroundings that they share.
  MemoryAccess Access;
  std::vector<const MemoryAccess *> Members;
  /// A number for the pointer or variable that they go through.
  unsigned Base = 0;
  std::optional<unsigned> Kind;
  /// A number for Where.Name, if the host can evaluate it.
  std::optional<unsigned> Name;
};

/// Up to so many different accesses, each pair gets a proof of its own.
constexpr size_t MostSingleAccesses = 64;

class Tester {
public:
  Tester(const Unit &U, AccessList &List, const LoopSetting &Setting,
         bool Disturbed)
      : U(U), List(List), KernelEffects(effectsOf(U, Setting.Kernel)),
        Disturbed(Disturbed),
        Aliases(U, List.Symbols, effectsOf(U, Setting.Region),
                Setting.IsSheltered),
        HostKnows(Setting.HostKnows),
        Bounds(U, List.Symbols, [this](const Expr *E) { return isSteady(E); }),
        Names(U) {}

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
  bool deferToRunTime(const Group &Write, const Group &Other);
  bool countersStayInRange();
  bool isSafeToSpeculate(const MemoryAccess &Access);
  bool operandsAreSafe();
  std::vector<Group> groupAccesses();
  bool separatesIterations(ArrayRef<const Group *> OfOneBase);
  bool keepApart(const Group &Writes, const MemoryAccess &Write,
                 const Group &Others, const MemoryAccess &Other);
  bool keepApart(const Group &Writes, const Group &Others);

  const Unit &U;
  AccessList &List;
  const Effects &KernelEffects;
  /// Pointers in memory may change while the kernel runs.
  bool Disturbed;
  Aliasing Aliases;
  const std::function<bool(const Expr *)> &HostKnows;
  Bounder Bounds;
  ExpressionNumbers Names;
  llvm::DenseSet<std::pair<unsigned, unsigned>> Deferred;
  /// By Group::Kind: whether accesses through different variables may overlap.
  llvm::DenseMap<std::pair<unsigned, unsigned>, bool> KindsOverlap;
  bool Many = false;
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
  if (A.Trusted || B.Trusted || Shared.Subscripts.empty())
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

bool Tester::deferToRunTime(const Group &Write, const Group &Other) {
  if (!Write.Name || !Other.Name || Write.Name == Other.Name)
    return false;
  if (Deferred.insert(std::minmax({*Write.Name, *Other.Name})).second)
    Result.MustBeDisjoint.push_back(
        {Write.Access.Where.Name, Other.Access.Where.Name});
  return true;
}

bool Tester::countersStayInRange() {
  return llvm::all_of(List.Provisos, [&](const Proviso &Each) {
    Facts Known = Each.Around->Known;
    Result.Reason =
        llvm::formatv("the counter of the loop at line {0} may wrap around",
                      lineOf(U, Each.Loop));
    Result.Advice = "count in 'int' or 'long'";
    return guarantee(Each.Goal, Known);
  });
}

/// Whether \p Access is to valid memory in every iteration.
bool Tester::isSafeToSpeculate(const MemoryAccess &Access) {
  const Place &Where = Access.Where;
  if (llvm::any_of(List.All, [&](const MemoryAccess &Other) {
        return !Other.Speculated && Other.Where == Where && !Where.Blurred &&
               Other.Around.get() == Access.Speculated;
      }))
    return true;
  if (Where.Blurred || Where.Start.What == Root::Kind::Lost)
    return false;
  const std::vector<QualType> Types = Where.types();
  Facts Known = Access.Around->Known;
  for (size_t At = Where.baseLength(); At < Where.Path.size(); ++At) {
    const Polynomial &Index = Where.Path[At].Index;
    const bool Followed = At > 0 && At == Where.baseLength();
    if (Where.Path[At].Member ||
        (Followed && Index == 0 &&
         (Types[At - 1].isNull() ? At == 1 : Types[At - 1]->isReferenceType())))
      continue;
    if (const ConstantArrayType *Array =
            Followed || Types[At].isNull()
                ? nullptr
                : U.Context.getAsConstantArrayType(Types[At])) {
      if (!guarantee({Index, -Index + Array->getSExtSize() - 1}, Known))
        return false;
      continue;
    }
    bool Exact = false;
    const auto First = Bounds.extreme(Index, /*Lowest=*/true, Known, Exact),
               Last = Bounds.extreme(Index, /*Lowest=*/false, Known, Exact);
    if (!First || !Last || At != Where.baseLength() ||
        !hostCanEvaluate(Where.Name))
      return false;
    Result.MustBePositive.push_back(
        {.What = Symbolic::Kind::Mapped,
         .Value = Where.Name,
         .Operands = {Bounds.express(*First), Bounds.express(*Last)}});
  }
  return true;
}

bool Tester::operandsAreSafe() {
  return llvm::all_of(List.All, [&](const MemoryAccess &Access) {
    if (!Access.Speculated || Access.Where.Path.empty())
      return true;
    Result.Reason =
        llvm::formatv("{0} at line {1} is read only until the "
                      "result is known, and may be invalid after that",
                      quote(U, Access.Source), lineOf(U, Access.Source));
    Result.Advice = "name the result in a reduction clause";
    return isSafeToSpeculate(Access);
  });
}

std::vector<Group> Tester::groupAccesses() {
  auto KeyOf = [](const MemoryAccess &A, const Surroundings *Around) {
    return std::tuple(A.Where, Around, A.Type.getTypePtr(), A.Writes, A.Trusted,
                      A.Privatised, A.Commutes);
  };
  using Key = decltype(KeyOf(List.All[0], nullptr));
  std::vector<const MemoryAccess *> Distinct;
  std::set<Key> Seen;
  for (const MemoryAccess &A : List.All)
    if (Seen.insert(KeyOf(A, A.Around.get())).second)
      Distinct.push_back(&A);
  Many = Distinct.size() > MostSingleAccesses;

  std::vector<Group> Groups;
  std::map<Key, size_t> Positions;
  std::map<Place, unsigned> Bases;
  for (const MemoryAccess *A : Distinct) {
    const std::shared_ptr<Surroundings> &Shared =
        Many && A->Around->OfLoop ? A->Around->OfLoop : A->Around;
    auto [At, IsNew] =
        Positions.try_emplace(KeyOf(*A, Shared.get()), Groups.size());
    if (IsNew) {
      const Place &Where = A->Where;
      Place Base{Where.Start,
                 ArrayRef(Where.Path).take_front(Where.baseLength()).vec()};
      Group &New = Groups.emplace_back(
          Group{*A,
                {},
                Bases.try_emplace(Base, Bases.size()).first->second,
                Aliases.kindOf(*A)});
      New.Access.Around = Shared;
      if (hostCanEvaluate(Where.Name))
        New.Name = Names.of(Where.Name);
    }
    Groups[At->second].Members.push_back(A);
  }
  return Groups;
}

/// Whether one subscript, which all these accesses share, differs between any
/// two iterations. Then no pair of them needs to be looked at.
bool Tester::separatesIterations(ArrayRef<const Group *> OfOneBase) {
  const MemoryAccess &First = OfOneBase.front()->Access;
  const Place &Where = First.Where;
  if (Where.baseLength() > 0 && Where.pointer().varies())
    return false;
  for (size_t At = Where.baseLength(); At < Where.Path.size(); ++At) {
    const Polynomial &Index = Where.Path[At].Index;
    auto Shares = [&](const Group *Each) {
      const MemoryAccess &Other = Each->Access;
      return !Other.Trusted && Other.Where.Path.size() > At &&
             Other.Where.Path[At] == Where.Path[At] &&
             (Other.Around == First.Around ||
              Index == Polynomial::of(List.Counter)) &&
             llvm::equal(ArrayRef(Other.Where.Path).take_front(At),
                         ArrayRef(Where.Path).take_front(At),
                         [](const Step &A, const Step &B) {
                           return A.What == B.What && A.Member == B.Member;
                         });
    };
    if (Index.varies() && llvm::all_of(OfOneBase, Shares) &&
        neverMeet(First, First, {.Subscripts = {{Index, Index}}}))
      return true;
  }
  return false;
}

bool Tester::keepApart(const Group &Writes, const MemoryAccess &Write,
                       const Group &Others, const MemoryAccess &Other) {
  const Overlap Shared = Aliases.overlapOf(Write, Other);
  if (!Shared.Possible || neverMeet(Write, Other, Shared))
    return true;
  const bool Tested =
      (Shared.DifferentBases && deferToRunTime(Writes, Others)) ||
      neverMeetOnConditions(Write, Other, Shared);
  if (!Tested || Result.Reason.empty())
    explain(U, List, Write, Other, Shared, Result);
  return Tested;
}

bool Tester::keepApart(const Group &Writes, const Group &Others) {
  const MemoryAccess &Write = Writes.Access, &Other = Others.Access;
  if ((Write.Privatised && Write.Privatised == Other.Privatised) ||
      (Write.Commutes && Other.Commutes))
    return true;
  if (Many && Writes.Kind && Others.Kind &&
      Write.Where.Start != Other.Where.Start) {
    auto [Overlaps, IsNew] =
        KindsOverlap.try_emplace({*Writes.Kind, *Others.Kind});
    if (IsNew)
      Overlaps->second = Aliases.overlapOf(Write, Other).Possible;
    if (!Overlaps->second ||
        (!Result.Reason.empty() && deferToRunTime(Writes, Others)))
      return true;
  }
  if (keepApart(Writes, Write, Others, Other))
    return true;
  // The branches around them may tell more.
  return Many && llvm::all_of(Writes.Members, [&](const MemoryAccess *One) {
           return llvm::all_of(
               Others.Members, [&](const MemoryAccess *Another) {
                 return keepApart(Writes, *One, Others, *Another);
               });
         });
}

Dependence Tester::run() {
  if (List.Obstacle)
    return {.Reason =
                llvm::formatv("at line {0}, {1}", lineOf(U, List.Obstacle),
                              List.ObstacleText),
            .Advice = "if the order of iterations does not matter, add "
                      "'#pragma acc loop independent'"};
  auto Refusal = [&] {
    return Dependence{.Reason = Result.Reason, .Advice = Result.Advice};
  };
  if (!countersStayInRange() || !operandsAreSafe())
    return Refusal();
  Result.ControlInDoubt = !Conditions.empty() || !Result.MustBePositive.empty();
  if (!Result.ControlInDoubt)
    Result.Reason = Result.Advice = "";

  const std::vector<Group> Groups = groupAccesses();
  std::vector<std::vector<const Group *>> ByBase(Groups.size());
  for (const Group &Each : Groups)
    ByBase[Each.Base].push_back(&Each);
  std::vector<bool> Separate;
  for (const std::vector<const Group *> &Same : ByBase)
    Separate.push_back(Many && !Same.empty() && separatesIterations(Same));

  for (const Group &Write : Groups) {
    if (!Write.Access.Writes)
      continue;
    for (const Group &Other : Groups)
      if ((!Other.Access.Writes || &Other >= &Write) &&
          (Write.Base != Other.Base || !Separate[Write.Base]) &&
          !keepApart(Write, Other))
        return Refusal();
  }
  Result.Independent = true;
  for (const Polynomial &Condition : Conditions)
    if (llvm::none_of(Conditions, [&](const Polynomial &Stronger) {
          return (Condition - Stronger).constant() > 0;
        }))
      Result.MustBePositive.push_back(Bounds.express(Condition + 1));
  return std::move(Result);
}

Dependence findDependence(const Unit &U, const LoopForm &Loop,
                          const LoopSetting &Setting) {
  std::unique_ptr<AccessList> List =
      accessesOfLoop(U, Loop, Setting.Kernel, Setting);
  // What the kernel did before the loop cannot be relied on, then.
  bool Disturbed = List->Disturbs;
  if ((Disturbed && Setting.Kernel != Loop.Loop) || List->Counter == 0)
    List = accessesOfLoop(U, Loop, Loop.Loop, Setting);
  return Tester(U, *List, Setting, Disturbed).run();
}

} // namespace acc2cuda
