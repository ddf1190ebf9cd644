// Spreads independent loops over the grid and the block.
//
// Levels that the user names are kept. The rest go where neighbouring threads
// will touch neighbouring memory: a tight nest becomes a grid of two or three
// dimensions, and an innermost parallel loop takes all threads that are left.

#include "Contiguity.h"
#include "Reshape.h"
#include "Routines.h"

#include "acc2cuda/Analysis/Reach.h"

using namespace clang;

namespace acc2cuda {
namespace {

enum : unsigned {
  GangX = 1,
  GangY = 2,
  GangZ = 4,
  AnyGang = 7,
  Worker = 8,
  Vector = 16
};
using Nest = std::vector<Loop *>;

/// A shorter loop would leave most of a warp idle.
constexpr int64_t FewestLanes = 16;
/// With fewer rows than this, a warp for each would leave most of a GPU idle.
constexpr int64_t FewestWarpRows = 2048;

unsigned levelsOf(const Directive *D) {
  if (!D)
    return 0;
  return (D->Gang ? 1U << (D->Gang->Dim - 1) : 0) | (D->Worker ? Worker : 0U) |
         (D->Vector ? Vector : 0U);
}

bool isVector(const Directive *Routine) { return levelsOf(Routine) == Vector; }

class Mapper {
public:
  explicit Mapper(Planner &P);
  void map(Loop &L, unsigned Free);
  bool spreadAroundGangs(Loop &Head);

private:
  Nest gatherNest(Loop &Head) const;
  Nest nearestIndependent(const Loop &L) const;
  unsigned levelsNamedInside(const Loop &L) const;
  bool isWorthLanes(const Loop &L) const;
  bool holdsAtomic(const Loop &L) const;
  bool prefersInnerLanes(const Nest &Loops) const;
  bool reusesGangStorage(const Nest &Loops) const;
  bool wantsWarpPerRow(const Nest &Loops) const;
  bool isRectangular(const Nest &Loops) const;
  Loop *mostContiguous(const Nest &Loops) const;
  void spreadOverAxes(Nest Loops, Spread Over);
  void spread(const Nest &Loops, Spread Over);
  static void fold(const Nest &Loops, Spread Over);

  Planner &P;
  const Unit &U;
  /// The kernel's only parallel nest may use all three axes of the grid.
  bool OwnsGrid = false;
  bool SizesGiven = false;
};

Mapper::Mapper(Planner &P) : P(P), U(P.U) {
  if (!P.Region)
    return;
  SizesGiven = P.Region->VectorLength || P.Region->NumWorkers;
  auto IsTop = [](const Loop &L) {
    const Loop *Around = L.Parent;
    while (Around && !Around->Independent)
      Around = Around->Parent;
    return L.Independent && !Around;
  };
  const bool CallsRoutines = P.K.Top != Team::Thread || P.K.CallsGangRoutine;
  OwnsGrid = P.Region->NumGangs.empty() && !CallsRoutines &&
             llvm::count_if(P.K.Loops, IsTop) == 1;
}

/// \p Head and the tight loops inside it that share its levels.
Nest Mapper::gatherNest(Loop &Head) const {
  Nest Loops{&Head};
  unsigned Levels = levelsOf(Head.Annotation);
  for (Loop *Inner = Head.tightChild(); Inner && Inner->Independent;
       Inner = Inner->tightChild()) {
    unsigned InnerLevels = levelsOf(Inner->Annotation);
    // PGI reads a level that is named twice as a second dimension.
    bool Repeats = P.Region && (Levels & InnerLevels);
    bool Unnamed = !InnerLevels && !(Levels & (Worker | Vector)) &&
                   !(Levels && Inner->Annotation);
    bool ReducesPart =
        llvm::any_of(reductionClauses(*Inner), [](const auto &Item) {
          return !Item.Ref.namesVariable() || !Item.Ref.Bounds.empty();
        });
    bool Collapsed =
        Inner->CollapsedBy && Inner->CollapsedBy == Loops.back()->directive();
    // A few lanes would only queue up at the same atomics.
    if (Unnamed && !isWorthLanes(*Inner) && holdsAtomic(*Inner))
      Unnamed = false;
    if (!Collapsed && (ReducesPart || !(Repeats || Unnamed)))
      break;
    if (!Collapsed && Unnamed && (!OwnsGrid || Loops.size() == 3) &&
        !isRectangular({&Head, Inner}))
      break;
    Loops.push_back(Inner);
    Levels |= InnerLevels;
  }
  return Loops;
}

Nest Mapper::nearestIndependent(const Loop &L) const {
  Nest Found;
  for (Loop *Child : L.Children)
    llvm::append_range(Found, Child->Independent ? Nest{Child}
                                                 : nearestIndependent(*Child));
  return Found;
}

unsigned Mapper::levelsNamedInside(const Loop &L) const {
  unsigned Levels = 0;
  walkEvaluated(L.Body, [&](const Stmt *S) {
    if (const Loop *Inner = P.K.loopAt(S); Inner && Inner->Independent)
      Levels |= levelsOf(Inner->Annotation);
    if (const Directive *Routine = parallelRoutineOf(U, S))
      Levels |= levelsOf(Routine) | Vector | (isVector(Routine) ? 0U : Worker) |
                (Routine->Gang ? GangX : 0U);
    return true;
  });
  return Levels;
}

bool Mapper::isWorthLanes(const Loop &L) const {
  int64_t Trips = 1;
  for (const Loop *Inner = &L;
       Inner && Inner->Independent && Trips < FewestLanes;
       Inner = Inner->tightChild())
    Trips *=
        std::min(Inner->Form->ConstantTrips.value_or(FewestLanes), FewestLanes);
  return Trips >= FewestLanes;
}

bool Mapper::holdsAtomic(const Loop &L) const {
  bool Found = false;
  walk(L.Body,
       [&](const Stmt *S) { return !(Found |= P.K.Atomics.contains(S)); });
  return Found;
}

/// Whether a loop inside the nest would make better use of the lanes.
bool Mapper::prefersInnerLanes(const Nest &Loops) const {
  return llvm::any_of(nearestIndependent(*Loops.back()), [&](Loop *Inner) {
    if (!isWorthLanes(*Inner))
      return false;
    if (Inner->Annotation && levelsOf(Loops.front()->Annotation))
      return true;
    Nest InnerNest = gatherNest(*Inner);
    int Gain = contiguity(U, *mostContiguous(InnerNest), Inner->Body);
    int Best = INT_MIN;
    for (const Loop *Outer : Loops)
      Best = std::max(Best, contiguity(U, *Outer, Inner->Body));
    return Gain > Best ||
           (Gain == Best && Inner->Annotation && Loops.size() == 1);
  });
}

/// Iterations that one gang runs in turn may use its private data as scratch.
/// Threads that we add would race on it.
bool Mapper::reusesGangStorage(const Nest &Loops) const {
  const Loop &Head = *Loops.front(), &Innermost = *Loops.back();
  bool NamesGang = levelsOf(Head.Annotation) & AnyGang;
  if (Head.Analyzed)
    return false;
  if (NamesGang &&
      (Head.Annotation->Gang->Static || reachOf(U, Head.Body).AsksForPosition))
    return true;
  const Effects &Body = effectsOf(U, Innermost.Body);
  for (const auto &[V, Use] : Body.Variables) {
    auto IsOwn = [V](const Loop *L) {
      return privatizes(*L, V) ||
             llvm::any_of(reductionClauses(*L),
                          [V](const auto &Item) { return Item.Ref.Root == V; });
    };
    bool Section = false, Copied = !P.isMapped(V);
    if (const VarRef *Ref = P.privateClause(V))
      Section = !Ref->Bounds.empty();
    for (const Loop *Around = Head.Parent; Around; Around = Around->Parent)
      for (const VarRef &Ref : privateClauses(*Around))
        if (Ref.Root == V) {
          Copied = true;
          Section = !Ref.Bounds.empty();
        }
    if (!Copied || Body.declares(V) || llvm::any_of(Loops, IsOwn) ||
        !(Use.mayChange() || (Section && Use.WrittenThrough)) ||
        !P.freeUse(Innermost.Body, V))
      continue;
    if (isScalar(V) && !Section) {
      auto Role = Head.Scalars.find(V);
      if (NamesGang && Role != Head.Scalars.end() && Use.Written &&
          !Use.Atomic &&
          (Role->second == ScalarRole::Shared ||
           Role->second == ScalarRole::PerThread ||
           (Role->second == ScalarRole::WriteBack &&
            flowOf(U, Head.Body, V).Exposed)))
        return true;
      continue;
    }
    int Mentions = 0;
    walk(Innermost.Body, [&](const Stmt *S) {
      const auto *E = dyn_cast<Expr>(S);
      Mentions += isa<DeclRefExpr>(S) && variableOf(E) == V;
      const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
      Mentions -= Element && variableOf(Element->getBase()) == V &&
                  followsIndex(Element->getIdx(), Innermost.Form->Index.Var);
      return true;
    });
    if (Mentions > 0 && Use.Read && !Use.Atomic)
      return true;
  }
  return false;
}

/// A warp reduces a row with shuffles alone, where a block needs barriers.
bool Mapper::wantsWarpPerRow(const Nest &Loops) const {
  const Loop &Head = *Loops.front();
  if (SizesGiven || Loops.size() > 1 || levelsOf(Head.Annotation) ||
      Head.Form->ConstantTrips.value_or(FewestWarpRows) < FewestWarpRows)
    return false;
  return llvm::all_of(nearestIndependent(Head),
                      [&](const Loop *Inner) {
                        return !Inner->Annotation ||
                               !Inner->Annotation->Vector ||
                               !Inner->Annotation->Vector->Count;
                      }) &&
         llvm::any_of(nearestIndependent(Head), [&](const Loop *Inner) {
           return llvm::any_of(Inner->Scalars, [&](const auto &Entry) {
             auto Outer = Head.Scalars.find(Entry.first);
             return Entry.second == ScalarRole::Reduced &&
                    (Outer == Head.Scalars.end() ||
                     Outer->second == ScalarRole::Private);
           });
         });
}

bool Mapper::isRectangular(const Nest &Loops) const {
  const Effects &Whole = effectsOf(U, Loops.front()->For);
  return llvm::all_of(llvm::drop_begin(Loops), [&](const Loop *Inner) {
    return llvm::none_of(
        effectsOf(U, Inner->Form->inputs()).Variables, [&](const auto &Use) {
          return Whole.declares(Use.first) ||
                 (isScalar(Use.first) && Whole.of(Use.first).mayChange());
        });
  });
}

Loop *Mapper::mostContiguous(const Nest &Loops) const {
  return *std::max_element(Loops.rbegin(), Loops.rend(), [&](Loop *A, Loop *B) {
    return contiguity(U, *A, Loops.back()->Body) <
           contiguity(U, *B, Loops.back()->Body);
  });
}

/// One axis for each of up to three loops; any others run in order.
void Mapper::spreadOverAxes(Nest Loops, Spread Over) {
  const Directive *Head = Loops.front()->Annotation;
  bool Named = llvm::any_of(llvm::drop_begin(Loops), [](const Loop *L) {
    return levelsOf(L->Annotation);
  });
  bool Tiled = Head && !Head->Tile.empty();
  // The sizes of a square tile suit its loops in any order.
  const bool Square =
      Tiled && P.K.Reshaped && llvm::all_of(Head->Tile, [&](const Expr *Edge) {
        return constantOf(U, Edge) == constantOf(U, Head->Tile[0]) &&
               (!Edge || constantOf(U, Edge));
      });
  if (Over.Threads && !Named && (!Tiled || Square)) {
    auto Best = llvm::find(Loops, mostContiguous(Loops));
    if (Square && *Best != Loops.back())
      P.K.Reshaped->Moved = true;
    std::rotate(Best, Best + 1, Loops.end());
  }
  while (Loops.size() > 3)
    Loops.erase(
        std::min_element(Loops.rbegin() + 1, Loops.rend(),
                         [](const Loop *A, const Loop *B) {
                           return A->Form->ConstantTrips.value_or(INT64_MAX) <
                                  B->Form->ConstantTrips.value_or(INT64_MAX);
                         })
            .base() -
        1);
  for (auto [Axis, L] : llvm::enumerate(llvm::reverse(Loops)))
    L->Over = {unsigned(Axis), Over.Threads ? 1U << Axis : 0};
}

/// One counter runs through all of the loops.
void Mapper::fold(const Nest &Loops, Spread Over) {
  Loop &Head = *Loops.front();
  Head.Over = Over;
  Head.Folded.assign(Loops.begin() + 1, Loops.end());
  for (Loop *Inner : Head.Folded)
    Inner->Joined = Inner->IsFolded = true;
}

/// In `kernels`, PGI reads `gang(n)` as one axis of the grid. The independent
/// loops around that loop, and the tiles inside it, then get the other axes.
bool Mapper::spreadAroundGangs(Loop &Head) {
  if (!P.inKernels() || !P.K.Reshaped || !OwnsGrid || P.K.Obstacle)
    return false;
  std::vector<Nest> Groups;
  for (Loop *L = &Head; L && L->Independent; L = L->tightChild())
    (L->CollapsedBy ? Groups.back() : Groups.emplace_back()).push_back(L);
  auto Named = [](const Nest &Group) {
    return levelsOf(Group.front()->Annotation);
  };
  auto NamesGang = [&](const Nest &Group) {
    return (Named(Group) & AnyGang) != 0;
  };
  if (Groups.size() < 2 || Groups.size() > 3 ||
      llvm::count_if(Groups, NamesGang) != 1)
    return false;
  const Nest &Last = Groups.back(), &Gangs = *llvm::find_if(Groups, NamesGang);
  const LevelClause &Clause = *Gangs.front()->Annotation->Gang;
  const bool Tiled =
      Last.front()->Annotation && !Last.front()->Annotation->Tile.empty();
  if (Clause.Static || levelsNamedInside(*Last.back()) ||
      (&Gangs == &Groups.front() &&
       (Named(Last) || (!Tiled && !Clause.Count))) ||
      prefersInnerLanes(Last) || reusesGangStorage(Last))
    return false;
  for (const Nest &Group : Groups)
    if ((Named(Group) & ~(GangX | (&Group == &Last ? Vector : 0U))) ||
        !isRectangular(Group) || llvm::any_of(Group, [](const Loop *L) {
          return L->Form->Range || !reductionClauses(*L).empty() ||
                 !privateClauses(*L).empty() ||
                 llvm::any_of(L->Scalars, [](const auto &Entry) {
                   return Entry.second != ScalarRole::Private;
                 });
        }))
      return false;
  unsigned Axis = 0;
  for (const Nest &Group : llvm::reverse(Groups))
    fold(Group, {Named(Group) == Vector ? std::nullopt : std::optional(Axis++),
                 &Group == &Last ? ThreadsX : 0U});
  P.K.Reshaped->Done.emplace_back(
      "Spread over the whole grid: the loops around and inside the 'gang' loop "
      "have axes of their own");
  return true;
}

void Mapper::spread(const Nest &Loops, Spread Over) {
  Loop &Head = *Loops.front();
  for (Loop *Inner : llvm::drop_begin(Loops))
    Inner->Joined = true;
  if (Over.Grid && Head.Annotation && Head.Annotation->Gang)
    Head.Chunk = Head.Annotation->Gang->Chunk;
  // One counter for several loops takes the count of each before any starts.
  bool Foldable =
      isRectangular(Loops) &&
      llvm::none_of(Loops, [](const Loop *L) { return L->Form->Range; });
  bool WholeAxes = Over.Threads == 0 || Over.Threads == ThreadsX;
  if (Loops.size() > 1 && OwnsGrid && Over.Grid == 0U && WholeAxes &&
      !Head.Chunk && !(levelsOf(Head.Annotation) & (GangY | GangZ)) &&
      (!Head.Parent || P.teamInside(Head.Parent) == P.K.Top) &&
      llvm::none_of(P.K.Loops, [](const Loop &L) { return L.Over.Grid; })) {
    spreadOverAxes(Loops, Over);
  } else if (Loops.size() == 1 || Foldable) {
    fold(Loops, Over);
  } else if (Over.Grid && (Over.Threads & ThreadsX)) {
    Head.Over.Grid = Over.Grid;
    Loops.back()->Over.Threads = Over.Threads;
  } else {
    Head.Over = Over;
  }
}

/// Gives the nest at \p L some of the levels in \p Free, and its inner loops
/// those that are left below them.
void Mapper::map(Loop &L, unsigned Free) {
  Nest Loops{&L};
  unsigned Taken = 0;
  if (L.Independent && Free) {
    Loops = gatherNest(L);
    unsigned Named = 0, Inside = levelsNamedInside(*Loops.back());
    for (const Loop *Each : Loops)
      Named |= levelsOf(Each->Annotation);
    // Of two loops that name the lanes, the inner one gets them.
    Taken = Named & Free & ~(Inside & (Worker | Vector));
    unsigned Spare = Free & ~Inside;
    // Levels that no clause here or inside names: first the gangs, then the
    // lanes, or else the warps if an inner loop is to have the lanes.
    if (!Named || (P.inKernels() && !(Named & AnyGang)))
      Taken |= Spare & GangX;
    bool Worthwhile = Taken || Named || isWorthLanes(L);
    if (!(Taken & Vector) && Worthwhile &&
        ((Taken & Worker) || !reusesGangStorage(Loops))) {
      if ((Spare & Vector) && !(Inside & (Worker | AnyGang)) &&
          !((Taken || (Spare & Worker)) && prefersInnerLanes(Loops)))
        Taken |= Vector;
      else if (!Named && !(Inside & AnyGang) &&
               (!Taken || wantsWarpPerRow(Loops)))
        Taken |= Spare & Worker;
    }
    Spread Over;
    if (Taken & AnyGang)
      Over.Grid = llvm::countr_zero(Taken);
    Over.Threads = Taken & Vector ? ThreadsX : Taken & Worker ? ThreadsY : 0U;
    if (Over.any())
      spread(Loops, Over);
    else
      Loops = {&L};
    // Inside, only lower levels are free, and of the grid only lower axes.
    Free &= ~Taken;
    if (Taken & AnyGang)
      Free &= ~AnyGang | ((Taken & AnyGang) - 1);
    if (Taken & (Worker | Vector))
      Free &= Taken & Vector ? 0U : Vector;
  }
  // The gangs of a `kernels` region could not wait for each other.
  if (P.inKernels())
    Free &= ~AnyGang;
  for (Loop *Child : Loops.back()->Children)
    map(*Child, Free);
}

bool isUnderWorkerClause(const Planner &P, const Stmt *S) {
  for (; S; S = P.Live.parentOf(S))
    if (const Directive *D = P.U.Directives.at(S); D && D->Worker)
      return true;
  return false;
}

/// A function cannot know the level of a lambda that it is given, but must
/// state that of a routine that it names.
bool lacksDirective(const Planner &P, const Stmt *Call) {
  const FunctionDecl *Callee = calleeOf(P.U, Call);
  return !P.U.Directives.routineOf(P.Function) && !isLambda(P.Function) &&
         !P.Function->isImplicit() && P.U.Directives.routineOf(Callee) &&
         !isLambda(Callee);
}

} // namespace

void mapLoops(Planner &P) {
  Kernel &K = P.K;
  unsigned Free = AnyGang | Worker | Vector;
  if (!P.Region) {
    unsigned Level = levelsOf(routineLevelOf(P.U, P.Function));
    Free = !Level            ? 0
           : Level & AnyGang ? Vector | (2 * (Level & AnyGang) - 1)
                             : Vector;
    K.Top = Level ? Team::Vector : Team::Thread;
  } else if (P.inKernels() && !K.onlyLoop()) {
    Free &= ~AnyGang;
  }
  // A routine's lanes are a whole block, unless a worker loop calls it.
  for (const Stmt *Root : K.Code)
    walkEvaluated(Root, [&](const Stmt *S) {
      const Directive *Routine = parallelRoutineOf(P.U, S);
      if (Routine && !P.Region && (!Free || lacksDirective(P, S)))
        P.U.error(S->getBeginLoc(),
                  "a function that calls a gang, worker or vector routine "
                  "needs a 'routine' directive of at least that level");
      if (!Routine || !P.Region || P.Region->isSerial())
        return true;
      K.Top = Team::Block;
      K.CallsGangRoutine |= Routine->Gang && (Free & AnyGang);
      if (!isVector(Routine) || !isUnderWorkerClause(P, S))
        Free &= ~Worker;
      return true;
    });
  if (K.Obstacle) {
    Free &= AnyGang;
    K.Top = Team::Thread;
  }
  Mapper Loops(P);
  for (Loop *L : K.Outermost)
    if (L != K.onlyLoop() || !Loops.spreadAroundGangs(*L))
      Loops.map(*L, Free);
  for (const Loop &L : K.Loops) {
    if (L.Over.Threads && P.Region)
      K.Top = Team::Block;
    if (L.isPartitioned() && L.Analyzed) {
      llvm::append_range(K.Assumptions, L.Proof.MustBeDisjoint);
      llvm::append_range(K.MustBePositive, L.Proof.MustBePositive);
    }
  }
}

} // namespace acc2cuda
