// A `kernels` region becomes one launch for each parallel nest (OpenACC 3.3,
// 2.5.3). The host runs the loops and branches around those nests, and what
// only computes with scalars that no launch changes. The rest runs on the
// device, on one gang.

#include "Reshape.h"

#include "acc2cuda/Analysis/DeviceVariables.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = HostStep::Kind;

/// A launch for each trip of an outer loop costs more than so few lanes gain.
constexpr int64_t FewestTripsToLaunch = 16;

/// Whether the host can declare room for \p V, which one launch then fills and
/// others use.
bool canOutliveLaunch(const Unit &U, const VarDecl *V) {
  const QualType Element = U.Context.getBaseElementType(V->getType());
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  if (Class && (Class->isLambda() || !Class->hasTrivialDefaultConstructor() ||
                !Class->hasSimpleCopyAssignment()))
    return false;
  return V->hasLocalStorage() && !V->getType()->isReferenceType() &&
         V->getType().isTrivialType(U.Context) && !isa<DecompositionDecl>(V) &&
         !V->getType()->isVariablyModifiedType() && !V->hasAttr<CleanupAttr>();
}

class Splitter {
public:
  explicit Splitter(RegionContext &Around) : Around(Around), U(Around.U) {}
  std::optional<HostStep> split(const Stmt *S);
  /// Returns whether Around.OnDevice grew.
  bool noteDeviceScalars(const HostStep &Root);

private:
  struct Verdict {
    bool Parallel = false;
    bool Long = false;
    Dependence Proof;
    bool Scans = false;
  };
  bool needsOwnLaunch(const Stmt *S);
  const Verdict &judge(const Stmt *Node);
  bool holdsParallelLoop(const Stmt *S);
  bool hostCanRun(const Stmt *S,
                  std::vector<const VarDecl *> *Loaded = nullptr) const;
  std::optional<HostStep> splitBlock(const CompoundStmt *Block);
  std::optional<HostStep> splitControl(const Stmt *Node, const Stmt *S);

  RegionContext &Around;
  const Unit &U;
  std::map<const Stmt *, Verdict> Verdicts;
};

HostStep step(Kind What, const Stmt *S) { return {.What = What, .Code = {S}}; }

const Splitter::Verdict &Splitter::judge(const Stmt *Node) {
  auto [Found, New] = Verdicts.try_emplace(Node);
  if (New) {
    Kernel Trial;
    Trial.Code = {Node};
    Trial.Used = effectsOf(U, Node);
    Planner P(Around, Trial, /*AssumeDisjoint=*/true);
    findLoops(P);
    const Loop &L = Trial.Loops.front();
    bool Long = false;
    for (const Loop *Each = &L; Each && Each->Independent;
         Each = Each->tightChild())
      Long |=
          Each->Form->ConstantTrips.value_or(INT64_MAX) >= FewestTripsToLaunch;
    Found->second = {L.Independent, Long, L.Proof,
                     reshapes(Around) &&
                         mayBeScan(U, L, U.Options.ReordersFloats)};
  }
  return Found->second;
}

bool Splitter::needsOwnLaunch(const Stmt *S) {
  return isForLoop(underLoopDirective(U, S)) &&
         (judge(S).Parallel || judge(S).Scans);
}

bool Splitter::holdsParallelLoop(const Stmt *S) {
  const Stmt *For = underLoopDirective(U, S);
  if (isForLoop(For) && judge(S).Long)
    return true;
  return !isa<Expr>(For) &&
         llvm::any_of(childrenOf(For), [&](const Stmt *Child) {
           return holdsParallelLoop(Child);
         });
}

/// With \p Loaded, it may read scalars that are on the device.
bool Splitter::hostCanRun(const Stmt *S,
                          std::vector<const VarDecl *> *Loaded) const {
  if (!S)
    return true;
  const Effects &Here = effectsOf(U, S);
  bool Simple = isa<Expr, DeclStmt, NullStmt>(S) && !U.Directives.at(S);
  if (!Simple || readsQualifiedVariable(S) || Here.This || Here.Calls ||
      Here.ReadsMemory || Here.WritesMemory || Here.TakesConstantAddress ||
      !Here.KeptTemporaries.empty())
    return false;
  bool ReadsPointer = false, WritesNumber = isa<Expr>(S) && Loaded;
  for (const VarDecl *V : Here.Declared) {
    if (!isScalar(V) || V->getType()->isReferenceType() ||
        V->hasAttr<CleanupAttr>() || Around.OnDevice.contains(V))
      return false;
    // Launches get a static as an argument, which no function or lambda sees.
    if (const Effects &Whole = effectsOf(U, Around.Region->Body);
        V->isStaticLocal() && !providesVariable(U, V) &&
        (Whole.of(V).mayChange() || Whole.Unnamed.contains(V)))
      return false;
    WritesNumber |= !V->getType()->isPointerType();
  }
  for (const auto &[V, Use] : Here.Variables) {
    bool Pointer = objectType(V)->isPointerType();
    if (!isScalar(V) || Use.Escapes || Use.AddressKept ||
        (Around.sharingOf(V) == Sharing::Provided &&
         !objectType(V).isConstQualified()))
      return false;
    ReadsPointer |= Pointer;
    WritesNumber |= Use.Written && !Pointer;
    if (!Around.OnDevice.contains(V))
      continue;
    if (!Loaded || Use.Written)
      return false;
    Loaded->push_back(V);
  }
  // An address as a number is not the same on the host.
  return !(ReadsPointer && WritesNumber);
}

std::optional<HostStep> Splitter::splitBlock(const CompoundStmt *Block) {
  HostStep Result = step(Kind::Block, Block);
  bool Serial = false;
  auto RunSerially = [&](const Stmt *S) {
    if (std::exchange(Serial, true))
      Result.Steps.back().Code.push_back(S);
    else
      Result.Steps.push_back(step(Kind::Launch, S));
  };
  for (const Stmt *S : Block->body()) {
    // An object with no name would end with its launch, and not with the block.
    if (isa<DeclStmt, Expr>(S) && !effectsOf(U, S).KeptTemporaries.empty())
      return std::nullopt;
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    if (Declaration && !hostCanRun(S)) {
      HostStep Declared = step(Kind::Declaration, S);
      for (const Decl *D : Declaration->decls()) {
        const auto *V = dyn_cast<VarDecl>(D);
        if (!V || !canOutliveLaunch(U, V))
          return std::nullopt;
        Declared.Created.push_back(V);
      }
      bool Initializes = llvm::any_of(
          Declared.Created, [](const VarDecl *V) { return V->hasInit(); });
      Result.Steps.push_back(std::move(Declared));
      Serial = false;
      if (Initializes)
        RunSerially(S);
      continue;
    }
    std::optional<HostStep> Next = split(S);
    if (!Next)
      return std::nullopt;
    if (Next->What == Kind::Launch && !holdsParallelLoop(S) &&
        !needsOwnLaunch(S)) {
      RunSerially(S);
      continue;
    }
    Serial = false;
    Result.Steps.push_back(std::move(*Next));
  }
  return Result;
}

std::optional<HostStep> Splitter::splitControl(const Stmt *Node,
                                               const Stmt *S) {
  HostStep Result = step(Kind::Control, S);
  SmallVector<const Stmt *, 2> Branches, Header;
  const Expr *Condition = nullptr;
  if (const auto *For = dyn_cast<ForStmt>(S)) {
    if (For->getConditionVariable())
      return std::nullopt;
    Header = {For->getInit(), For->getInc()};
    Condition = For->getCond();
    Branches = {For->getBody()};
    Result.Proof = judge(Node).Proof;
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    Condition = While->getConditionVariable() ? nullptr : While->getCond();
    Branches = {While->getBody()};
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    Condition = Do->getCond();
    Branches = {Do->getBody()};
  } else if (const auto *If = dyn_cast<IfStmt>(S); If && !If->isConstexpr()) {
    Condition =
        If->getInit() || If->getConditionVariable() ? nullptr : If->getCond();
    Branches = {If->getThen(), If->getElse()};
  }
  if ((!Condition && !isa<ForStmt>(S)) ||
      !hostCanRun(Condition, &Result.Loaded) ||
      !llvm::all_of(Header, [&](const Stmt *Part) { return hostCanRun(Part); }))
    return std::nullopt;
  const Directive *D =
      S == Around.Region->Body ? Around.Region : U.Directives.at(Node);
  if (D && D->isLoop())
    for (const VarRef &Ref : D->Private) {
      const VarDecl *V = variableOf(Ref.Base);
      if (!V || (objectType(V)->isPointerType() && !Ref.Bounds.empty()))
        return std::nullopt;
      Result.Hidden.push_back(V);
      if (!isScalar(V) || Around.OnDevice.contains(V))
        Result.Created.push_back(V);
    }
  for (const Stmt *Branch : Branches) {
    if (!Branch)
      continue;
    std::optional<HostStep> Inner = split(Branch);
    if (!Inner)
      return std::nullopt;
    Result.Steps.push_back(std::move(*Inner));
  }
  return Result;
}

/// Fails if \p S jumps out of itself from code that the host cannot run.
std::optional<HostStep> Splitter::split(const Stmt *S) {
  const Stmt *Bare = underLoopDirective(U, S);
  if (isForLoop(Bare) && judge(S).Parallel)
    return step(Kind::Launch, S);
  if (isa<BreakStmt, ContinueStmt>(S) || hostCanRun(S))
    return step(Kind::Statement, S);
  std::optional<HostStep> Result;
  const auto *Block = dyn_cast<CompoundStmt>(S);
  if (holdsParallelLoop(S) || jumpOutOf(S) ||
      (Block && llvm::any_of(Block->body(), [&](const Stmt *Inner) {
         return needsOwnLaunch(Inner);
       })))
    Result = Block ? splitBlock(Block) : splitControl(S, Bare);
  if (Result || jumpOutOf(S) || isa<LabelStmt>(S))
    return Result;
  return step(Kind::Launch, S);
}

bool Splitter::noteDeviceScalars(const HostStep &Root) {
  size_t Before = Around.OnDevice.size();
  const Effects &Whole = effectsOf(U, Around.Region->Body);
  llvm::DenseMap<const VarDecl *, SmallVector<const Stmt *, 4>> Privatising;
  walk(Around.Region->Body, [&](const Stmt *S) {
    for (const Directive *D :
         {S == Around.Region->Body ? Around.Region : nullptr,
          U.Directives.at(S)})
      if (D && D->isLoop())
        for (const VarRef &Ref : D->Private)
          Privatising[variableOf(Ref.Base)].push_back(S);
    return true;
  });
  forEachStep(Root, [&](const HostStep &Step) {
    if (Step.What == Kind::Declaration)
      Around.OnDevice.insert_range(Step.Created);
    if (Step.What != Kind::Launch)
      return;
    const Effects &Here = effectsOf(U, Step.Code);
    for (const VarDecl *V : Whole.Variables.keys()) {
      const VariableUse Use = Here.of(V);
      if (!isScalar(V) || Here.declares(V))
        continue;
      // A pointer that later launches get must not lead to this one's copy.
      if (Use.AddressKept && &Step != &Root &&
          !objectType(V)->isPointerType() &&
          llvm::any_of(Step.Code, [&](const Stmt *S) {
            return isa<DeclStmt, Expr>(S) && effectsOf(U, S).of(V).AddressKept;
          }))
        Around.OnDevice.insert(V);
      if (!Use.mayChange())
        continue;
      const Stmt *Within = Around.hidesMoves(V) ? Around.Region->Body : nullptr;
      if (effectsOf(U, Step.Code, Privatising.lookup(V)).of(V).mayChange() &&
          Around.Live.isLiveAfter(Step.Code.back(), V, Within))
        Around.OnDevice.insert(V);
    }
  });
  return Around.OnDevice.size() != Before;
}

} // namespace

HostStep splitKernelsRegion(RegionContext &Around) {
  Splitter Parts(Around);
  const Stmt *Body = Around.Region->Body;
  // A closure from outside reads the device's copy of what it refers to.
  const Effects &Whole = effectsOf(Around.U, Body);
  for (const VarDecl *V : Whole.Unnamed.keys())
    if (isScalar(V) && Whole.mentions(V) && Whole.of(V).mayChange() &&
        (effectsOf(Around.U, Around.Function->getBody(), Body).of(V).Itself &
         touch::Capture))
      Around.OnDevice.insert(V);
  for (;;) {
    HostStep Root = Parts.split(Body).value_or(step(Kind::Launch, Body));
    if (!Parts.noteDeviceScalars(Root))
      return Root;
  }
}

} // namespace acc2cuda
