// Checks that every conflict has a barrier. Unlike placeBarriers, this assumes
// nothing of jumps and loops: it carries the pending accesses along every edge
// of the control flow, until they stop growing.

#include "Passes.h"

#include "clang/AST/Stmt.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = Node::Kind;

/// Accesses since the last barrier, by the first thread alone and by any.
struct State {
  Traffic ByLeader, ByAll;

  void add(const State &Other) {
    ByLeader.add(Other.ByLeader);
    ByAll.add(Other.ByAll);
  }
  bool operator==(const State &) const = default;
};

class RaceFinder {
public:
  std::optional<Fault> run(const Node &Tree);

private:
  /// Where jumps land: a node's start or end, or a label.
  using Target = std::pair<const void *, bool>;
  static Target startOf(const void *At) { return {At, false}; }
  static Target endOf(const Node *N) { return {N, true}; }

  void jump(Target To);
  void land(Target At) { Now.add(Arrivals[At]); }
  void access(const Node &N, bool LeaderOnly);
  void expression(const Node &N);
  void header(const Node &N, std::optional<bool> Repeats = std::nullopt);
  void teamBody(const Node &Body);
  void repeat(const Node &N);
  void leave(const Node &N);
  void visit(const Node &N);

  State Now;
  std::map<Target, State> Arrivals;
  bool Grew = false;
  /// What `break` ends, what `continue` goes on with, and whose cases are here.
  const Node *Broken = nullptr, *Continued = nullptr, *Switch = nullptr;
  std::optional<Fault> Found;
};

void RaceFinder::jump(Target To) {
  const State Before = Arrivals[To];
  Arrivals[To].add(Now);
  Grew |= Arrivals[To] != Before;
}

void RaceFinder::access(const Node &N, bool LeaderOnly) {
  if (!Found && (Now.ByAll.conflictsWith(N.Shared) ||
                 (!LeaderOnly && Now.ByLeader.conflictsWith(N.Shared))))
    Found = {&N, "no barrier parts this from an access that it conflicts with"};
  (LeaderOnly ? Now.ByLeader : Now.ByAll).add(N.Shared);
}

/// An operand may not be evaluated, so its barriers settle only its own
/// accesses.
void RaceFinder::expression(const Node &N) {
  if (N.Is == Kind::Once)
    return;
  const State Before = Now;
  if (N.Fenced)
    Now = {};
  header(N);
  access(N, /*LeaderOnly=*/false);
  if (N.Fenced || N.Synced)
    Now = Before;
}

void RaceFinder::header(const Node &N, std::optional<bool> Repeats) {
  if (llvm::count_if(N.Children, std::mem_fn(&Node::isExpression)) == 1 &&
      N.Children.front().Is == Kind::Once && !N.Shared.any() && !Repeats &&
      !N.isExpression())
    Now = {};
  for (const Node &Child : N.Children)
    if (Child.isExpression() &&
        Repeats.value_or(Child.Repeats) == Child.Repeats)
      expression(Child);
}

/// The iterations of a parallel loop meet only in their team's storage.
void RaceFinder::teamBody(const Node &Body) {
  llvm::SaveAndRestore Outside(Now, State());
  llvm::SaveAndRestore Next(Continued, &Body);
  if (Body.Reused)
    land(startOf(&Body));
  visit(Body);
  jump(startOf(&Body));
}

void RaceFinder::repeat(const Node &N) {
  llvm::SaveAndRestore End(Broken, &N);
  llvm::SaveAndRestore Next(Continued, &N);
  header(N, /*Repeats=*/false);
  land(startOf(&N));
  header(N, /*Repeats=*/true);
  jump(endOf(&N));
  visit(N.Children.back());
  jump(startOf(&N));
  Now = Arrivals[endOf(&N)];
}

void RaceFinder::leave(const Node &N) {
  header(N);
  if (isa<BreakStmt>(N.Code))
    jump(endOf(Broken));
  else if (isa<ContinueStmt>(N.Code))
    jump(startOf(Continued));
  else if (const auto *Goto = dyn_cast<GotoStmt>(N.Code))
    jump(startOf(Goto->getLabel()->getStmt()));
  Now = {};
}

void RaceFinder::visit(const Node &N) {
  switch (N.Is) {
  case Kind::Barrier:
  case Kind::Broadcast:
    Now = {};
    return;
  case Kind::Guard:
    for (const Node &Child : N.Children)
      access(Child, /*LeaderOnly=*/true);
    return;
  case Kind::Nest:
    access(N, /*LeaderOnly=*/false);
    return forEachNode(N, [&](const Node &Inner) {
      if (Inner.Is == Kind::Combine && Inner.L == N.L)
        Now = {};
      if (Inner.Is != Kind::Sequence || Inner.By == Team::Thread)
        return true;
      teamBody(Inner);
      return false;
    });
  case Kind::Repeat:
  case Kind::Strips:
    return repeat(N);
  case Kind::Branch: {
    header(N);
    const State Entry = Now;
    const auto IsBranch = [](const Node &Child) {
      return Child.Is == Kind::Sequence;
    };
    if (llvm::count_if(N.Children, IsBranch) < 2)
      jump(endOf(&N));
    for (const Node &Child : llvm::make_filter_range(N.Children, IsBranch)) {
      Now = Entry;
      visit(Child);
      jump(endOf(&N));
    }
    return land(endOf(&N));
  }
  case Kind::Switch: {
    llvm::SaveAndRestore End(Broken, &N);
    llvm::SaveAndRestore Cases(Switch, &N);
    header(N);
    jump(startOf(&N));
    jump(endOf(&N));
    visit(N.Children.back());
    return land(endOf(&N));
  }
  case Kind::Label:
    land(isa<SwitchCase>(N.Code) ? startOf(Switch) : startOf(N.Code));
    return visit(N.Children.back());
  case Kind::Jump:
    return leave(N);
  default:
    if (N.isList())
      return (void)llvm::for_each(N.Children,
                                  [&](const Node &Child) { visit(Child); });
    header(N);
    access(N, /*LeaderOnly=*/false);
    if (N.Is == Kind::Copy && N.Shared.Writes)
      Now = {};
  }
}

std::optional<Fault> RaceFinder::run(const Node &Tree) {
  do {
    Grew = false;
    Now = {{}, {Tree.Reused, Tree.Reused}};
    visit(Tree);
  } while (Grew && !Found);
  return Found;
}

} // namespace

std::optional<Fault> findRace(const Node &Tree) {
  return RaceFinder().run(Tree);
}

} // namespace acc2cuda
