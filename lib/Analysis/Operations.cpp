#include "Operations.h"

#include "acc2cuda/Analysis/Effects.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace acc2cuda {

Invocation invocationOf(const CallExpr *Call) {
  Invocation Result{.Callee = Call->getDirectCallee(),
                    .Arguments = {Call->getArgs(), Call->getNumArgs()}};
  if (!Result.Callee) {
    Result.Selector = Call->getCallee();
    return Result;
  }
  const auto *Method = dyn_cast<CXXMethodDecl>(Result.Callee);
  if (!Method || Method->isExplicitObjectMemberFunction())
    return Result;
  const auto *Member =
      dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParenImpCasts());
  const Expr *Object = Member ? Member->getBase() : nullptr;
  if (isa<CXXOperatorCallExpr>(Call))
    Object = Result.Arguments.consume_front();
  (Method->isStatic() ? Result.Selector : Result.Object) = Object;
  if (Method->isVirtual() && !(Member && Member->hasQualifier()))
    Result.Callee = Object ? Method->getDevirtualizedMethod(
                                 Object->IgnoreParenBaseCasts(), false)
                           : nullptr;
  return Result;
}

const FunctionDecl *visibleDefinition(const Unit &U, const FunctionDecl *F) {
  const Directive *Routine = F ? U.Directives.routineOf(F) : nullptr;
  const FunctionDecl *Definition = nullptr;
  if (!F || !F->hasBody(Definition) || !Definition->getBody() ||
      Definition->isWeak() || (Routine && !Routine->BindName.empty()))
    return nullptr;
  return Definition;
}

bool isArithmetic(const FunctionDecl *F) {
  if (isa<CXXMethodDecl>(F) || holdsPointers(F->getReturnType()) ||
      llvm::any_of(F->parameters(), [](const ParmVarDecl *P) {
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

Library libraryKindOf(const FunctionDecl *F) {
  if (!F || !F->getIdentifier())
    return Library::None;
  StringRef Name = F->getName();
  if (F->getNumParams() == 1 && F->getReturnType()->isReferenceType() &&
      F->isInStdNamespace() &&
      llvm::is_contained({"move", "forward", "as_const"}, Name))
    return Library::Identity;
  if (F->isInStdNamespace() && (Name == "addressof" || Name == "__addressof"))
    return Library::Identity;
  if (isArithmetic(F))
    return Library::Arithmetic;
  if (F->hasBody() || !(F->isExternC() || F->getBuiltinID()))
    return Library::None;
  Name.consume_front("__builtin_");
  return llvm::StringSwitch<Library>(Name)
      .Cases({"sincos", "sincosf", "frexp", "frexpf", "modf", "modff", "remquo",
              "remquof"},
             Library::Element)
      .Cases({"memcpy", "memmove", "memset", "memcmp", "strlen", "strcmp",
              "strncmp", "strcpy", "strncpy"},
             Library::Bytes)
      .Cases({"printf", "fprintf", "puts", "putchar", "fwrite", "free",
              "__assert_fail"},
             Library::Output)
      .Cases({"scanf", "fscanf", "sscanf", "fread"}, Library::Input)
      .Default(Library::None);
}

static void addDestructors(QualType T,
                           SmallVectorImpl<const FunctionDecl *> &Found) {
  const CXXRecordDecl *Class =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor())
    return;
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  if (llvm::is_contained(Found, Destructor))
    return;
  if (Destructor && !Destructor->isDefaulted())
    Found.push_back(Destructor);
  for (const FieldDecl *Field : Class->fields())
    addDestructors(Field->getType(), Found);
  for (const CXXBaseSpecifier &Base : Class->bases())
    addDestructors(Base.getType(), Found);
}

SmallVector<const FunctionDecl *, 2> destructorsOf(QualType T) {
  SmallVector<const FunctionDecl *, 2> Found;
  addDestructors(T, Found);
  return Found;
}

const FunctionDecl *cleanupOf(const VarDecl *V) {
  const auto *Cleanup = V->getAttr<CleanupAttr>();
  return Cleanup ? Cleanup->getFunctionDecl() : nullptr;
}

SmallVector<const Expr *, 2> extentsIn(QualType T, bool ThroughTypedefs) {
  SmallVector<const Expr *, 2> Extents;
  while (!T.isNull() && T->isVariablyModifiedType()) {
    if (!ThroughTypedefs && isa<TypedefType, TypeOfExprType>(T.IgnoreParens()))
      break;
    const ArrayType *Array = T->getAsArrayTypeUnsafe();
    if (const auto *Variable = dyn_cast_or_null<VariableArrayType>(Array);
        Variable && Variable->getSizeExpr())
      Extents.push_back(Variable->getSizeExpr());
    T = Array ? Array->getElementType() : T->getPointeeType();
  }
  return Extents;
}

SmallVector<const Expr *, 8> inputsOf(const Directive &D) {
  SmallVector<const Expr *, 8> Inputs{
      D.If,          D.Self.value_or(nullptr), D.Async.value_or(nullptr),
      D.NumWorkers,  D.VectorLength,           D.DeviceNum,
      D.DefaultAsync};
  auto AddItem = [&](const VarRef &Ref, bool UsesValue) {
    if (UsesValue || !Ref.namesVariable())
      Inputs.push_back(Ref.Base);
    for (const Bound &B : Ref.Bounds) {
      Inputs.append({B.Start, B.Length});
      if (!B.Length && !B.Single)
        llvm::append_range(Inputs, extentsIn(B.Indexed, true));
    }
  };
  for (const DataItem &Item : D.Data)
    if (Item.Clause != DataClause::Cache)
      AddItem(Item.Ref, true);
  for (const VarRef &Ref : D.Private)
    AddItem(Ref, false);
  for (const VarRef &Ref : D.FirstPrivate)
    AddItem(Ref, true);
  for (const ReductionItem &Item : D.Reductions)
    AddItem(Item.Ref, true);
  for (const WaitClause &Wait : D.Waits) {
    Inputs.push_back(Wait.Device);
    llvm::append_range(Inputs, Wait.Queues);
  }
  for (const std::optional<LevelClause> &Level : {D.Gang, D.Worker, D.Vector})
    if (Level)
      Inputs.append({Level->Count, Level->Chunk});
  llvm::append_range(Inputs, D.NumGangs);
  llvm::append_range(Inputs, D.Tile);
  llvm::erase(Inputs, nullptr);
  return Inputs;
}

bool onlyRunsChildren(const Stmt *S) {
  return isa<CompoundStmt, NullStmt, IfStmt, SwitchStmt, SwitchCase, LabelStmt,
             AttributedStmt, ForStmt, CXXForRangeStmt, WhileStmt, DoStmt,
             BreakStmt, ContinueStmt, GotoStmt>(S) ||
         isa<IntegerLiteral, FloatingLiteral, FixedPointLiteral,
             CharacterLiteral, ImaginaryLiteral, CXXBoolLiteralExpr,
             CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr,
             CXXScalarValueInitExpr, NoInitExpr, OffsetOfExpr, TypeTraitExpr,
             ArrayTypeTraitExpr, ExpressionTraitExpr, SizeOfPackExpr,
             ConceptSpecializationExpr, RequiresExpr, ArrayInitIndexExpr,
             EmbedExpr, DesignatedInitUpdateExpr, CXXPseudoDestructorExpr>(S);
}

const Expr *unwrap(const Expr *E) {
  if (const auto *Parentheses = dyn_cast<ParenExpr>(E))
    return Parentheses->getSubExpr();
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return Default->getExpr();
  if (const auto *Parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Parameter->getReplacement();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  if (const auto *Generic = dyn_cast<GenericSelectionExpr>(E))
    return Generic->getResultExpr();
  if (const auto *Choice = dyn_cast<ChooseExpr>(E))
    return Choice->getChosenSubExpr();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->getOpcode() == UO_Extension)
    return Unary->getSubExpr();
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->getNumInits() == 1 &&
      (E->isGLValue() || E->getType()->isScalarType()) &&
      !E->getType()->isAnyComplexType())
    return List->getInit(0);
  return nullptr;
}

} // namespace acc2cuda
