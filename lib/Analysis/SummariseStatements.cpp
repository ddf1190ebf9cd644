// A statement's effects are those of its parts. A local pointer or reference is
// another name for its target, which suffers whatever the rest of the scope
// does through that name:
//
//   const double *row = a + i * m;     a is only read through,
//   sum += row[j];                     as row is

#include "Summariser.h"

#include "clang/AST/OpenMPClause.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {

void Summariser::unknown() {
  Result.Unknown = Result.Calls = Result.Roams = Result.StoresPointer = true;
  touchElsewhere(touch::Anything);
}

void Summariser::mergeFlags(const Effects &Other) {
  for (bool Effects::*Flag :
       {&Effects::Indirect, &Effects::Calls, &Effects::ReadsElsewhere,
        &Effects::WritesElsewhere, &Effects::Roams, &Effects::StoresPointer,
        &Effects::ReadsVolatile, &Effects::Unknown, &Effects::Atomics,
        &Effects::TakesConstantAddress, &Effects::MayTrap, &Effects::Repeats})
    Result.*Flag |= Other.*Flag;
  Result.ReadsMemory |= Other.ReadsElsewhere;
  Result.WritesMemory |= Other.WritesElsewhere;
}

void Summariser::merge(const Effects &Other, Naming How) {
  mergeFlags(Other);
  Result.ReadsMemory |= Other.ReadsMemory;
  Result.WritesMemory |= Other.WritesMemory;
  Result.ParallelRoutines.insert_range(Other.ParallelRoutines);
  for (const auto &[V, Use] : Other.Variables)
    if (How == Naming::Named)
      Result.Variables[V].add(Use);
    else
      Result.Unnamed[V].add(Use.Itself, Use.Target);
  for (const auto &[V, Use] : Other.Unnamed)
    Result.Unnamed[V].add(Use);
  if (How == Naming::Unnamed)
    return;
  Result.Declared.insert_range(Other.Declared);
  Result.This |= Other.This;
  Result.HasLabel |= Other.HasLabel;
  Result.HasCase |= Other.HasCase;
  Result.Self.add(Other.Self);
  Result.ReadsAtEnd |= Other.ReadsAtEnd;
  Result.WritesAtEnd |= Other.WritesAtEnd;
  llvm::append_range(Result.KeptTemporaries, Other.KeptTemporaries);
}

Effects Summariser::finish() {
  for (const auto &[V, Use] : Result.Unnamed)
    if (auto *Named = Result.Variables.find(V); Named != Result.Variables.end())
      Named->second.add(Use);
  // Code outside its scope cannot tell what such a reference stands for.
  for (const VarDecl *V : Result.Declared)
    if (V->getType()->isReferenceType()) {
      const Touches How = Result.of(V).Itself;
      Result.ReadsMemory |= (How & touch::Read) != 0;
      Result.WritesMemory |= (How & touch::Write) != 0;
    }
  return std::move(Result);
}

/// Null if its statements do not show all that is done with \p V: the pointer
/// that ends `({ ... })` is used outside.
static const Stmt *scopeOf(const Unit &U, const VarDecl *V,
                           const DeclStmt *Group) {
  KnownEffects &Known = knownEffects(U);
  const Stmt *Body = cast<Decl>(V->getDeclContext())->getBody();
  if (Body && Known.Scanned.insert(Body).second)
    walk(Body, [&](const Stmt *S) {
      const auto *Block = dyn_cast<StmtExpr>(S);
      const bool YieldsPointer = Block && Block->getType()->isPointerType();
      for (const Stmt *Child :
           (YieldsPointer ? Block->getSubStmt() : S)->children())
        if (isa_and_nonnull<DeclStmt>(Child))
          Known.Scopes.try_emplace(Child, YieldsPointer ? nullptr : S);
      return true;
    });
  return Known.Scopes.lookup(Group);
}

/// What the declaration \p D runs apart from its initialiser.
static SmallVector<const Expr *, 2> alsoEvaluatedBy(const Decl *D) {
  const auto *V = dyn_cast<VarDecl>(D);
  if (!V)
    return {};
  auto Found = extentsIn(V->getType(), /*ThroughTypedefs=*/false);
  for (const VarDecl *Holder : holdersOf(V))
    Found.push_back(Holder->getInit());
  return Found;
}

/// What the declaration of \p Alias lets happen to the object that it is given.
Touches Summariser::touchesThrough(const VarDecl *Alias,
                                   const DeclStmt *Group) {
  using namespace touch;
  const QualType T = Alias->getType();
  const bool IsReference = T->isReferenceType();
  const Touches Least =
      Hold | (T->getPointeeType().isConstQualified() ? 0U : Expose);
  const Stmt *Scope =
      Alias->hasLocalStorage() ? scopeOf(U, Alias, Group) : nullptr;
  if (!Scope || isa<SwitchCase, LabelStmt, AttributedStmt>(Scope) ||
      cleanupOf(Alias))
    return Least | Lose;

  VariableUse Use;
  // From the end, so that a chain of such names recurses no deeper than one.
  const SmallVector<const Stmt *, 4> Code = childrenOf(Scope);
  for (const Stmt *S : llvm::reverse(Code)) {
    if (S == Group)
      break;
    Use.add(effectsOf(U, S).of(Alias));
  }
  for (const Decl *D : Group->decls())
    if (const auto *Other = dyn_cast<VarDecl>(D); Other && Other->hasInit())
      walk(Other->getInit(), [&](const Stmt *S) {
        if (isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == Alias)
          Use.add(Lose, Lose);
        return true;
      });
  for (const Decl *D : Group->decls())
    for (const Expr *Unwritten : alsoEvaluatedBy(D))
      Use.add(effectsOf(U, Unwritten).of(Alias));
  const Touches Later = IsReference ? Use.Itself : Use.Target;
  return Least | (Later & Writes ? Lend : 0U) |
         (Later & (Capture | Lose | Return));
}

void Summariser::declare(const VarDecl *V, Touches Initial) {
  Result.Declared.insert(V->getCanonicalDecl());
  for (const Expr *Extent : extentsIn(V->getType(), /*ThroughTypedefs=*/true))
    visit(Extent, touch::Read);
  llvm::SaveAndRestore Object(Constructed, 0U);
  if (V->hasInit())
    visit(V->getInit(), Initial);
  for (const VarDecl *Holder : holdersOf(V))
    declare(Holder, touch::Lose);

  Touches AtEnd = 0;
  const FunctionDecl *Cleanup = cleanupOf(V);
  if (V->hasLocalStorage() && (Cleanup || V->getType().isDestructedType())) {
    Summariser End(U);
    AtEnd = End.destroy(V->getType()) | (Cleanup ? End.cleanUp(Cleanup) : 0U);
    const Effects Last = End.finish();
    merge(Last, Naming::Unnamed);
    Result.ReadsAtEnd |= Last.ReadsMemory;
    Result.WritesAtEnd |= Last.WritesMemory;
  }
  // The end of the scope reads it, where no statement names it.
  if (const Touches Unseen = (Constructed & touch::Lose) |
                             (AtEnd ? touch::Hold | (AtEnd & touch::Lose) : 0U))
    Result.Unnamed[V->getCanonicalDecl()].add(
        Unseen, objectType(V)->isPointerType() ? touch::Lose : 0U);
}

void Summariser::declare(const DeclStmt *Group) {
  for (const Decl *D : Group->decls()) {
    if (const auto *V = dyn_cast<VarDecl>(D); V && !V->isLocalExternDecl()) {
      const QualType T = V->getType();
      const bool IsAlias = T->isReferenceType() || T->isPointerType();
      declare(V, IsAlias && V->hasInit() ? touchesThrough(V, Group) : 0U);
    } else if (const auto *Typedef = dyn_cast<TypedefNameDecl>(D)) {
      for (const Expr *Extent :
           extentsIn(Typedef->getUnderlyingType(), /*ThroughTypedefs=*/false))
        visit(Extent, touch::Read);
    }
  }
}

void Summariser::runClauses(const Directive &D) {
  for (const Expr *Input : inputsOf(D))
    if (Input->isGLValue() && Input->getType()->isPointerType())
      load(Input, touch::Read, 0);
    else
      visit(Input, Input->isGLValue() ? touch::Read : 0U);
}

void Summariser::runDirective(const Directive &D) {
  merge(effectsOfClauses(U, D), Naming::Unnamed);
  include(D.Body);
  const auto *Atomic = dyn_cast<OpenACCAtomicConstruct>(D.Node);
  if (!Atomic)
    return;
  // The variable that captures is an ordinary one.
  llvm::SaveAndRestore Inside(InAtomic, true);
  visit(Atomic->getAssociatedStmtInfo().First.X, touch::Read | touch::Write);
  Result.Atomics = Result.ReadsMemory = Result.WritesMemory = true;
  Result.ReadsElsewhere = Result.WritesElsewhere = true;
}

void Summariser::runUnknown(const Stmt *S) {
  unknown();
  auto Lose = [&](const Stmt *Part) {
    if (const auto *E = dyn_cast_or_null<Expr>(Part))
      visit(E, touch::Anything);
    else
      include(Part);
  };
  llvm::for_each(childrenOf(S), Lose);
  if (const auto *OpenMp = dyn_cast<OMPExecutableDirective>(S))
    for (const OMPClause *Clause : OpenMp->clauses())
      llvm::for_each(Clause->children(), Lose);
}

void Summariser::include(const Stmt *S) {
  if (!S || Skip.contains(S))
    return;
  if (Skip.empty() && !isa<Expr>(S))
    merge(effectsOf(U, S), Naming::Named);
  else
    run(S);
}

void Summariser::run(const Stmt *S) {
  if (const auto *E = dyn_cast<Expr>(S)) {
    // Whoever asks about an expression may go on to use its value.
    evaluate(E);
  } else if (const Directive *D = U.Directives.at(S)) {
    runDirective(*D);
  } else if (const auto *Group = dyn_cast<DeclStmt>(S)) {
    declare(Group);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    visit(Return->getRetValue(), touch::Return);
  } else if (onlyRunsChildren(S)) {
    Result.Repeats |=
        isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, GotoStmt>(S);
    const bool HadCase = Result.HasCase;
    for (const Stmt *Child : childrenOf(S))
      include(Child);
    Result.HasLabel |= isa<LabelStmt>(S);
    Result.HasCase =
        isa<SwitchStmt>(S) ? HadCase : Result.HasCase || isa<SwitchCase>(S);
  } else {
    runUnknown(S);
  }
}

void Summariser::runFunction(const FunctionDecl *Definition) {
  for (const ParmVarDecl *Parameter : Definition->parameters()) {
    Result.Declared.insert(Parameter);
    for (const Expr *Extent :
         extentsIn(Parameter->getOriginalType(), /*ThroughTypedefs=*/false))
      visit(Extent, touch::Read);
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition)) {
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      store(Initializer->getInit());
    Result.Self.add(0, Constructed);
    // `using Base::Base` passes the arguments on, with no node for them.
    if (Constructor->isInheritingConstructor())
      for (const ParmVarDecl *Parameter : Constructor->parameters())
        Result.Variables[Parameter].add(Parameter->getType()->isReferenceType()
                                            ? touch::Anything
                                            : touch::Read,
                                        touch::Anything);
  }
  include(Definition->getBody());
  Result = finish();
  followOwnPointers(Definition);
}

} // namespace acc2cuda
