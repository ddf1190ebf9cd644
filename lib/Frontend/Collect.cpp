// Finds every directive in the AST, once for each instantiation.

#include "Records.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaOpenACC.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Of any code in the file. Device code has the lower limits of Limits.cpp.
constexpr unsigned MostLevels = 50000;

class Collector : public ConstDynamicRecursiveASTVisitor {
public:
  Collector(Unit &U, const Readings &Read, Sema &Actions)
      : U(U), Read(Read), Actions(Actions) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  void run();

  bool TraverseStmt(const Stmt *S) override;
  bool VisitDecl(const Decl *D) override;
  bool VisitLambdaExpr(const LambdaExpr *Lambda) override;
  bool VisitStmt(const Stmt *S) override {
    if (const auto *Construct = dyn_cast<OpenACCConstructStmt>(S))
      noteParsed(Construct->getBeginLoc(), Construct->clauses());
    return true;
  }
  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    const IdentifierInfo *Name = Use->getDecl()->getIdentifier();
    if (Name && Name->getName().starts_with("__pgi_"))
      reportNonStandard(U, Use->getLocation(), "'" + Name->getName() + "'");
    return true;
  }

private:
  void noteParsed(SourceLocation Where,
                  ArrayRef<const OpenACCClause *> Clauses);
  /// A statement that is still to be looked at.
  struct Visit {
    const Stmt *S;
    Directive *Parent;
    /// The block that it stands in, under no more than directives.
    const Stmt *Block;
  };
  void walk(const FunctionDecl *Function);
  void adoptNext(const Visit &Between, Visit &Next);
  void restoreAtomic(Stmt *&Slot);
  void recordWithheld();
  template <typename NodeType>
  Directive &record(const NodeType *Construct, const Stmt *Node,
                    const FunctionDecl *Function, const Directive *Parent);

  Unit &U;
  const Readings &Read;
  Sema &Actions;
  std::vector<const Decl *> Declarations;
  /// Functions with a body, and `declare` directives outside functions.
  llvm::SetVector<const Decl *> Holders;
  /// The directives and clauses that Clang kept.
  llvm::DenseSet<SourceLocation> Parsed;
  llvm::DenseSet<const Stmt *> Constructs;
  BindingVariables Bindings;
  unsigned Levels = 0;
};

} // namespace

void Collector::noteParsed(SourceLocation Where,
                           ArrayRef<const OpenACCClause *> Clauses) {
  Parsed.insert(Where);
  for (const OpenACCClause *Clause : Clauses)
    Parsed.insert(Clause->getBeginLoc());
}

bool Collector::TraverseStmt(const Stmt *S) {
  // Clang's visitor enters a construct's body twice, so a nest 2^depth times.
  if (!S || (isa<OpenACCConstructStmt>(S) && !Constructs.insert(S).second))
    return true;
  llvm::SaveAndRestore Deeper(Levels, Levels + 1);
  if (Levels <= MostLevels)
    return ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
  U.error(S->getBeginLoc(), "this code is nested more than " +
                                Twine(MostLevels) + " levels deep");
  return false;
}

bool Collector::VisitDecl(const Decl *D) {
  // Clang does not see that `auto` may stand for a variably modified type.
  if (const auto *V = dyn_cast<VarDecl>(D);
      V && V->getType()->getContainedAutoType())
    if (QualType Deduced = V->getType().getCanonicalType();
        Deduced->isVariablyModifiedType())
      const_cast<VarDecl *>(V)->setType(Deduced);
  Declarations.push_back(D);
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    if (Function->doesThisDeclarationHaveABody() &&
        !Function->isDependentContext())
      Holders.insert(Function);
  } else if (const auto *Declare = dyn_cast<OpenACCDeclareDecl>(D)) {
    noteParsed(Declare->getBeginLoc(), Declare->clauses());
    const DeclContext *Scope = D->getDeclContext();
    if (!Scope->isFunctionOrMethod() && !Scope->isDependentContext())
      Holders.insert(Declare);
  }
  return true;
}

bool Collector::VisitLambdaExpr(const LambdaExpr *Lambda) {
  VisitDecl(Lambda->getCallOperator());
  if (const FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator())
    for (const FunctionDecl *Instance : Generic->specializations())
      if (Instance->hasBody()) {
        VisitDecl(Instance);
        TraverseStmt(Instance->getBody());
      }
  return true;
}

template <typename NodeType>
Directive &Collector::record(const NodeType *Construct, const Stmt *Node,
                             const FunctionDecl *Function,
                             const Directive *Parent) {
  const Reading &Source = Read.find(Construct->getBeginLoc())->second;
  Directive &D = U.Directives.All.emplace_back(Source.Known);
  D.Node = Node;
  D.Function = Function;
  D.Parent = Parent;
  if (Node)
    U.Directives.ByNode[Node] = &D;
  recordClauses(U, Source, Construct, D);
  // The command line's default stands outside all the others.
  if (!Parent && D.Default == DefaultClause::Unspecified)
    D.Default = U.Options.Default;
  checkDirective(U, D);
  return D;
}

/// Clang takes `update` for the whole of the data construct here:
///
///   #pragma acc data copy(a)
///   #pragma acc update device(b)
///   for (...)
void Collector::adoptNext(const Visit &Between, Visit &Next) {
  if (!Between.Block || Next.Block != Between.Block || isa<DeclStmt>(Next.S))
    return;
  auto EndsWith = [&](const Directive *D, const Stmt *Inner) {
    const Stmt *Last = D->Following.empty() ? D->Body : D->Following.back();
    return Last == Inner || Last == Between.S;
  };
  const Stmt *Inner = Between.S;
  for (Directive *D = Between.Parent;
       D && EndsWith(D, Inner) &&
       (D->Kind == OpenACCDirectiveKind::Data ||
        D->Kind == OpenACCDirectiveKind::HostData);
       D = const_cast<Directive *>(D->Parent)) {
    if (D == Between.Parent) {
      reportNonStandard(U, Between.S->getBeginLoc(),
                        "a directive between a construct and its statement");
      Next.Parent = D;
    }
    D->Following.push_back(Next.S);
    Inner = D->Node;
  }
}

/// Puts an `atomic` in the place of the `data` that stood in for it.
void Collector::restoreAtomic(Stmt *&Slot) {
  auto *StandIn = dyn_cast_or_null<OpenACCDataConstruct>(Slot);
  const std::optional<OpenACCAtomicKind> Form =
      StandIn ? Read.find(StandIn->getBeginLoc())->second.DeferredAtomic
              : std::nullopt;
  if (!Form)
    return;
  Stmt *Body = StandIn->getStructuredBlock();
  // It reports what is wrong with the statement.
  (void)Actions.OpenACC().CheckAtomicAssociatedStmt(StandIn->getDirectiveLoc(),
                                                    *Form, Body);
  Slot = OpenACCAtomicConstruct::Create(U.Context, StandIn->getBeginLoc(),
                                        StandIn->getDirectiveLoc(), *Form,
                                        StandIn->getEndLoc(), {}, Body);
}

static bool isInsideCompute(const Directive *Parent) {
  return Parent && (Parent->isCompute() || isInsideCompute(Parent->Parent));
}

void Collector::walk(const FunctionDecl *Function) {
  std::vector<Visit> Pending{{Function->getBody(), nullptr, nullptr}};
  while (!Pending.empty()) {
    const Visit Here = Pending.back();
    Pending.pop_back();
    const Stmt *S = Here.S;
    if (!S || isa<LambdaExpr>(S))
      continue;
    for (Stmt *&Child : const_cast<Stmt *>(S)->children())
      restoreAtomic(Child);
    if (const auto *Construct = dyn_cast<OpenACCConstructStmt>(S)) {
      if (!isInsideCompute(Here.Parent))
        replaceBindings(U, Construct, Bindings);
      Directive &D = record(Construct, S, Function, Here.Parent);
      if (D.Kind == OpenACCDirectiveKind::Atomic &&
          !isa<OpenACCAtomicConstruct>(S))
        U.error(D.Location, "put this 'atomic' and its statement in braces");
      if (!isa<OpenACCWaitConstruct>(S))
        for (const Stmt *Body : S->children())
          Pending.push_back({D.Body = Body, &D, Here.Block});
      if (!D.Body && !Pending.empty())
        adoptNext(Here, Pending.back());
      continue;
    }
    if (const auto *Group = dyn_cast<DeclStmt>(S))
      for (const Decl *Member : Group->decls())
        if (const auto *Declare = dyn_cast<OpenACCDeclareDecl>(Member))
          record(Declare, S, Function, Here.Parent);
    if (const auto *Outlined = dyn_cast<CapturedStmt>(S)) {
      Pending.push_back({Outlined->getCapturedStmt(), Here.Parent, nullptr});
      continue;
    }
    SmallVector<const Stmt *> Children(S->children());
    for (const Stmt *Child : llvm::reverse(Children))
      Pending.push_back({Child, Here.Parent, dyn_cast<CompoundStmt>(S)});
  }
}

void Collector::recordWithheld() {
  const SourceManager &SM = U.Context.getSourceManager();
  for (const auto &[Where, Source] : Read)
    for (const Decl *Holder :
         Source.Withheld ? Holders.getArrayRef() : ArrayRef<const Decl *>())
      if (const auto *Function = dyn_cast<FunctionDecl>(Holder);
          Function && SM.isPointWithin(Where, Function->getBeginLoc(),
                                       Function->getEndLoc())) {
        U.Directives.All.emplace_back(Source.Known).Function = Function;
        StringRef Text = Source.Known.Text;
        if (U.Options.Gpu)
          U.Remarks.push_back({Where, Function,
                               Text.substr(Text.find("cache")).str() +
                                   " is left to the GPU's own cache"});
        break;
      }
}

void Collector::run() {
  if (!TraverseDecl(U.Context.getTranslationUnitDecl()))
    return;

  for (const auto &[Where, Source] : Read) {
    if (Source.Known.Kind == OpenACCDirectiveKind::Routine || Source.Withheld)
      continue;
    if (!Parsed.contains(Where) ||
        Source.Known.Kind == OpenACCDirectiveKind::Invalid) {
      U.error(Where, "this directive is not supported here");
      continue;
    }
    for (SourceLocation Clause : Source.ClausesGiven)
      if (!Parsed.contains(Clause))
        U.error(Clause, "this clause is not supported here");
  }
  if (U.hasErrors())
    return;

  recordRoutines(U, Read, Declarations);
  recordWithheld();
  for (const Decl *Holder : Holders) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Holder)) {
      walk(Function);
      continue;
    }
    const Directive &D =
        record(cast<OpenACCDeclareDecl>(Holder), nullptr, nullptr, nullptr);
    for (const DataItem &Item : D.Data)
      if (Item.Ref.Root)
        U.Directives.Declared[Item.Ref.Root->getCanonicalDecl()] = &Item;
  }
}

void collectDirectives(Unit &U, const Readings &Read, Sema &Actions) {
  Collector(U, Read, Actions).run();
  checkLimits(U);
}

} // namespace acc2cuda
