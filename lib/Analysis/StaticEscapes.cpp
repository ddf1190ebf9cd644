// Works out which objects each object may point to, until nothing is added. It
// knows no order of statements, no members and no callers apart:
//
//   struct item made = {names[i], 1};     made -> the strings of names
//   put(&items[i], made);                 to -> the memory of items
//   ... *to = from;                       that memory -> the strings: an escape

#include "acc2cuda/Analysis/StaticEscapes.h"

#include "Operations.h"
#include "Pointees.h"
#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Analysis/Reach.h"
#include "acc2cuda/Analysis/StaticData.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

#include <deque>

using namespace clang;

namespace acc2cuda {
namespace {

struct Place;
using Places = llvm::SmallSetVector<Place *, 4>;

/// An object, or all that one variable from outside leads to.
struct Place {
  /// As StaticEscape::To, if the host may see what is stored here.
  std::optional<StringRef> Outlet;
  /// As StaticEscape::From, if a pointer to this is a translated one.
  std::optional<const VarDecl *> Origin;
  /// Its pointers are those that the compiler lists for the runtime.
  bool IsListed = false;
  Places Targets;
};

/// The object that \p Argument hands to a function; null if it is a value.
QualType targetOf(const Expr *Argument) {
  if (Argument->isGLValue())
    return Argument->getType();
  const QualType T = Argument->IgnoreParenCasts()->getType();
  return T->isArrayType() ? T : T->getPointeeType();
}

/// Stops at host code that assigns a pointer in the static `Holder`.
struct KeepsAim : ConstDynamicRecursiveASTVisitor {
  KeepsAim(const Unit &U, const VarDecl *Holder) : U(U), Holder(Holder) {}

  bool TraverseStmt(const Stmt *S) override {
    const Directive *D = S ? U.Directives.at(S) : nullptr;
    return (D && D->isCompute()) ||
           ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
  }
  bool VisitBinaryOperator(const BinaryOperator *Set) override {
    return Set->getOpcode() != BO_Assign || Set->isInstantiationDependent() ||
           !holdsPointers(Set->getType()) ||
           !effectsOf(U, Set).of(Holder).Written;
  }

  const Unit &U;
  const VarDecl *Holder;
};

class Flow {
public:
  /// \p Construct is null for a routine.
  Flow(const Unit &U, const StaticData &Data, Reach Called,
       const Directive *Construct);

  void handToCaller(const FunctionDecl *Routine);
  std::vector<StaticEscape> solve();

private:
  Place *make(Place New = {}) { return &All.emplace_back(std::move(New)); }
  Place *own(const void *Key);
  Place *memory(Place New);
  Place *variable(const VarDecl *V);
  Place *self(const FunctionDecl *F);
  void findPrivates();
  bool isFromOutside(const VarDecl *V) const;
  bool isCopiedBack(const VarDecl *V) const;
  bool leadsToMappedData(const VarDecl *V) const;

  Places named(const ValueDecl *D);
  Places of(const Expr *E);
  Places load(const Places &From, QualType T) const;
  void store(const Places &To, const Places &Value);

  void runFunction(const FunctionDecl *F);
  void run(const Stmt *Code);
  void step(const Stmt *S);
  void declare(const VarDecl *V);
  void destroy(QualType T, const Places &Object);
  void call(const Expr *E, const Invocation &Call, const Places &Object);
  void inherit(const FunctionDecl *Constructor);
  void callChosenAtRunTime(const CallExpr *E);
  void callUnseen(const Expr *E, const Invocation &Call);

  const Unit &U;
  const StaticData &Data;
  const Reach Called;
  const Directive *Construct;
  /// What the translated pointers point to.
  Pointees Translated;
  /// Private wherever the region names them, and pointers whose targets are.
  llvm::DenseSet<const VarDecl *> Private, PrivateSections;

  std::deque<Place> All;
  /// A variable, the value of an expression, or the result of a function.
  llvm::DenseMap<const void *, Place *> ByNode;
  llvm::DenseMap<const Decl *, Place *> Selves;
  /// Holds the pointers that became numbers.
  Place *Numbers = make();
  Place *OtherFiles = memory({.Origin = nullptr});

  /// Null in the region's own text.
  const FunctionDecl *Running = nullptr;
  SourceLocation Where;
  bool Grew = false;
  std::vector<StaticEscape> Found;
};

} // namespace

Flow::Flow(const Unit &U, const StaticData &Data, Reach Called,
           const Directive *Construct)
    : U(U), Data(Data), Called(std::move(Called)), Construct(Construct) {
  for (const StaticData::Pointers &Each : Data.Held)
    if (Each.Target)
      Translated.insert_range(pointeesIn(Each.Type));
}

Place *Flow::own(const void *Key) {
  Place *&Known = ByNode[Key];
  return Known ? Known : Known = make();
}

/// The pointers in it lead to more of the same.
Place *Flow::memory(Place New) {
  Place *Made = make(std::move(New));
  Made->Targets.insert(Made);
  return Made;
}

bool Flow::isFromOutside(const VarDecl *V) const {
  if (V->hasGlobalStorage())
    return true;
  const auto *Owner = dyn_cast<FunctionDecl>(V->getDeclContext());
  return Construct && !Called.Functions.contains(Owner) &&
         !effectsOf(U, Construct->Body).declares(V);
}

/// A scalar is the gang's own unless a clause names it.
bool Flow::isCopiedBack(const VarDecl *V) const {
  if (Private.contains(V))
    return false;
  if (!objectType(V)->isScalarType() || Called.Globals.contains(V))
    return true;
  return llvm::any_of(U.Directives.All, [V](const Directive &D) {
    return llvm::any_of(D.Data, [V](const DataItem &Item) {
      return variableOf(Item.Ref.Base) == V && Item.Ref.Bounds.empty() &&
             !llvm::is_contained({DataClause::Present, DataClause::DevicePtr},
                                 Item.Clause);
    });
  });
}

/// Whether a pointer in the static \p V may lead to other than static objects.
bool Flow::leadsToMappedData(const VarDecl *V) const {
  const bool CanReceive =
      llvm::any_of(pointeesIn(objectType(V)), [](const Type *T) {
        return T->isVoidType() || holdsPointers(QualType(T, 0));
      });
  if (CanReceive &&
      !KeepsAim(U, V).TraverseDecl(U.Context.getTranslationUnitDecl()))
    return true;
  return llvm::any_of(U.Directives.All, [V](const Directive &D) {
    return llvm::any_of(D.Data, [V](const DataItem &Item) {
      return Item.Ref.Root && Item.Ref.Root->getCanonicalDecl() == V &&
             !Item.Ref.Bounds.empty() &&
             Item.Ref.Base->getType()->isPointerType();
    });
  });
}

Place *Flow::variable(const VarDecl *V) {
  V = V->getCanonicalDecl();
  if (ByNode.contains(V) || !isFromOutside(V))
    return own(V);
  Place *Itself = own(V);
  Itself->IsListed = llvm::any_of(
      Data.Objects, [V](const StaticData::Object &O) { return O.Var == V; });
  const bool IsTranslated =
      llvm::any_of(Data.Held, [&](const StaticData::Pointers &Each) {
        return Each.Target && Data.Objects[Each.Holder].Var == V;
      });
  if (!Itself->IsListed && isCopiedBack(V))
    Itself->Outlet = V->getName();
  if (IsTranslated)
    Itself->Targets.insert(memory({.Origin = V, .IsListed = true}));
  if (PrivateSections.contains(V))
    Itself->Targets.insert(memory({}));
  else if (holdsPointers(objectType(V)) &&
           (!IsTranslated || leadsToMappedData(V)))
    Itself->Targets.insert(memory({.Outlet = V->getName()}));
  return Itself;
}

/// The pointer `this`, which a lambda shares with the function around it.
Place *Flow::self(const FunctionDecl *F) {
  const Decl *Method = F ? F->getNonClosureContext() : nullptr;
  Place *&Known = Selves[Method];
  if (!Known)
    Known = make();
  return Known;
}

Places Flow::load(const Places &From, QualType T) const {
  const Pointees Wanted = pointeesIn(T);
  const bool MayBeTranslated =
      T->isReferenceType() || mayMatch(Wanted, Translated);
  Places Value;
  for (const Place *Holder : From)
    for (Place *Target : Holder->Targets) {
      // Beside a pointer that is followed may stand one that is only copied.
      const bool KeepsHostAddress = !MayBeTranslated && Target->Origin &&
                                    Target != OtherFiles && Holder->IsListed;
      if (!Wanted.empty() && !KeepsHostAddress)
        Value.insert(Target);
    }
  return Value;
}

void Flow::store(const Places &To, const Places &Value) {
  for (Place *Holder : To)
    for (Place *Target : Value) {
      Grew |= Holder->Targets.insert(Target);
      if (!Holder->Outlet || !Target->Origin)
        continue;
      if (llvm::none_of(Found, [&](const StaticEscape &Old) {
            return Old.From == *Target->Origin && Old.To == *Holder->Outlet;
          }))
        Found.push_back({*Target->Origin, *Holder->Outlet, Where});
    }
}

static Places only(Place *One) {
  Places Result;
  Result.insert(One);
  return Result;
}

Places Flow::named(const ValueDecl *D) {
  if (const auto *Binding = dyn_cast<BindingDecl>(D))
    return of(Binding->getBinding());
  const auto *V = dyn_cast<VarDecl>(D);
  if (!V)
    return {};
  // A reference from outside stands for its object, as in Effects.
  return V->getType()->isReferenceType() &&
                 !isFromOutside(V->getCanonicalDecl())
             ? variable(V)->Targets
             : only(variable(V));
}

/// The objects that \p E names, or that the pointers in its value lead to.
Places Flow::of(const Expr *E) {
  if (!E || (E->isPRValue() && !holdsPointers(E->getType())))
    return {};
  if (const Expr *Inner = unwrap(E))
    return of(Inner);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return named(Name->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const ValueDecl *Part = Member->getMemberDecl();
    if (!isa<FieldDecl>(Part))
      return named(Part);
    return Part->getType()->isReferenceType()
               ? load(of(Member->getBase()), Part->getType())
               : of(Member->getBase());
  }
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    if (Cast->getCastKind() == CK_IntegralToPointer)
      return Numbers->Targets;
    const bool Loads = llvm::is_contained(
        {CK_LValueToRValue, CK_LValueToRValueBitCast}, Cast->getCastKind());
    return Loads ? load(of(Cast->getSubExpr()), E->getType())
                 : of(Cast->getSubExpr());
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->isIncrementDecrementOp() && E->isPRValue())
    return load(of(Unary->getSubExpr()), E->getType());
  if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    if (Binary->isCommaOp())
      return of(Binary->getRHS());
    if (Binary->isAssignmentOp())
      return E->isGLValue() ? of(Binary->getLHS())
                            : load(of(Binary->getLHS()), E->getType());
  }
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E)) {
    Places Either = of(Choice->getTrueExpr());
    Either.insert_range(of(Choice->getFalseExpr()));
    return Either;
  }
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(E))
    return of(Opaque->getSourceExpr());
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return of(cast<ValueStmt>(Block->getSubStmt()->body_back())->getExprStmt());
  if (isa<CXXThisExpr>(E))
    return self(Running)->Targets;
  if (isa<CallExpr, CXXConstructExpr>(E))
    return own(E)->Targets;
  if (isa<MaterializeTemporaryExpr, CompoundLiteralExpr>(E) && E->isGLValue())
    return only(own(E));
  if (const auto *New = dyn_cast<CXXNewExpr>(E)) {
    Places Made = only(own(E));
    for (const Expr *Room : New->placement_arguments())
      Made.insert_range(of(Room));
    return Made;
  }
  // A lambda's body names the variables that it captures.
  Places Parts;
  if (!isa<LambdaExpr>(E))
    for (const Stmt *Child : childrenOf(E))
      Parts.insert_range(of(dyn_cast<Expr>(Child)));
  return Parts;
}

/// It may store any pointer that it is given wherever one of that type fits.
void Flow::callUnseen(const Expr *E, const Invocation &Call) {
  const Library Kind = libraryKindOf(Call.Callee);
  if (Kind == Library::Identity)
    return store(only(own(E)), of(Call.Arguments[0]));
  if (Kind != Library::None && Kind != Library::Bytes)
    return;
  const bool IsElsewhere =
      Call.Callee && Called.Elsewhere.contains(Call.Callee->getCanonicalDecl());
  SmallVector<const Expr *> Given(Call.Arguments);
  if (Call.Object)
    Given.push_back(Call.Object);
  auto Fill = [&](const Places &To, const Pointees &Slots, const Expr *Except) {
    if (IsElsewhere && !Slots.empty())
      store(To, only(OtherFiles));
    for (const Expr *From : Given) {
      if (From == Except)
        continue;
      if (Kind != Library::Bytes && From->isPRValue() &&
          mayMatch(Slots, pointeesIn(From->getType())))
        store(To, of(From));
      if (const QualType T = targetOf(From);
          !T.isNull() && mayMatch(Slots, pointeesIn(T)))
        store(To, load(of(From), T));
    }
  };
  for (const Expr *To : Given) {
    const QualType Passed =
        To->isGLValue() ? To->getType() : To->getType()->getPointeeType();
    if (const QualType T = targetOf(To);
        !T.isNull() && !Passed.isNull() && !Passed.isConstQualified())
      Fill(of(To), pointeesIn(T, /*Deep=*/true), To);
  }
  const QualType Result =
      E->isGLValue() ? U.Context.getPointerType(E->getType()) : E->getType();
  Fill(only(own(E)), pointeesIn(Result), nullptr);
  // It may also return memory of its own, as `malloc` does.
  if (Result->isPointerType())
    store(only(own(E)), only(own(Call.Callee)));
}

void Flow::call(const Expr *E, const Invocation &Call, const Places &Object) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  if (Method && Method->isTrivial()) {
    for (const Expr *Copied : Call.Arguments)
      store(Object, load(of(Copied), Copied->getType()));
    if (Call.Object)
      store(only(own(E)), Object);
    return;
  }
  const Directive *Routine =
      Call.Callee ? U.Directives.routineOf(Call.Callee) : nullptr;
  const FunctionDecl *Callee =
      Routine && Routine->Bind ? Routine->Bind : Call.Callee;
  const FunctionDecl *Definition = Callee ? Callee->getDefinition() : nullptr;
  if (!Definition || libraryKindOf(Callee) != Library::None)
    return callUnseen(E, Call);
  if (Method && !Method->getParent()->isLambda())
    store(only(self(Definition)), Object);
  for (auto [Parameter, Argument] :
       llvm::zip(Definition->parameters(), Call.Arguments))
    store(only(own(Parameter)), of(Argument));
  store(only(own(E)), Places(own(Definition)->Targets));
}

/// `using Base::Base` passes the object and the arguments on.
void Flow::inherit(const FunctionDecl *Constructor) {
  if (!Constructor)
    return;
  store(only(self(Constructor)), Places(self(Running)->Targets));
  for (auto [To, From] :
       llvm::zip(Constructor->parameters(), Running->parameters()))
    store(only(own(To)), Places(own(From)->Targets));
}

void Flow::callChosenAtRunTime(const CallExpr *E) {
  Invocation Call = invocationOf(E);
  const auto *Member = dyn_cast<CXXMemberCallExpr>(E);
  const Places Object =
      of(Member ? Member->getImplicitObjectArgument() : Call.Object);
  const FunctionDecl *Named = E->getDirectCallee();
  for (const FunctionDecl *F : Called.Functions)
    if (F->getNumParams() == Call.Arguments.size() &&
        (Named ? F->getDeclName() == Named->getDeclName()
               : U.Context.hasSameType(F->getReturnType(),
                                       E->getCallReturnType(U.Context)))) {
      Call.Callee = F;
      call(E, Call, Object);
    }
}

void Flow::declare(const VarDecl *V) {
  if (!V->hasLocalStorage())
    return;
  store(only(own(V)), of(V->getInit()));
  destroy(V->getType(), only(own(V)));
  if (const FunctionDecl *Cleanup = visibleDefinition(U, cleanupOf(V)))
    store(only(own(Cleanup->getParamDecl(0))), only(own(V)));
  for (const VarDecl *Holder : holdersOf(V)) {
    run(Holder->getInit());
    declare(Holder);
  }
}

void Flow::destroy(QualType T, const Places &Object) {
  for (const FunctionDecl *Destructor : destructorsOf(T))
    store(only(self(Destructor->getDefinition())), Object);
}

void Flow::step(const Stmt *S) {
  if (const auto *Set = dyn_cast<BinaryOperator>(S);
      Set && Set->getOpcode() == BO_Assign) {
    if (holdsPointers(Set->getType()))
      store(of(Set->getLHS()), of(Set->getRHS()));
  } else if (const auto *Group = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Group->decls())
      if (const auto *V = dyn_cast<VarDecl>(D))
        declare(V);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S); Return && Running) {
    store(only(own(Running)), of(Return->getRetValue()));
  } else if (const auto *E = dyn_cast<CallExpr>(S)) {
    const Invocation Call = invocationOf(E);
    if (Call.Callee)
      call(E, Call, of(Call.Object));
    else
      callChosenAtRunTime(E);
  } else if (const auto *Made = dyn_cast<CXXConstructExpr>(S)) {
    call(Made,
         {.Callee = Made->getConstructor(),
          .Arguments = {Made->getArgs(), Made->getNumArgs()}},
         only(own(Made)));
  } else if (isa<MaterializeTemporaryExpr, CompoundLiteralExpr>(S)) {
    store(only(own(S)), of(cast<Expr>(*S->child_begin())));
  } else if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(S)) {
    store(only(own(S)), of(Bound->getSubExpr()));
    destroy(Bound->getType(), only(own(S)));
  } else if (const auto *New = dyn_cast<CXXNewExpr>(S)) {
    store(of(New), of(New->getInitializer()));
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(S)) {
    destroy(Delete->getDestroyedType(), of(Delete->getArgument()));
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S)) {
    inherit(visibleDefinition(U, Inherited->getConstructor()));
  } else if (const auto *Cast = dyn_cast<CastExpr>(S);
             Cast && Cast->getCastKind() == CK_PointerToIntegral) {
    store(only(Numbers), of(Cast->getSubExpr()));
  }
}

void Flow::run(const Stmt *Code) {
  if (!Code)
    return;
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Code)) {
    for (const Expr *Value : Lambda->capture_inits())
      run(Value);
    for (const LambdaCapture &Held : Lambda->captures())
      if (Lambda->isInitCapture(&Held))
        declare(cast<VarDecl>(Held.getCapturedVar()));
    return;
  }
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(Code))
    return run(unwrap(cast<Expr>(Code)));
  for (const Stmt *Child : childrenOf(Code))
    run(Child);
  if (!Running)
    Where = Code->getBeginLoc();
  step(Code);
}

void Flow::runFunction(const FunctionDecl *F) {
  Running = F;
  Where = Construct ? Construct->Location : F->getLocation();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (const CXXCtorInitializer *Each : Constructor->inits()) {
      run(Each->getInit());
      store(Places(self(F)->Targets), of(Each->getInit()));
    }
  run(F->getBody());
  Running = nullptr;
}

void Flow::handToCaller(const FunctionDecl *Routine) {
  Place *Callers = memory({.Outlet = ""});
  own(Routine)->Outlet = "";
  self(Routine)->Targets.insert(Callers);
  for (const ParmVarDecl *Parameter : Routine->parameters())
    own(Parameter)->Targets.insert(Callers);
}

void Flow::findPrivates() {
  llvm::DenseMap<const VarDecl *, SmallVector<const Stmt *>> Scopes;
  auto Note = [&](const Directive &D) {
    for (const VarRef &Ref :
         llvm::concat<const VarRef>(D.Private, D.FirstPrivate)) {
      const VarDecl *V = variableOf(Ref.Base);
      if (!V)
        continue;
      Scopes[V].push_back(D.Body);
      if (!Ref.Bounds.empty() && objectType(V)->isPointerType())
        PrivateSections.insert(V);
    }
  };
  Note(*Construct);
  walk(Construct->Body, [&](const Stmt *S) {
    if (const Directive *Inner = U.Directives.at(S))
      Note(*Inner);
    return true;
  });
  for (const auto &[V, Bodies] : Scopes)
    if (effectsOf(U, Construct->Body, Bodies).mentions(V))
      PrivateSections.erase(V);
    else
      Private.insert(V);
}

std::vector<StaticEscape> Flow::solve() {
  if (Construct) {
    Place *Object = memory({.Outlet = "this"});
    self(nullptr)->Targets.insert(Object);
    self(Construct->Function)->Targets.insert(Object);
    findPrivates();
  }
  do {
    Grew = false;
    if (Construct)
      run(Construct->Body);
    for (const FunctionDecl *F : Called.Functions)
      if (!F->isTemplated())
        runFunction(F);
  } while (Grew);
  return std::move(Found);
}

std::vector<StaticEscape> findStaticEscapes(const Unit &U,
                                            const Directive &Construct) {
  return Flow(U, findStaticData(U, Construct), reachOf(U, Construct.Body),
              &Construct)
      .solve();
}

std::vector<StaticEscape> findStaticEscapes(const Unit &U,
                                            const FunctionDecl *Routine) {
  Flow Pointers(U, findStaticData(U, Routine), reachOfCall(U, Routine),
                nullptr);
  Pointers.handToCaller(Routine);
  return Pointers.solve();
}

} // namespace acc2cuda
