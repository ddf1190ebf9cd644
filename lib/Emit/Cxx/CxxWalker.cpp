// The walk over C++: members reached through `self`, the implicit calls that
// objects make, templates, and what using-declarations bring.

#include "CxxWalker.h"

#include "acc2cuda/Analysis/Syntax.h"

using namespace clang;

namespace acc2cuda {

/// Whether the `.cu` no longer shows the class of \p Object, so that a call
/// would go through its virtual table.
bool CxxWalker::becomesReference(const Expr *Object) const {
  const auto *Name = dyn_cast<DeclRefExpr>(Object->IgnoreParenImpCasts());
  const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return V && V->getType()->isRecordType() && !Device.U.Options.Nvcc &&
         (Device.isKernelInput(V) || Device.replacementFor(V) ||
          Device.Redeclared.contains(V));
}

bool CxxWalker::isInLiftedClass() const {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Device.Here->Function);
  return Device.Here->Is == TextPlace::Kind::Lifted && Method &&
         outermostFunction(Method) && !Method->getParent()->isLambda();
}

void CxxWalker::needArgumentAt(SourceLocation Where) {
  if (auto Token = Log.find(Where); Token && isLifted())
    Device.needArgument(Log.spelling(*Token));
}

void CxxWalker::referenceTemplate(TemplateName Name,
                                  NestedNameSpecifierLoc Qualifier,
                                  SourceLocation Where) {
  if (Name.getAsSubstTemplateTemplateParm())
    return needArgumentAt(Where);
  if (const UsingShadowDecl *Shadow = Name.getAsUsingShadowDecl();
      Shadow && !Device.twinOf(Shadow->getTargetDecl()))
    Device.need(Shadow);
  if (const TemplateDecl *Template = Name.getAsTemplateDecl())
    reference(Template, {Qualifier ? Qualifier.getBeginLoc() : Where, Where});
}

bool CxxWalker::TraverseTypeLoc(TypeLoc Type, bool Qualifier) {
  if (!Type)
    return true;
  if (Type.getAs<SubstTemplateTypeParmTypeLoc>() ||
      Type.getAs<TemplateTypeParmTypeLoc>())
    needArgumentAt(Type.getBeginLoc());
  if (auto Deduced = Type.getAs<DeducedTemplateSpecializationTypeLoc>();
      Deduced && isReplaced(Deduced.getSourceRange()))
    return true;
  DeviceWalker::TraverseTypeLoc(Type, Qualifier);
  if (!Type.getType()->isDependentType() && !isRepresentable(Type.getType()))
    return true;
  if (auto Named = Type.getAs<TemplateSpecializationTypeLoc>())
    referenceTemplate(Named.getTypePtr()->getTemplateName(),
                      Named.getQualifierLoc(), Named.getTemplateNameLoc());
  else if (auto Deduced = Type.getAs<DeducedTemplateSpecializationTypeLoc>())
    referenceTemplate(Deduced.getTypePtr()->getTemplateName(),
                      Deduced.getQualifierLoc(), Deduced.getTemplateNameLoc());
  return true;
}

bool CxxWalker::VisitTemplateSpecializationType(
    const TemplateSpecializationType *Type) {
  // The arguments may have led to a specialisation, or through an alias.
  if (Type->isSugared() && !Type->isDependentType())
    TraverseType(Type->desugar());
  if (const TemplateDecl *Template =
          Type->getTemplateName().getAsTemplateDecl())
    Device.need(Template);
  return true;
}

bool CxxWalker::VisitConceptReference(const ConceptReference *Concept) {
  reference(Concept->getNamedConcept(),
            {Concept->getBeginLoc(), Concept->getConceptNameLoc()});
  return true;
}

bool CxxWalker::TraverseNestedNameSpecifierLoc(
    NestedNameSpecifierLoc Qualifier) {
  if (Qualifier && Qualifier.getNestedNameSpecifier().getKind() ==
                       NestedNameSpecifier::Kind::Namespace) {
    const auto *Alias = dyn_cast<NamespaceAliasDecl>(
        Qualifier.getAsNamespaceAndPrefix().Namespace);
    if (Alias)
      reference(Alias, Qualifier.getLocalBeginLoc());
  }
  return DeviceWalker::TraverseNestedNameSpecifierLoc(Qualifier);
}

bool CxxWalker::TraverseSubstNonTypeTemplateParmExpr(
    const SubstNonTypeTemplateParmExpr *Value) {
  needArgumentAt(Value->getNameLoc());
  walkUnwritten(Value->getReplacement());
  return true;
}

/// The compiler computes it, so what it calls need not be device code.
bool CxxWalker::TraverseConstantExpr(const ConstantExpr *Constant) {
  llvm::SaveAndRestore NeverRuns(Device.IsUnevaluated,
                                 Device.IsUnevaluated ||
                                     Constant->getType()->isArithmeticType());
  return DeviceWalker::TraverseConstantExpr(Constant);
}

bool CxxWalker::TraverseUsingDecl(const UsingDecl *Using) {
  const TokenRange Range = declarationTokens(Log, Using);
  const bool InTemplate = keepsUsingIn(Using->getDeclContext());
  // Device code has the C library without it.
  if (!InTemplate && Using->getDeclContext()->isFunctionOrMethod() &&
      llvm::all_of(Using->shadows(), [](const UsingShadowDecl *Shadow) {
        return isInSystemHeader(Shadow->getTargetDecl()) &&
               libraryName(Shadow->getTargetDecl());
      })) {
    Changes.replace(Range, "");
    return true;
  }
  for (const UsingShadowDecl *Shadow : Using->shadows()) {
    const NamedDecl *Target = Shadow->getTargetDecl();
    if (auto Twin = Device.twinOf(Target); Twin && InTemplate) {
      Device.include(Twin->Header);
      Changes.replace(Range, "using " + Twin->Spelling + ";");
      return true;
    }
    if (Device.isIncluded(Target) && Target->getIdentifier() &&
        Device.Names.spell(Target->getName()) != Target->getName())
      replace(Using->getLocation(), Target->getName().str());
  }
  for (const UsingShadowDecl *Shadow : Using->shadows())
    Device.Unevaluated.push_back(Shadow->getTargetDecl());
  return DeviceWalker::TraverseUsingDecl(Using);
}

bool CxxWalker::TraverseUsingDirectiveDecl(const UsingDirectiveDecl *Using) {
  Device.need(Using->getNominatedNamespaceAsWritten());
  Device.Unevaluated.push_back(Using->getNominatedNamespace());
  return true;
}

bool CxxWalker::TraverseNamespaceAliasDecl(const NamespaceAliasDecl *Alias) {
  Device.need(Alias->getAliasedNamespace());
  Device.Unevaluated.push_back(Alias->getNamespace());
  if (std::string Name = Device.name(Alias); Name != Alias->getName())
    replace(Alias->getAliasLoc(), Name);
  return true;
}

bool CxxWalker::TraverseCXXRecordDecl(const CXXRecordDecl *Class) {
  llvm::SaveAndRestore Depth(LocalClassDepth, LocalClassDepth + 1);
  return DeviceWalker::TraverseCXXRecordDecl(Class);
}

bool CxxWalker::TraverseInitListExpr(const InitListExpr *List) {
  // Only the list as Clang completed it shows which constructors run.
  const InitListExpr *Meaning =
      List->isSemanticForm() ? List : List->getSemanticForm();
  if (Mode != Editing::None)
    DeviceWalker::TraverseInitListExpr(List);
  VisitExpr(Meaning);
  for (const Expr *Element : Meaning->inits())
    walkUnwritten(Element);
  walkUnwritten(Meaning->getArrayFiller());
  return true;
}

bool CxxWalker::TraverseCXXOperatorCallExpr(const CXXOperatorCallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Method && Method->isVirtual() &&
      (!Method->getDevirtualizedMethod(Call->getArg(0), false) ||
       becomesReference(Call->getArg(0))))
    Device.needVirtual(Method, Call->getOperatorLoc());
  else if (auto Bound = Callee && Call->getOperator() == OO_Call
                            ? Device.boundName(Callee)
                            : std::nullopt)
    replace(Call->getArg(0)->getSourceRange(), *Bound, Editing::Names);
  else
    walkUnwritten(Call->getCallee());
  VisitExpr(Call);
  for (const Expr *Argument : Call->arguments())
    TraverseStmt(Argument);
  return true;
}

/// `2.0i`, whose operator takes a `long double`.
bool CxxWalker::TraverseUserDefinedLiteral(const UserDefinedLiteral *Literal) {
  const CXXRecordDecl *Class = Literal->getType()->getAsCXXRecordDecl();
  Expr::EvalResult Value;
  if (!Class || !isStandard(Literal->getDirectCallee()) ||
      Class->getName() != "complex" || !isRepresentable(Literal->getType()) ||
      !Literal->EvaluateAsRValue(Value, Context))
    return DeviceWalker::TraverseUserDefinedLiteral(Literal);
  QualType Part =
      Class->field_begin()->getType()->castAs<ComplexType>()->getElementType();
  APValue Imaginary(Value.Val.getStructField(0).getComplexFloatImag());
  replace(Literal->getSourceRange(),
          Device.declare(Context.getCanonicalTagType(Class)) + "(0, " +
              Device.valueText(Imaginary, Part) + ")");
  return true;
}

/// Those that a declaration in a block gives, which the text has left.
void CxxWalker::writeDefaultArguments(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !Callee->isLocalExternDecl() || !isLifted() ||
      Mode != Editing::All)
    return;
  std::string Text;
  for (auto [Position, Argument] : llvm::enumerate(Call->arguments()))
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Argument))
      Text += (Position > 0 ? ", " : "") +
              CudaText::withoutOrigins(Device.text(Default->getExpr(), {}));
  wrap(Call->getRParenLoc(), Text, "");
}

bool CxxWalker::VisitStmt(const Stmt *S) {
  if (isa<CXXThrowExpr, CXXTryStmt>(S))
    Device.error(S->getBeginLoc(),
                 "device code cannot throw or catch exceptions");
  else if (isa<CXXTypeidExpr, CXXDynamicCastExpr>(S))
    Device.error(S->getBeginLoc(),
                 "device code has no run-time type information");
  else if (const auto *Call = dyn_cast<CallExpr>(S))
    writeDefaultArguments(Call);
  else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
    walkUnwritten(Default->getExpr());
  else if (const auto *Value = dyn_cast<CXXDefaultInitExpr>(S))
    Device.needInitializer(Value->getField());
  else if (isa<CXXBindTemporaryExpr, MaterializeTemporaryExpr>(S))
    Device.needDestructor(cast<Expr>(S)->getType());
  else if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(S))
    walkUnwritten(Rewritten->getSemanticForm());
  else if (const auto *Size = dyn_cast<SizeOfPackExpr>(S);
           Size && isLifted() && !Size->isValueDependent())
    replace(Size->getSourceRange(),
            "size_t(" + std::to_string(Size->getPackLength()) + ")");
  else if (const auto *Name = dyn_cast<DeclRefExpr>(S);
           Name && Name->getDecl()->isTemplateParameter())
    needArgumentAt(Name->getLocation());
  return true;
}

bool CxxWalker::VisitCastExpr(const CastExpr *Cast) {
  for (const CXXBaseSpecifier *Base : Cast->path()) {
    // Where it lies is written in the host's virtual table.
    if (Base->isVirtual())
      Device.error({}, "device code cannot use a virtual base");
    if (isLifted())
      Device.expose(*Base);
  }
  return true;
}

/// A kernel is no template, so the branch that was discarded has to go.
bool CxxWalker::VisitIfStmt(const IfStmt *If) {
  if (!isLifted() || !If->isConstexpr() || If->getCond()->isValueDependent())
    return true;
  const Stmt *Taken = If->getNondiscardedCase(Context).value_or(nullptr);
  for (const Stmt *Branch : {If->getThen(), If->getElse()})
    if (auto Tokens = Branch ? tokensOf(Log, Branch) : std::nullopt;
        Tokens && Branch != Taken && Mode == Editing::All) {
      if (Log[Tokens->Last].isNot(tok::semi) &&
          Log[Tokens->Last + 1].is(tok::semi) &&
          Log[Tokens->First].isNot(tok::l_brace))
        ++Tokens->Last;
      Changes.replace(*Tokens, "{}");
    }
  return true;
}

bool CxxWalker::VisitCXXThisExpr(const CXXThisExpr *This) {
  if (hasLeftObject() && !This->isImplicit())
    replace(This->getSourceRange(), "self", Editing::Names);
  return true;
}

/// `next().count` still calls `next`.
void CxxWalker::replaceStaticMember(const MemberExpr *Member,
                                    const std::string &Name) {
  // Another instantiation may have done so.
  if (isReplaced(Member->getMemberLoc()))
    return;
  if (!Member->getBase()->HasSideEffects(Context))
    return replace(Member->getSourceRange(), Name, Editing::Names);
  replace({Member->getOperatorLoc(), Member->getEndLoc()}, ", " + Name + ")",
          Editing::Names);
  if (const auto Object = tokensOf(Log, Member->getBase()->getSourceRange());
      Object && Mode != Editing::None)
    Changes.wrap(*Object, "((void)", "");
}

bool CxxWalker::VisitMemberExpr(const MemberExpr *Member) {
  const ValueDecl *D = Member->getMemberDecl();
  if (const auto *Class = dyn_cast<RecordDecl>(D->getDeclContext()))
    Device.need(Class);
  if (isa<UsingShadowDecl>(Member->getFoundDecl().getDecl()))
    Device.need(Member->getFoundDecl().getDecl());
  const auto *Method = dyn_cast<CXXMethodDecl>(D);
  if (Method && Method->isVirtual() && !Member->hasQualifier()) {
    Method = Method->getDevirtualizedMethod(Member->getBase(), false);
    if (!Method)
      Device.needVirtual(cast<CXXMethodDecl>(D), Member->getMemberLoc());
    else if (becomesReference(Member->getBase()))
      wrap(Member->getMemberLoc(),
           Device.qualifiedName(Method->getParent()) + "::", "");
    D = Method ? Method : D;
  }
  if (const auto *V = dyn_cast<VarDecl>(D); V && Device.isKernelInput(V)) {
    std::string Name = Device.name(V);
    if (const auto *Array = Context.getAsConstantArrayType(Member->getType())) {
      Device.include(LanguageHeader);
      Name = "acc::whole<" + std::to_string(Array->getZExtSize()) + ">(" +
             Name + ")";
    }
    replaceStaticMember(Member, Name);
    return true;
  }
  if (const auto *V = dyn_cast<VarDecl>(D); V && Device.replacementFor(V))
    replaceStaticMember(Member, *Device.replacementFor(V));
  if (llvm::SaveAndRestore NeverRuns(
          Device.IsUnevaluated,
          Device.IsUnevaluated || Member->isNonOdrUse() == NOUR_Unevaluated);
      !isa<CXXMethodDecl>(D) || Method)
    Device.need(D);
  if (D->getIdentifier() && Device.Names.spell(D->getName()) != D->getName() &&
      Device.isIncluded(D))
    replace(Member->getMemberLoc(), D->getName().str(), Editing::Names);

  // The member of an anonymous union is reached through an unnamed one.
  const Expr *Object = Member->getBase()->IgnoreImpCasts();
  while (const auto *Outer = dyn_cast<MemberExpr>(Object)) {
    if (Outer->getMemberDecl()->getDeclName())
      break;
    Object = Outer->getBase()->IgnoreImpCasts();
  }
  if (hasLeftObject() && Object->isImplicitCXXThis() && D->getDeclName() &&
      !isa<CXXConversionDecl>(D))
    wrap({Member->hasQualifier() ? Member->getQualifierLoc().getBeginLoc()
                                 : Member->getMemberLoc(),
          Member->getEndLoc()},
         "self->", "");
  return true;
}

/// A name in a template that only an instantiation resolves.
bool CxxWalker::VisitOverloadExpr(const OverloadExpr *Name) {
  if (Name->getNumDecls() == 0 || !Name->getName().isIdentifier())
    return true;
  if (const auto *Member = dyn_cast<UnresolvedMemberExpr>(Name);
      Member && hasLeftObject() && Member->isImplicitAccess())
    wrap({Name->getBeginLoc(), Name->getNameLoc()}, "self->", "");
  // The instantiations say which of them run.
  for (const NamedDecl *Candidate : Name->decls())
    if (const NamedDecl *D = Candidate->getUnderlyingDecl();
        isLifted() && !outermostFunction(D) &&
        (Name->getQualifier() || !isInSystemHeader(D) || !libraryName(D))) {
      Device.Unevaluated.push_back(D);
      if (D != Candidate)
        Device.need(Candidate);
    }
  return true;
}

bool CxxWalker::VisitCXXConstructExpr(const CXXConstructExpr *Construction) {
  Device.need(Construction->getConstructor());
  return true;
}

void CxxWalker::needAllocator(const FunctionDecl *Operator) {
  Device.include(LanguageHeader);
  // Device code has its own versions of the language's.
  if (Operator && !Operator->isReplaceableGlobalAllocationFunction() &&
      !Operator->isReservedGlobalPlacementOperator())
    Device.need(Operator);
}

bool CxxWalker::VisitCXXNewExpr(const CXXNewExpr *New) {
  needAllocator(New->getOperatorNew());
  return true;
}

bool CxxWalker::VisitCXXDeleteExpr(const CXXDeleteExpr *Delete) {
  needAllocator(Delete->getOperatorDelete());
  const CXXRecordDecl *Class =
      Delete->getDestroyedType().isNull()
          ? nullptr
          : Delete->getDestroyedType()->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      Class && Class->hasDefinition() && !Class->isDependentType()
          ? Class->getDestructor()
          : nullptr;
  if (Destructor && Destructor->isVirtual() && !Delete->isArrayForm() &&
      !Device.U.Options.Nvcc)
    Device.needVirtual(Destructor, Delete->getBeginLoc());
  if (!Delete->getDestroyedType().isNull())
    Device.needDestructor(Delete->getDestroyedType());
  return true;
}

bool CxxWalker::VisitVarDecl(const VarDecl *V) {
  if (!V->getType()->isDependentType() && !V->getType()->isReferenceType())
    Device.needDestructor(V->getType());
  // A variable from outside may be a reference in the kernel, or no longer one.
  const auto Deduced =
      V->getTypeSourceInfo()
          ? V->getTypeSourceInfo()->getTypeLoc().getAs<AutoTypeLoc>()
          : AutoTypeLoc();
  if (Deduced && Deduced.isDecltypeAuto() && !V->getType()->isDependentType() &&
      (isLifted() || !Device.Redeclared.empty()) && V->getInit() &&
      isa<DeclRefExpr>(V->getInit()->IgnoreUnlessSpelledInSource()))
    replace(Deduced.getSourceRange(),
            V->getType()->isLValueReferenceType() ? "auto &"
            : V->getType().isConstQualified()     ? "const auto"
                                                  : "auto");
  return ExtensionWalker::VisitVarDecl(V);
}

bool CxxWalker::VisitFunctionDecl(const FunctionDecl *F) {
  if (Mode == Editing::All)
    Device.markForDevice(F, Changes);
  return true;
}

std::unique_ptr<DeviceWalker>
createCxxWalker(DeviceUnit &Device, TokenEdits &Changes, Editing Mode) {
  return std::make_unique<CxxWalker>(Device, Changes, Mode);
}

} // namespace acc2cuda
