// A function counts as called wherever it is named. A call that is chosen at
// run time may be of any function of the file that fits it.

#include "acc2cuda/Analysis/Reach.h"

#include "Operations.h"
#include "acc2cuda/Analysis/DeviceVariables.h"
#include "acc2cuda/Analysis/Effects.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace acc2cuda {

static bool isInSystemHeader(const Unit &U, const Decl *D) {
  return U.Context.getSourceManager().isInSystemHeader(D->getLocation());
}

/// Whether the `.cu` can give the constant \p V its value.
static bool hasStaticValue(const Unit &U, const VarDecl *V) {
  const VarDecl *Definition = nullptr;
  const Expr *Init = V->getAnyInitializer(Definition);
  if (!Init || !isImmutable(U, V->getType()))
    return false;
  bool Static = !U.Context.getLangOpts().CPlusPlus ||
                Definition->hasConstantInitialization() ||
                Init->isConstantInitializer(U.Context, /*ForRef=*/false);
  walk(Init, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const VarDecl *Other = variableOf(Name);
    Static &= !Other || Name->isNonOdrUse() || !Other->hasGlobalStorage() ||
              Other->getType().isConstant(U.Context) ||
              U.Directives.declareOf(Other);
    return Static;
  });
  return Static;
}

bool isUndeclaredGlobal(const Unit &U, const VarDecl *V) {
  if (!V->hasGlobalStorage() || V->isStaticLocal() || V->getTLSKind() ||
      V->isTemplated() || V->getTemplateSpecializationKind() ||
      V->getType()->isReferenceType() || isInSystemHeader(U, V))
    return false;
  const CXXRecordDecl *Class = V->getType()->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition() && Class->isEmpty())
    return false;
  return !providesVariable(U, V) && !hasStaticValue(U, V);
}

namespace {

/// The functions that a call through a pointer, or a virtual one, may run.
struct TargetFinder : ConstDynamicRecursiveASTVisitor {
  TargetFinder(const Unit &U, const CallExpr *Call) : U(U), Call(Call) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    if (F->isTemplated() || !F->isReferenced() || isInSystemHeader(U, F))
      return true;
    const QualType Pointee = Call->getCallee()->getType()->getPointeeType();
    if (!Pointee.isNull() &&
        (U.Context.hasSameFunctionTypeIgnoringExceptionSpec(Pointee,
                                                            F->getType()) ||
         U.Context.typesAreCompatible(Pointee, F->getType())))
      Found.push_back(F);
    return true;
  }
  bool VisitCXXMethodDecl(const CXXMethodDecl *Method) override {
    const FunctionDecl *Named = Call->getDirectCallee();
    if (Named && Method->isVirtual() && !Method->isTemplated() &&
        Method->getDeclName() == Named->getDeclName())
      Found.push_back(Method);
    return true;
  }
  bool VisitUnaryOperator(const UnaryOperator *Address) override {
    const auto *Choice =
        dyn_cast<BinaryOperator>(Call->getCallee()->IgnoreParens());
    const auto *Name = dyn_cast<DeclRefExpr>(Address->getSubExpr());
    const auto *Method =
        Name ? dyn_cast<CXXMethodDecl>(Name->getDecl()) : nullptr;
    if (Method && Choice && Choice->isPtrMemOp() && !Method->isTemplated() &&
        U.Context.hasSameFunctionTypeIgnoringExceptionSpec(
            Choice->getRHS()->getType()->getPointeeType(), Method->getType()))
      Found.push_back(Method);
    return true;
  }

  const Unit &U;
  const CallExpr *Call;
  std::vector<const FunctionDecl *> Found;
};

class Follower {
public:
  explicit Follower(const Unit &U) : U(U) {}

  /// \p InKernel, variables from outside are parameters.
  void scan(const Stmt *Code, bool InKernel, const Effects &Done);
  void add(const FunctionDecl *F);
  Reach finish();

private:
  void addCallees(const Stmt *S);
  void addDestructors(QualType T) {
    for (const FunctionDecl *Destructor : destructorsOf(T))
      add(Destructor);
  }

  const Unit &U;
  Reach Result;
  /// The lambdas that are part of the kernel's text.
  llvm::SmallPtrSet<const DeclContext *, 4> OwnClosures;
};

} // namespace

void Follower::add(const FunctionDecl *F) {
  if (!F)
    return;
  const Directive *Routine = U.Directives.routineOf(F);
  if (Routine && Routine->Bind)
    F = Routine->Bind;
  if (const FunctionDecl *Definition = F->getDefinition())
    Result.Functions.insert(Definition);
  else if (F->getIdentifier() && F->getName().starts_with("__pgi_"))
    Result.AsksForPosition = true;
  else if (!F->getBuiltinID() && !F->isImplicit() && !F->isTemplated() &&
           !F->isPureVirtual() && !isInSystemHeader(U, F->getFirstDecl()))
    Result.Elsewhere.insert(F->getCanonicalDecl());
}

void Follower::addCallees(const Stmt *S) {
  if (const auto *Call = dyn_cast<CallExpr>(S);
      Call && !Call->isInstantiationDependent() && !invocationOf(Call).Callee) {
    TargetFinder Targets(U, Call);
    Targets.TraverseDecl(U.Context.getTranslationUnitDecl());
    for (const FunctionDecl *F : Targets.Found)
      add(F);
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    add(Construct->getConstructor());
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S)) {
    add(Inherited->getConstructor());
  } else if (isa<CXXBindTemporaryExpr, MaterializeTemporaryExpr>(S)) {
    addDestructors(cast<Expr>(S)->getType());
  } else if (const auto *New = dyn_cast<CXXNewExpr>(S)) {
    add(New->getOperatorNew());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(S);
             Delete && !Delete->isInstantiationDependent()) {
    add(Delete->getOperatorDelete());
    addDestructors(Delete->getDestroyedType());
  } else if (const auto *Group = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Group->decls())
      if (const auto *V = dyn_cast<VarDecl>(D)) {
        addDestructors(V->getType());
        add(cleanupOf(V));
      }
  }
}

void Follower::scan(const Stmt *Code, bool InKernel, const Effects &Done) {
  walk(Code, [&](const Stmt *S) {
    addCallees(S);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S); Lambda && InKernel)
      OwnClosures.insert(Lambda->getLambdaClass());
    if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(S))
      scan(unwrap(cast<Expr>(S)), /*InKernel=*/false, Done);
    if (const auto *Group = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Group->decls())
        if (const auto *Whole = dyn_cast<DecompositionDecl>(D))
          for (const VarDecl *Holder : holdersOf(Whole))
            scan(Holder->getInit(), InKernel, Done);

    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Member = dyn_cast<MemberExpr>(S);
    const ValueDecl *Named = Name     ? Name->getDecl()
                             : Member ? Member->getMemberDecl()
                                      : nullptr;
    add(dyn_cast_or_null<FunctionDecl>(Named));
    const auto *V = dyn_cast_or_null<VarDecl>(Named);
    if (V && !InKernel && isUndeclaredGlobal(U, V))
      Result.Globals[V->getCanonicalDecl()] |=
          Done.of(V).mayChange() && !isImmutable(U, V->getType());
    return true;
  });
}

Reach Follower::finish() {
  // The list grows meanwhile. NOLINTNEXTLINE(modernize-loop-convert)
  for (size_t Next = 0; Next < Result.Functions.size(); ++Next) {
    const FunctionDecl *F = Result.Functions[Next];
    if (!F->getBody() || F->isTemplated())
      continue;
    const bool InKernel = OwnClosures.contains(F->getDeclContext());
    const Effects &Done = effectsOfFunction(U, F);
    scan(F->getBody(), InKernel, Done);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
      for (const CXXCtorInitializer *Each : Constructor->inits())
        scan(Each->getInit(), InKernel, Done);
  }
  return std::move(Result);
}

Reach reachOf(const Unit &U, const Stmt *Code) {
  Follower Calls(U);
  Calls.scan(Code, /*InKernel=*/true, effectsOf(U, Code));
  return Calls.finish();
}

Reach reachOfCall(const Unit &U, const FunctionDecl *F) {
  Follower Calls(U);
  Calls.add(F);
  return Calls.finish();
}

} // namespace acc2cuda
