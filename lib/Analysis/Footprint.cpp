#include "acc2cuda/Analysis/Footprint.h"

#include "Aliasing.h"

using namespace clang;

namespace acc2cuda {

Footprint::Footprint(const Unit &U, const LoopForm &Loop,
                     const LoopSetting &Setting)
    : U(U), Kernel(Setting.Kernel),
      List(accessesOfLoop(U, Loop, Loop.Loop, Setting)),
      Aliases(std::make_unique<Aliasing>(
          U, List->Symbols, effectsOf(U, Setting.Region), Setting.IsSheltered)),
      Direction(Loop.Index.ConstantStep == -1 ? -1 : 1) {
  for (auto [Position, Access] : llvm::enumerate(List->All))
    All.push_back({Access.Source, Access.Site, Access.Writes,
                   Access.Privatised != nullptr, unsigned(Position)});
}

Footprint::~Footprint() = default;

StringRef Footprint::obstacle() const {
  // Users compare each pair.
  constexpr size_t MostTouches = 500;
  if (List->Obstacle)
    return List->ObstacleText;
  if (List->Disturbs)
    return "it stores a pointer";
  if (All.size() > MostTouches)
    return "it has too many accesses";
  return llvm::all_of(All, [](const Touch &T) { return T.Site && T.Source; })
             ? ""
             : "an access is not followed";
}

bool Footprint::hostCanName(const Expr *Name) const {
  if (!Name)
    return false;
  Name = Name->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Name))
    return hostCanName(Member->getBase());
  const VarDecl *V = variableOf(Name);
  const Effects &Whole = effectsOf(U, Kernel);
  return !V || (!Whole.declares(V) && (!Name->getType()->isPointerType() ||
                                       !Whole.of(V).mayChange()));
}

bool Footprint::areApart(const Touch &Write, const Touch &Other,
                         std::vector<AliasPair> *Tests) const {
  const MemoryAccess &A = List->All[Write.Position],
                     &B = List->All[Other.Position];
  const Overlap Shared = Aliases->overlapOf(A, B);
  auto Differ = [](const std::pair<Polynomial, Polynomial> &Pair) {
    return Pair.first.constant() && Pair.second.constant() &&
           Pair.first != Pair.second;
  };
  if (!Shared.Possible || (A.Privatised && B.Privatised) ||
      llvm::any_of(Shared.Subscripts, Differ))
    return true;
  const Expr *First = A.Where.Name, *Second = B.Where.Name;
  if (!Tests || !Shared.DifferentBases || !hostCanName(First) ||
      !hostCanName(Second) || sameExpression(U, First, Second))
    return false;
  Tests->push_back({First, Second});
  return true;
}

bool Footprint::areNeighbours(const Touch &A, const Touch &B) const {
  const Overlap Shared =
      Aliases->overlapOf(List->All[A.Position], List->All[B.Position]);
  return !Shared.DifferentBases &&
         llvm::any_of(Shared.Subscripts, [](const auto &Pair) {
           return (Pair.first - Pair.second).constant().value_or(0) != 0;
         });
}

bool Footprint::areSame(const Touch &A, const Touch &B) const {
  const Place &Where = List->All[A.Position].Where;
  return !Where.Blurred && Where == List->All[B.Position].Where;
}

bool Footprint::follows(const Touch &Read, const Touch &Write) const {
  const std::optional<std::pair<size_t, int64_t>> Slope = slopeOf(Write);
  if (!Slope)
    return false;
  Place Before = List->All[Write.Position].Where;
  Polynomial &Index = Before.Path[Slope->first].Index;
  Index = Index - Slope->second;
  return Before == List->All[Read.Position].Where;
}

bool Footprint::isFixed(const Touch &T) const {
  return !List->All[T.Position].Where.varies();
}

bool Footprint::isNamed(const Touch &T) const {
  const Place &Where = List->All[T.Position].Where;
  ArrayRef<Step> Path = Where.Path;
  const VarDecl *V = Where.Start.Variable;
  if (Path.size() >= 2 && Path[1].Index == 0 &&
      (Where.Start.What == Root::Kind::This ||
       (V && V->getType()->isReferenceType())))
    Path = Path.drop_front(2);
  return !Where.varies() &&
         llvm::all_of(Path, [](const Step &S) { return S.Member != nullptr; });
}

std::optional<std::pair<size_t, int64_t>>
Footprint::slopeOf(const Touch &T) const {
  const Place &Where = List->All[T.Position].Where;
  if (Where.Blurred || Where.Start.Varies || List->Counter == 0)
    return std::nullopt;
  std::optional<std::pair<size_t, int64_t>> Found;
  for (auto [Position, Next] : llvm::enumerate(Where.Path)) {
    if (!Next.Index.varies())
      continue;
    const std::optional<Polynomial> Slope =
        Next.Index.coefficient(List->Counter);
    const int64_t Elements = Slope ? Slope->constant().value_or(0) : 0;
    if (Found || !Elements || Position < Where.baseLength() ||
        Next.Index.substitute(List->Counter, 0).varies())
      return std::nullopt;
    Found = {Position, Elements * Direction};
  }
  return Found;
}

bool Footprint::isContiguous(const Touch &T) const {
  const std::optional<std::pair<size_t, int64_t>> Slope = slopeOf(T);
  const MemoryAccess &Access = List->All[T.Position];
  if (!Slope || Slope->second != 1 ||
      Slope->first + 1 != Access.Where.Path.size())
    return false;
  // It may be only the base class of an element.
  const QualType Element = Access.Where.types().back();
  return !Access.Type->isRecordType() ||
         (!Element.isNull() &&
          U.Context.hasSameUnqualifiedType(Element, Access.Type));
}

} // namespace acc2cuda
