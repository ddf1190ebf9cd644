#include "acc2cuda/Analysis/Uses.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// What is done with the object that an expression names.
enum class Access { Read, Write, Update, Escape, Unevaluated };

Access accessThrough(QualType Pointee) {
  return Pointee.isConstQualified() ? Access::Read : Access::Escape;
}

class Collector {
public:
  Collector(const Unit &U, ArrayRef<const Stmt *> Skip,
            llvm::SmallPtrSetImpl<const FunctionDecl *> &Entered)
      : U(U), Skip(Skip), Entered(Entered) {}

  void visit(const Stmt *S, Access How = Access::Read);
  Uses Result;

private:
  void use(const VarDecl *V, SourceLocation Where, Access How);
  void dereference(const Expr *Pointer, Access How);
  void declare(const VarDecl *V);
  void pass(const Expr *Argument, QualType Parameter);
  void call(const CallExpr *Call);
  void enter(const FunctionDecl *Callee);
  void visitOperands(const Stmt *S, Access How);
  bool visitAccess(const Expr *E, Access How);

  const Unit &U;
  ArrayRef<const Stmt *> Skip;
  /// A function's effects are added once, which also ends recursion.
  llvm::SmallPtrSetImpl<const FunctionDecl *> &Entered;
  bool InAtomic = false;
};

void Collector::use(const VarDecl *V, SourceLocation Where, Access How) {
  VariableUse &Use = Result.Variables[V->getCanonicalDecl()];
  if (Use.First.isInvalid())
    Use.First = Where;
  bool Writes = How == Access::Write || How == Access::Update;
  Use.Read |= How != Access::Write && How != Access::Unevaluated;
  Use.Written |= Writes;
  Use.Atomic |= InAtomic && Writes;
  Use.Escapes |= How == Access::Escape || Use.Atomic;
  Use.Copied |= How != Access::Unevaluated && objectType(V)->isPointerType();
}

void Collector::dereference(const Expr *Pointer, Access How) {
  const auto *Decay = dyn_cast<ImplicitCastExpr>(Pointer->IgnoreParens());
  if (Decay && Decay->getCastKind() == CK_ArrayToPointerDecay) {
    const Expr *Array = Decay->getSubExpr()->IgnoreParens();
    if (const VarDecl *V = variableOf(Array))
      return use(V, Array->getExprLoc(), How);
    return visit(Array, How);
  }
  if (How == Access::Unevaluated)
    return visit(Pointer, How);
  Result.ReadsMemory |= How != Access::Write;
  Result.WritesMemory |= How == Access::Write || How == Access::Update;
  const Expr *Base = Pointer->IgnoreParenCasts();
  while (const auto *Sum = dyn_cast<BinaryOperator>(Base)) {
    if (!Sum->isAdditiveOp())
      break;
    bool Left = Sum->getLHS()->getType()->isPointerType();
    Base = (Left ? Sum->getLHS() : Sum->getRHS())->IgnoreParenCasts();
  }
  const VarDecl *V = variableOf(Base);
  bool WasCopied = V && Result.of(V).Copied;
  visit(Pointer);
  if (!V) {
    Result.Indirect = true;
    return;
  }
  VariableUse &Use = Result.Variables[V];
  Use.Dereferenced = true;
  Use.WrittenThrough |= How != Access::Read;
  Use.Copied = WasCopied;
}

void Collector::declare(const VarDecl *V) {
  Result.Declared.insert(V->getCanonicalDecl());
  if (const auto *Decomposition = dyn_cast<DecompositionDecl>(V))
    for (const BindingDecl *Binding : Decomposition->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        Result.Declared.insert(Holder);
  QualType T = V->getType();
  while (T->isVariablyModifiedType()) {
    if (const auto *Array = U.Context.getAsVariableArrayType(T))
      visit(Array->getSizeExpr());
    const ArrayType *Array = U.Context.getAsArrayType(T);
    T = Array ? Array->getElementType() : T->getPointeeType();
    if (T.isNull())
      break;
  }
  if (V->hasInit())
    pass(V->getInit(),
         V->getType()->isReferenceType() ? V->getType() : QualType());
  if (const auto *Class = V->getType()->getAsCXXRecordDecl())
    if (!Class->hasTrivialDestructor())
      enter(Class->getDestructor());
}

void Collector::pass(const Expr *Argument, QualType Parameter) {
  if (!Parameter.isNull() && Parameter->isReferenceType())
    return visit(Argument, accessThrough(Parameter.getNonReferenceType()));
  if (!Parameter.isNull() && Parameter->isPointerType() &&
      Argument->getType()->isPointerType()) {
    const Expr *Pointer = Argument->IgnoreParenNoopCasts(U.Context);
    Access How = accessThrough(Parameter->getPointeeType());
    const auto *Address = dyn_cast<UnaryOperator>(Pointer);
    if (Address && Address->getOpcode() == UO_AddrOf)
      return visit(Address->getSubExpr(), How);
    return dereference(Pointer, How);
  }
  visit(Argument);
}

void Collector::enter(const FunctionDecl *Callee) {
  if (Callee && isArithmetic(Callee))
    return;
  Result.Calls = true;
  const FunctionDecl *Definition = nullptr;
  if (Callee && Callee->isTrivial()) {
    Result.ReadsMemory = true;
    return;
  }
  const Directive *Routine = Callee ? U.Directives.routineOf(Callee) : nullptr;
  if (!Callee || !Callee->hasBody(Definition) ||
      (Routine && !Routine->BindName.empty())) {
    Result.ReadsMemory = Result.WritesMemory = true;
    return;
  }
  if (!Entered.insert(Definition).second)
    return;
  Collector Inside(U, {}, Entered);
  Inside.visit(Definition->getBody());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Inside.visit(Initializer->getInit());
  Result.ReadsMemory |= Inside.Result.ReadsMemory;
  Result.WritesMemory |= Inside.Result.WritesMemory;
  for (const auto &[V, Use] : Inside.Result.Variables)
    if (V->hasGlobalStorage() || V->getType()->isReferenceType() ||
        V->getDeclContext() != Definition) {
      Result.ReadsMemory |= Use.Read;
      Result.WritesMemory |= Use.Written;
    }
}

void Collector::call(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  ArrayRef<const Expr *> Arguments(Call->getArgs(), Call->getNumArgs());
  bool HasObject = Method && Method->isImplicitObjectMemberFunction();
  bool Assigns = HasObject && Method->isTrivial() &&
                 Method->getOverloadedOperator() == OO_Equal;
  Access Object = Assigns                          ? Access::Write
                  : HasObject && Method->isConst() ? Access::Read
                                                   : Access::Escape;
  if (HasObject && isa<CXXOperatorCallExpr>(Call)) {
    visit(Arguments.consume_front(), Object);
  } else {
    visit(Call->getCallee(), HasObject ? Object : Access::Read);
  }
  for (auto [Position, Argument] : llvm::enumerate(Arguments))
    pass(Argument, Callee && Position < Callee->getNumParams()
                       ? Callee->getParamDecl(Position)->getType()
                       : QualType());
  if (!Assigns)
    enter(Callee);
}

void Collector::visitOperands(const Stmt *S, Access How) {
  const auto *Whole = dyn_cast<Expr>(S);
  for (const Stmt *Child : childrenOf(S)) {
    const auto *Operand = dyn_cast<Expr>(Child);
    bool SameObject =
        Whole && Operand && Whole->isGLValue() && Operand->isGLValue();
    visit(Child, SameObject || How == Access::Unevaluated ? How : Access::Read);
  }
}

/// Handles the expressions that name an object or do something to one.
bool Collector::visitAccess(const Expr *E, Access How) {
  auto Unless = [How](Access Wanted) {
    return How == Access::Unevaluated ? How : Wanted;
  };
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    const ValueDecl *Named = Name->getDecl();
    if (const auto *Binding = dyn_cast<BindingDecl>(Named))
      Named = Binding->getDecomposedDecl();
    if (const auto *V = dyn_cast_or_null<VarDecl>(Named)) {
      use(V, Name->getLocation(), How);
      Result.Variables[V->getCanonicalDecl()].WholeArray |=
          E->getType()->isArrayType();
    }
  } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    dereference(Element->getBase(), How);
    visit(Element->getIdx(), Unless(Access::Read));
  } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const ValueDecl *Named = Member->getMemberDecl();
    if (const auto *Static = dyn_cast<VarDecl>(Named)) {
      use(Static, Member->getMemberLoc(), How);
      How = Access::Unevaluated;
    } else if (Named->getType()->isReferenceType() &&
               How != Access::Unevaluated) {
      Result.ReadsMemory = true;
      Result.WritesMemory |= How == Access::Write || How == Access::Update;
      How = Access::Read;
    }
    if (Member->isArrow())
      dereference(Member->getBase(), How);
    else
      visit(Member->getBase(), How);
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() == UO_Deref)
      dereference(Unary->getSubExpr(), How);
    else if (Unary->getOpcode() == UO_AddrOf)
      visit(Unary->getSubExpr(),
            Unless(accessThrough(Unary->getSubExpr()->getType())));
    else if (Unary->isIncrementDecrementOp())
      visit(Unary->getSubExpr(), Unless(Access::Update));
    else
      return false;
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    if (!Binary->isAssignmentOp())
      return false;
    visit(Binary->getLHS(),
          Unless(Binary->isCompoundAssignmentOp() ? Access::Update
                                                  : Access::Write));
    visit(Binary->getRHS(), Unless(Access::Read));
  } else if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E)) {
    if (Cast->getCastKind() != CK_ArrayToPointerDecay)
      return false;
    dereference(Cast, Unless(accessThrough(Cast->getType()->getPointeeType())));
  } else {
    return false;
  }
  return true;
}

void Collector::visit(const Stmt *S, Access How) {
  if (!S || llvm::is_contained(Skip, S))
    return;
  if (const auto *E = dyn_cast<Expr>(S); E && visitAccess(E, How))
    return;
  if (isa<CXXThisExpr>(S)) {
    Result.This = true;
  } else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S)) {
    visitOperands(Size, Access::Unevaluated);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *V = dyn_cast<VarDecl>(D))
        declare(V);
  } else if (How == Access::Unevaluated) {
    visitOperands(S, How);
  } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
    call(Call);
    if (Call->isGLValue()) {
      Result.ReadsMemory = true;
      Result.WritesMemory |= How == Access::Write || How == Access::Update;
    }
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    const CXXConstructorDecl *Constructor = Construct->getConstructor();
    for (auto [Argument, Parameter] :
         llvm::zip(Construct->arguments(), Constructor->parameters()))
      pass(Argument, Parameter->getType());
    if (!Constructor->isTrivial())
      enter(Constructor);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    for (const ParmVarDecl *Parameter : Lambda->getCallOperator()->parameters())
      Result.Declared.insert(Parameter);
    for (const LambdaCapture &Capture : Lambda->captures())
      if (Lambda->isInitCapture(&Capture))
        declare(cast<VarDecl>(Capture.getCapturedVar()));
    visitOperands(Lambda, Access::Read);
  } else if (isa<OpenACCAtomicConstruct>(S)) {
    // The variable that captures is an ordinary one.
    const auto Info = cast<OpenACCAtomicConstruct>(S)->getAssociatedStmtInfo();
    visitOperands(S, How);
    llvm::SaveAndRestore Atomic(InAtomic, true);
    visit(Info.First.X, Access::Update);
    Result.ReadsMemory = Result.WritesMemory = true;
  } else {
    Result.WritesMemory |=
        isa<AsmStmt, AtomicExpr, CXXNewExpr, CXXDeleteExpr>(S);
    visitOperands(S, How);
  }
}

const Stmt *findJump(const Stmt *S, bool Break, bool Continue,
                     const llvm::SmallPtrSetImpl<const Stmt *> &Labels) {
  if (isa<ReturnStmt, IndirectGotoStmt>(S) || (Break && isa<BreakStmt>(S)) ||
      (Continue && isa<ContinueStmt>(S)))
    return S;
  if (const auto *Goto = dyn_cast<GotoStmt>(S))
    return Labels.contains(Goto->getLabel()->getStmt()) ? nullptr : S;
  if (isa<LambdaExpr>(S))
    return nullptr;
  bool Loop = isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S);
  for (const Stmt *Child : childrenOf(S))
    if (const Stmt *Jump =
            findJump(Child, Break && !Loop && !isa<SwitchStmt>(S),
                     Continue && !Loop, Labels))
      return Jump;
  return nullptr;
}

} // namespace

bool isArithmetic(const FunctionDecl *F) {
  if (llvm::any_of(F->parameters(), [](const ParmVarDecl *P) {
        return !P->getType()->isArithmeticType();
      }))
    return false;
  if (F->hasAttr<ConstAttr>())
    return true;
  const Builtin::Context &Builtins = F->getASTContext().BuiltinInfo;
  unsigned ID = F->getBuiltinID();
  return ID && (Builtins.isConst(ID) || Builtins.isConstWithoutExceptions(ID) ||
                Builtins.isConstWithoutErrnoAndExceptions(ID));
}

Uses usesOf(const Unit &U, ArrayRef<const Stmt *> Code,
            ArrayRef<const Stmt *> Skip) {
  llvm::SmallPtrSet<const FunctionDecl *, 8> Entered;
  Collector All(U, Skip, Entered);
  for (const Stmt *S : Code)
    All.visit(S);
  return std::move(All.Result);
}

SmallVector<const Stmt *, 4> childrenOf(const Stmt *S) {
  SmallVector<const Stmt *, 4> Children;
  for (const Stmt *Child : S->children())
    if (Child)
      Children.push_back(Child);
  // Clang hides the body of an OpenMP construct behind its captures.
  if (const auto *Outlined = dyn_cast<CapturedStmt>(S))
    Children.push_back(Outlined->getCapturedStmt());
  return Children;
}

void walk(const Stmt *S, llvm::function_ref<bool(const Stmt *)> Visit) {
  if (S && Visit(S))
    for (const Stmt *Child : childrenOf(S))
      walk(Child, Visit);
}

const VarDecl *variableOf(const Expr *E) {
  const auto *Name =
      E ? dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts()) : nullptr;
  const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return V ? V->getCanonicalDecl() : nullptr;
}

bool sameExpression(const Unit &U, const Expr *A, const Expr *B) {
  llvm::FoldingSetNodeID Left, Right;
  A->IgnoreParenImpCasts()->Profile(Left, U.Context, /*Canonical=*/true);
  B->IgnoreParenImpCasts()->Profile(Right, U.Context, /*Canonical=*/true);
  return Left == Right;
}

std::optional<int64_t> constantOf(const Unit &U, const Expr *E) {
  Expr::EvalResult Value;
  if (!E || E->isValueDependent() ||
      !E->getType()->isIntegralOrEnumerationType() ||
      !E->EvaluateAsInt(Value, U.Context))
    return std::nullopt;
  return Value.Val.getInt().tryExtValue();
}

const Stmt *jumpOutOf(const Stmt *S, bool CountContinue) {
  llvm::SmallPtrSet<const Stmt *, 4> Labels;
  walk(S, [&](const Stmt *Inner) {
    if (isa<LabelStmt>(Inner))
      Labels.insert(Inner);
    return true;
  });
  return findJump(S, true, CountContinue, Labels);
}

} // namespace acc2cuda
