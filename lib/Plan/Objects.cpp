// An object of a gang or worker is constructed once and destroyed once. One
// that the threads share is declared apart from its construction:
//
//   Tally tally(count + g);    =>    storage tally
//                                    construct tally(count + g)
//                                    destroy tally, when its scope ends
//
// Any other is a local of each thread, which is right only if all compute the
// same value and making it has no other effect.

#include "Objects.h"
#include "Routines.h"
#include "Values.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = Node::Kind;

const Expr *withoutCleanups(const Expr *E) {
  while (const auto *Full = dyn_cast_or_null<FullExpr>(E))
    E = Full->getSubExpr();
  return E;
}

/// What gives the object of \p V its value; null if nothing does.
const Expr *initializerOf(const VarDecl *V) {
  if (const MaterializeTemporaryExpr *Temporary = temporaryOf(V))
    return Temporary->getSubExpr();
  const auto *Construction =
      dyn_cast_or_null<CXXConstructExpr>(withoutCleanups(V->getInit()));
  return Construction && Construction->getConstructor()->isTrivial() &&
                 !Construction->getNumArgs() &&
                 !Construction->requiresZeroInitialization()
             ? nullptr
             : V->getInit();
}

/// The temporaries that live as long as \p V.
SmallVector<const MaterializeTemporaryExpr *, 1> extendedBy(const VarDecl *V) {
  SmallVector<const MaterializeTemporaryExpr *, 1> Found;
  walkEvaluated(V->getInit(), [&](const Stmt *S) {
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(S);
        Temporary && Temporary->getExtendingDecl() == V)
      Found.push_back(Temporary);
    return true;
  });
  return Found;
}

/// The hidden variable of `for (int k : make())`, which no statement can
/// change.
bool isReadRange(const Planner &P, const DeclStmt *Declaration) {
  const auto *For =
      dyn_cast_or_null<CXXForRangeStmt>(P.Live.parentOf(Declaration));
  if (!For || For->getRangeStmt() != Declaration)
    return false;
  const QualType Element = For->getLoopVariable()->getType();
  return !Element->isReferenceType() ||
         isImmutable(P.U, Element.getNonReferenceType());
}

bool isCaptured(const Kernel &K, const VarDecl *V) {
  bool Found = false;
  for (const Stmt *Root : K.Code)
    walk(Root, [&](const Stmt *S) {
      if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
        Found |=
            llvm::any_of(Lambda->captures(), [V](const LambdaCapture &Held) {
              return Held.capturesVariable() && Held.getCapturedVar() == V;
            });
      return !Found;
    });
  return Found;
}

/// Whether a jump can land after \p Declaration, in its scope, without running
/// it.
bool isJumpedOver(const Planner &P, const DeclStmt *Declaration) {
  const Stmt *Scope = P.Live.parentOf(Declaration);
  while (isa<SwitchCase, LabelStmt>(Scope))
    Scope = P.Live.parentOf(Scope);
  bool Passed = false, Found = false;
  llvm::SmallPtrSet<const Stmt *, 8> Inside;
  walk(Scope, [&](const Stmt *S) {
    Passed |= S == Declaration;
    if (Passed && isa<SwitchCase, LabelStmt, SwitchStmt, GotoStmt>(S))
      Inside.insert(S);
    return !isa<Expr>(S);
  });
  if (!Inside.empty())
    walk(P.Function->getBody(), [&](const Stmt *S) {
      if (Inside.contains(S))
        return true;
      if (const auto *Goto = dyn_cast<GotoStmt>(S))
        Found |= Inside.contains(Goto->getLabel()->getStmt());
      else if (const auto *Switch = dyn_cast<SwitchStmt>(S))
        for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
             Case = Case->getNextSwitchCase())
          Found |= Inside.contains(Case);
      return true;
    });
  return Found;
}

Node objectNode(TeamCode &Code, Kind Is, const Private &Object) {
  Node N = Code.make(Is);
  N.Object = Object;
  N.Type = storedType(Code.P, Object.Var);
  N.Captured = Is == Kind::Storage && Object.At.Where == Storage::Shared &&
               Code.U.Context.getLangOpts().CPlusPlus &&
               isCaptured(Code.K, Object.Var);
  N.Nameless = Code.K.Used.declares(Object.Var) && isNameless(Code.P, N.Type);
  return N;
}

/// Adds the initialiser of \p V, of which each thread has its own.
void addOwnValue(TeamCode &Code, const DeclStmt *Declaration, const VarDecl *V,
                 Nodes &Out) {
  const Unit &U = Code.U;
  if (Code.By == Team::Thread || !V->hasLocalStorage())
    return;
  if (Code.P.Teams.Shared.contains(V) || V->getType().isDestructedType() ||
      V->hasAttr<CleanupAttr>())
    return Code.share(V);
  for (QualType T = V->getType(); T->isVariablyModifiedType();) {
    const ArrayType *Array = U.Context.getAsArrayType(T);
    if (const auto *Variable = dyn_cast_or_null<VariableArrayType>(Array)) {
      Node &Size =
          Out.emplace_back(Code.make(Kind::Value, Variable->getSizeExpr()));
      Code.describe(Size, Size.Code);
      if (Size.needsLeader() || holdsParallelWork(Code.P, Size.Code))
        Code.refuse(V->getLocation(), "an array's size has side effects");
    }
    T = Array ? Array->getElementType() : T->getPointeeType();
    if (T.isNull())
      break;
  }
  const Expr *Value = initializerOf(V);
  if (!Value)
    return;
  for (const MaterializeTemporaryExpr *Temporary : extendedBy(V))
    if (Temporary->getType().isDestructedType() ||
        !(isUnchanging(U, Temporary->getType()) ||
          isReadRange(Code.P, Declaration)))
      return Code.share(V);
  if (const auto *List = dyn_cast<InitListExpr>(withoutCleanups(Value));
      List && List->getNumInits() == 1 &&
      (List->isGLValue() || List->getType()->isScalarType()))
    Value = List->getInit(0);
  // Only a scalar or an address can be computed apart from its variable.
  Node Whole = Code.make(Kind::Value, Value);
  const bool IsObject = Value->isPRValue() && !Value->getType()->isScalarType();
  if (IsObject)
    addCalls(Code, Value, Whole);
  if (Whole.needsLeader())
    Code.share(V);
  else if (IsObject)
    Out.push_back(std::move(Whole));
  else if (extendedBy(V).empty() && !V->getType()->isVariablyModifiedType())
    addAddress(Code, Value, Out);
  else
    addValue(Code, Value, /*Discarded=*/false, Out);
}

void addHomed(TeamCode &Code, const DeclStmt *Declaration, const VarDecl *V,
              Nodes &Out) {
  const bool Exported = Code.K.Exported.contains(V);
  const Private Object{V, nullptr,
                       Exported ? Home{Storage::Scratch, Code.K.Top}
                                : Code.K.Homes.lookup(V)};
  const Expr *Value = initializerOf(V);
  Node Room = objectNode(Code, Kind::Storage, Object);
  Room.NeedsConstruction = Value;
  Room.NeedsDestruction = !Exported && Room.Type.isDestructedType();
  if (!Exported)
    Out.push_back(Room);
  if (Value) {
    Node N = objectNode(Code, Kind::Construct, Object);
    N.Code = Value;
    N.Shared.Writes = Object.At.Owner != Team::Thread;
    if (N.Shared.Writes && Code.By != Team::Thread)
      addCalls(Code, Value, N);
    else
      addOwnValue(Code, Declaration, V, N.Children);
    if (N.Nameless && !N.Children.empty())
      Code.share(V);
    Out.push_back(std::move(N));
  }
  if (Room.NeedsDestruction)
    Out.push_back(objectNode(Code, Kind::Destroy, Object));
  if (isa<DecompositionDecl>(V)) {
    Out.push_back(objectNode(Code, Kind::Define, Object));
    // `get` may return a value.
    Out.back().Shared.Reads = Code.By != Team::Thread;
  }
}

} // namespace

const MaterializeTemporaryExpr *temporaryOf(const VarDecl *V) {
  const Expr *Value = withoutCleanups(V->getInit());
  if (!Value || !V->getType()->isReferenceType())
    return nullptr;
  Value = Value->IgnoreParens();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Value);
      Cast && Cast->getCastKind() == CK_NoOp)
    Value = Cast->getSubExpr();
  return dyn_cast<MaterializeTemporaryExpr>(Value);
}

QualType storedType(const Planner &P, const VarDecl *V) {
  return P.K.Used.declares(V) ? foldExtents(P.U, objectType(V)) : objectType(V);
}

int64_t extraAlignmentOf(const Unit &U, const VarDecl *V) {
  const QualType Element =
      U.Context.getBaseElementType(objectType(V).getCanonicalType());
  if (V->getType()->isReferenceType() || Element->isIncompleteType())
    return 0;
  const unsigned Wanted = std::max(V->getMaxAlignment(),
                                   U.Context.getTypeAlignIfKnown(V->getType()));
  return Wanted > U.Context.getTypeAlign(Element)
             ? Wanted / U.Context.getCharWidth()
             : 0;
}

bool hasConstructor(QualType T) {
  const auto *Class = T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && Class->hasNonTrivialDefaultConstructor();
}

bool isUnchanging(const Unit &U, QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (Class &&
      (Class->isEmpty() ||
       (Class->isLambda() && Class->getLambdaCallOperator()->isConst())))
    T.addConst();
  return isImmutable(U, T);
}

bool isNameless(const Planner &P, QualType T) {
  if (T->getAs<SubstTemplateTypeParmType>())
    return false;
  if (!T->getPointeeType().isNull())
    return isNameless(P, T->getPointeeType());
  const auto *Class = T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (const auto *Instance =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class))
    return llvm::any_of(Instance->getTemplateArgs().asArray(),
                        [&](const TemplateArgument &Argument) {
                          return Argument.getKind() == TemplateArgument::Pack ||
                                 (Argument.getKind() ==
                                      TemplateArgument::Type &&
                                  isNameless(P, Argument.getAsType()));
                        });
  return Class && Class->isLambda() && P.Function->Encloses(Class);
}

bool canRedeclare(const Planner &P, const DeclStmt *Declaration,
                  const VarDecl *V, Home At) {
  // Of a header, only what runs once can move out.
  const Stmt *Parent = P.Live.parentOf(Declaration);
  const auto *For = dyn_cast<ForStmt>(Parent);
  const auto *Range = dyn_cast<CXXForRangeStmt>(Parent);
  if (isa<WhileStmt>(Parent) || (For && For->getInit() != Declaration) ||
      (Range && Range->getInit() != Declaration))
    return false;
  // C++ allows no jump past the reference that such storage needs.
  const bool IsAlias =
      At.Where == Storage::Scratch ||
      V->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl() ||
      (At.Owner != Team::Block && P.K.MostWorkers > 1);
  if (IsAlias && isJumpedOver(P, Declaration))
    return false;
  if (const int64_t Alignment = extraAlignmentOf(P.U, V);
      Alignment && At.Owner != Team::Block && P.K.MostWorkers > 1 &&
      bytesOf(P.U, storedType(P, V)).value_or(0) % Alignment &&
      At.Where == Storage::Shared)
    return false;
  if (At.Where == Storage::Scratch && extraAlignmentOf(P.U, V) &&
      bytesOf(P.U, storedType(P, V)) && !P.U.Options.FirstReleaseLaunches)
    return false;
  const Expr *Value = withoutCleanups(V->getInit());
  return llvm::all_of(Declaration->decls(),
                      [&](const Decl *D) {
                        const auto *Other = dyn_cast<VarDecl>(D);
                        return Other && Other->hasLocalStorage() &&
                               (Other == V || !isNameless(P, Other->getType()));
                      }) &&
         !isa_and_nonnull<ArrayInitLoopExpr>(Value) &&
         extendedBy(V).size() == bool(temporaryOf(V)) &&
         !(V->isUsableInConstantExpressions(P.U.Context) && isScalar(V)) &&
         (!isNameless(P, V->getType()) ||
          (At.Where == Storage::Shared &&
           V->getType()->getContainedAutoType() &&
           V->getInitStyle() == VarDecl::CInit));
}

SmallVector<const CompoundLiteralExpr *, 1> literalObjectsIn(const Unit &U,
                                                             const Expr *E) {
  SmallVector<const CompoundLiteralExpr *, 1> Found;
  llvm::SmallPtrSet<const Stmt *, 2> OnlyRead;
  if (U.Context.getLangOpts().CPlusPlus)
    return Found;
  walkEvaluated(E, [&](const Stmt *S) {
    if (const auto *Cast = dyn_cast<CastExpr>(S);
        Cast && Cast->getCastKind() == CK_LValueToRValue) {
      const Expr *Object = Cast->getSubExpr()->IgnoreParens();
      while (isa<MemberExpr>(Object) && !cast<MemberExpr>(Object)->isArrow())
        Object = cast<MemberExpr>(Object)->getBase()->IgnoreParens();
      OnlyRead.insert(Object);
    }
    if (isa<CompoundLiteralExpr>(S) && !OnlyRead.contains(S))
      Found.insert(Found.begin(), cast<CompoundLiteralExpr>(S));
    return !isa<StmtExpr>(S);
  });
  return Found;
}

void addPrivate(TeamCode &Code, const Private &Copy, Nodes &Out) {
  Node Room = objectNode(Code, Kind::Storage, Copy);
  // A plain local has its constructor and destructor from the language.
  const bool IsRaw =
      Copy.At.Where != Storage::Thread && !Copy.First && !Copy.Section;
  const auto *Class =
      Room.Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const bool Constructed = IsRaw && hasConstructor(Room.Type);
  Room.NeedsConstruction = Constructed || Copy.First;
  Room.NeedsDestruction =
      IsRaw && Room.Type.isDestructedType() && Class->hasDefaultConstructor();
  Out.push_back(Room);
  if (Room.NeedsConstruction) {
    Out.push_back(
        objectNode(Code, Copy.First ? Kind::Copy : Kind::Construct, Copy));
    Out.back().Shared.Writes = Copy.At.Owner != Team::Thread;
  }
  if (Room.NeedsDestruction)
    Out.push_back(objectNode(Code, Kind::Destroy, Copy));
}

bool isRedeclared(const Kernel &K, const DeclStmt *Declaration) {
  return llvm::any_of(Declaration->decls(), [&](const Decl *D) {
    const auto *V = dyn_cast<VarDecl>(D);
    return K.Homes.contains(V) || K.Exported.contains(V) ||
           D->hasAttr<CleanupAttr>();
  });
}

Node redeclare(TeamCode &Code, const DeclStmt *Declaration) {
  Node N = Code.make(Kind::Declaration, Declaration);
  for (const Decl *D : Declaration->decls()) {
    const auto *V = dyn_cast<VarDecl>(D);
    if (!V) {
      Code.U.error(D->getLocation(),
                   "declare this type apart from the variables");
      continue;
    }
    addLiterals(Code, V->getInit(), N.Children);
    if (Code.K.Homes.contains(V) || Code.K.Exported.contains(V)) {
      addHomed(Code, Declaration, V, N.Children);
    } else {
      Node Local = objectNode(Code, Kind::Define, {V});
      Local.Code = initializerOf(V);
      addOwnValue(Code, Declaration, V, Local.Children);
      N.Children.push_back(std::move(Local));
    }
    if (V->hasAttr<CleanupAttr>())
      N.Children.push_back(objectNode(Code, Kind::CleanUp, {V}));
  }
  Code.addStep(Declaration, N);
  return N;
}

void addInitializers(TeamCode &Code, const DeclStmt *Declaration, Nodes &Out) {
  const size_t First = Out.size();
  for (const Decl *D : Declaration->decls())
    if (const auto *V = dyn_cast<VarDecl>(D))
      addOwnValue(Code, Declaration, V, Out);
  Code.addStep(Declaration, ArrayRef(Out).drop_front(First));
}

} // namespace acc2cuda
