// Gang, worker and vector routines (OpenACC 3.3, 2.15.1). All threads of the
// caller's team enter one. A lambda has no place for a directive when it is an
// argument, so it takes the level of what it calls:
//
//   each_team(n, [=](int t) { ramp(rows[t]); });    // vector, as `ramp` is

#include "Routines.h"
#include "Planner.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace acc2cuda {
namespace {

int rankOf(const Directive *D) {
  return !D ? 0 : D->Gang ? 2 + D->Gang->Dim : D->Worker ? 2 : bool(D->Vector);
}

const FunctionDecl *parallelDestructorOf(const Unit &U, QualType T) {
  const auto *Class = T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const FunctionDecl *Destructor =
      Class && Class->hasDefinition() && !Class->hasTrivialDestructor()
          ? Class->getDestructor()
          : nullptr;
  return routineLevelOf(U, Destructor) ? Destructor : nullptr;
}

/// The part of a plan that shows in the routine's text.
std::string outline(const Kernel &K) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  forEachNode(K.Tree, [&](const Node &N) {
    if (N.Is < Node::Kind::Scope && N.Is != Node::Kind::Parallel && !N.Synced &&
        !N.Fenced)
      return true;
    const Node &Anchor = N.Code || N.Children.empty() ? N : N.Children.front();
    Out << int(N.Is) << ' ' << N.Children.size() << ' '
        << (Anchor.Code ? Anchor.Code->getBeginLoc().getRawEncoding() : 0)
        << ';';
    return true;
  });
  return Text;
}

} // namespace

bool isLambda(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return Method && Method->getParent()->isLambda();
}

void walkEvaluated(const Stmt *Root,
                   llvm::function_ref<bool(const Stmt *)> Visit) {
  walk(Root, [&](const Stmt *S) {
    if (!Visit(S))
      return false;
    if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
      walkEvaluated(Argument->getExpr(), Visit);
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S))
      walkEvaluated(Member->getExpr(), Visit);
    else if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      for (const Expr *Value : Lambda->capture_inits())
        walkEvaluated(Value, Visit);
    const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S);
    return !isa<LambdaExpr, CXXNoexceptExpr>(S) &&
           (!Size || Size->getTypeOfArgument()->isVariablyModifiedType());
  });
}

const FunctionDecl *calleeOf(const Unit &U, const Stmt *S) {
  const FunctionDecl *Callee = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(S))
    Callee = Call->getDirectCallee();
  else if (const auto *Construction = dyn_cast<CXXConstructExpr>(S))
    Callee = Construction->getConstructor();
  else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(S))
    Callee = parallelDestructorOf(U, Temporary->getType());
  else if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    for (const Decl *D : Declaration->decls())
      if (const auto *V = dyn_cast<VarDecl>(D); V && !Callee)
        Callee = parallelDestructorOf(U, V->getType());
  // What runs on the device is the function that it is bound to.
  const Directive *Routine = Callee ? U.Directives.routineOf(Callee) : nullptr;
  return Routine && Routine->Bind && U.Directives.routineOf(Routine->Bind)
             ? Routine->Bind
             : Callee;
}

const Directive *routineLevelOf(const Unit &U, const FunctionDecl *F) {
  if (!F)
    return nullptr;
  if (const Directive *Own = U.Directives.routineOf(F))
    return rankOf(Own) ? Own : nullptr;
  if (!F->hasBody(F) || F->isTemplated() || U.Options.FirstReleaseLaunches)
    return nullptr;
  const Directive *Level = nullptr;
  auto Raise = [&](const Directive *D) {
    if (rankOf(D) > rankOf(Level))
      Level = D;
  };
  llvm::for_each(effectsOfFunction(U, F).ParallelRoutines, Raise);
  // Its other loops may run in order, but each gang must take only its share.
  if (isLambda(F))
    walkEvaluated(F->getBody(), [&](const Stmt *S) {
      const Directive *D = U.Directives.at(S);
      if (D && !D->isCompute() && D->Gang)
        Raise(D);
      return !isa<Expr>(S) && !(D && D->isCompute());
    });
  return Level;
}

const Directive *parallelRoutineOf(const Unit &U, const Stmt *Call) {
  return routineLevelOf(U, calleeOf(U, Call));
}

bool callsParallelRoutine(const Unit &U, ArrayRef<const Stmt *> Code) {
  bool Found = false;
  for (const Stmt *Root : Code)
    walkEvaluated(Root, [&](const Stmt *S) {
      return !(Found = Found || parallelRoutineOf(U, S));
    });
  return Found;
}

SmallVector<const FunctionDecl *, 2> instancesLike(const FunctionDecl *F) {
  llvm::SmallSetVector<const FunctionDecl *, 2> Found;
  Found.insert(F);
  const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
  auto Add = [&](const FunctionDecl *Other) {
    if (Other->hasBody(Other) && !Other->isTemplated() &&
        Other->getTemplateInstantiationPattern() == Pattern)
      Found.insert(Other);
  };
  auto AddAll = [&](const Decl *D) {
    if (const auto *Template = dyn_cast_or_null<FunctionTemplateDecl>(D))
      llvm::for_each(Template->specializations(), Add);
    else if (const auto *Function = dyn_cast_or_null<FunctionDecl>(D))
      Add(Function);
  };
  if (!Pattern)
    return {F};
  AddAll(F->getPrimaryTemplate());
  if (const auto *Class =
          dyn_cast<ClassTemplateSpecializationDecl>(F->getDeclContext()))
    for (const auto *Other : Class->getSpecializedTemplate()->specializations())
      llvm::for_each(Other->decls(), AddAll);
  return Found.takeVector();
}

const Kernel *KernelPlanner::routine(const FunctionDecl *F) {
  if (!F->hasBody(F))
    return nullptr;
  if (auto Known = Routines.find(F); Known != Routines.end())
    return Known->second.get();
  auto PlanOne = [&](const FunctionDecl *Instance, TeamChoices Teams) {
    Liveness Live(U, Instance);
    return planKernel(*this, {U, Live, Instance}, Instance->getBody(), {},
                      /*AssumeDisjoint=*/false, std::move(Teams));
  };
  SmallVector<const FunctionDecl *, 2> Instances = instancesLike(F);
  // The others may never run on the device, and have no team to agree on.
  if (llvm::none_of(Instances, [&](const FunctionDecl *Each) {
        return routineLevelOf(U, Each);
      }))
    Instances = {F};
  for (const FunctionDecl *Instance : Instances)
    Routines[Instance] = nullptr;
  std::vector<std::unique_ptr<Kernel>> Plans;
  for (const FunctionDecl *Instance : Instances)
    Plans.push_back(PlanOne(Instance, {}));

  // One text serves them all.
  const bool Differ = llvm::any_of(llvm::drop_begin(Plans), [&](const auto &K) {
    return outline(*K) != outline(*Plans.front());
  });
  for (auto [Instance, K] : llvm::zip(Instances, Plans))
    Routines[Instance] =
        Differ
            ? PlanOne(Instance, {.Obstacle = Remark{F->getLocation(), Instance,
                                                    "its instantiations need "
                                                    "different barriers"}})
            : std::move(K);
  return Routines[F].get();
}

} // namespace acc2cuda
