#include "DeviceWalker.h"

#include "acc2cuda/Analysis/DeviceVariables.h"
#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Emit/Text/AtomicCall.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "acc2cuda/Frontend/CudaBuiltins.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace acc2cuda {

std::unique_ptr<DeviceWalker>
DeviceWalker::create(DeviceUnit &Device, TokenEdits &Changes, Editing Mode) {
  return Device.IsCxx ? createCxxWalker(Device, Changes, Mode)
                      : createCWalker(Device, Changes, Mode);
}

DeviceWalker::DeviceWalker(DeviceUnit &Device, TokenEdits &Changes,
                           Editing Mode)
    : Device(Device), Context(Device.U.Context), Log(Device.Log),
      Changes(Changes), Mode(Mode) {}

void DeviceWalker::replace(SourceRange Range, std::string Text, Editing Kind) {
  if (auto Tokens = tokensOf(Log, Range); Tokens && Mode >= Kind)
    Changes.replace(*Tokens, std::move(Text));
}

void DeviceWalker::wrap(SourceRange Range, std::string Before,
                        std::string After) {
  if (auto Tokens = tokensOf(Log, Range); Tokens && Mode == Editing::All)
    Changes.wrap(*Tokens, std::move(Before), std::move(After));
}

bool DeviceWalker::isReplaced(SourceRange Range) const {
  auto Tokens = tokensOf(Log, Range);
  return Mode != Editing::None && Tokens && Changes.replacementAround(*Tokens);
}

void DeviceWalker::convert(const Expr *E, QualType To) {
  std::string Type = Device.declare(To.getUnqualifiedType());
  if (llvm::all_of(Type, [](char C) { return isAsciiIdentifierContinue(C); }))
    return isa<ParenExpr>(E->IgnoreImpCasts())
               ? wrap(E->getSourceRange(), Type, "")
               : wrap(E->getSourceRange(), Type + "(", ")");
  bool IsLoose =
      isa<BinaryOperator, AbstractConditionalOperator>(E->IgnoreImpCasts());
  wrap(E->getSourceRange(), "(" + Type + (IsLoose ? ")(" : ")"),
       IsLoose ? ")" : "");
}

std::string DeviceWalker::capture(const Expr *E) {
  auto Tokens = tokensOf(Log, E->getSourceRange());
  if (!Tokens ||
      Changes.replacementAround(*Tokens).value_or(*Tokens) != *Tokens)
    return Device.text(E, {});
  TraverseStmt(E);
  return Device.write(*Tokens, Changes);
}

void DeviceWalker::walkUnwritten(const Stmt *S) {
  llvm::SaveAndRestore Quiet(Mode, Editing::None);
  TraverseStmt(S);
}

void DeviceWalker::walkRoot(const Decl *D) {
  Root = D;
  if (const TemplateParameterList *Parameters = D->getDescribedTemplateParams())
    for (const NamedDecl *Parameter : *Parameters)
      TraverseDecl(Parameter);
  if (const auto *Record = dyn_cast<RecordDecl>(D)) {
    VisitNamedDecl(Record);
    VisitRecordDecl(Record);
    if (const auto *Special = dyn_cast<ClassTemplateSpecializationDecl>(D);
        Special && Special->isExplicitSpecialization())
      for (const TemplateArgumentLoc &Argument :
           Special->getTemplateArgsAsWritten()->arguments())
        TraverseTemplateArgumentLoc(Argument);
    for (const auto *Aligned : D->specific_attrs<AlignedAttr>())
      TraverseAttr(Aligned);
  } else if (const auto *Field = dyn_cast<FieldDecl>(D)) {
    VisitFieldDecl(Field);
    TraverseTypeLoc(Field->getTypeSourceInfo()->getTypeLoc());
    TraverseStmt(Field->getBitWidth());
  } else {
    TraverseDecl(D);
  }
}

void DeviceWalker::walkLambda(const LambdaExpr *Lambda) {
  const CXXMethodDecl *Call = Lambda->getCallOperator();
  auto Walk = [&](const FunctionDecl *F) {
    for (const ParmVarDecl *Parameter : F->parameters())
      TraverseDecl(Parameter);
    if (Lambda->hasExplicitResultType())
      TraverseTypeLoc(F->getFunctionTypeLoc().getReturnLoc());
    TraverseStmt(F->getBody());
  };
  if (const FunctionTemplateDecl *Generic =
          Call->getDescribedFunctionTemplate()) {
    llvm::SaveAndRestore Shared(Mode, std::min(Mode, Editing::Names));
    for (const FunctionDecl *Instance : Generic->specializations())
      Walk(Instance);
  }
  Walk(Call);
}

/// A `long double` constant is harmless where it is rounded at once.
bool DeviceWalker::foldLongDouble(const Stmt *S) {
  const auto *Cast = dyn_cast<CastExpr>(S);
  Expr::EvalResult Value;
  if (!Cast || !Cast->getSubExpr()->getType()->isRealFloatingType() ||
      isRepresentable(Cast->getSubExpr()->getType()) ||
      !isRepresentable(Cast->getType()) || Cast->isValueDependent() ||
      !Cast->EvaluateAsRValue(Value, Context) || Value.HasSideEffects)
    return false;
  replace(S->getSourceRange(), Device.valueText(Value.Val, Cast->getType()),
          Editing::Names);
  return true;
}

/// Replaces the statement, unless a kernel's printer has. That leaves those in
/// routine templates, generic lambdas, local classes and initialisers.
void DeviceWalker::writeAtomic(const Directive &Atomic) {
  if (isReplaced(Atomic.Body->getSourceRange())) {
    // Another instantiation gave the text, but this one has its own callees.
    if (Atomic.Function->isTemplateInstantiation())
      walkUnwritten(Atomic.Body);
    return;
  }
  llvm::SaveAndRestore Whole(Mode, Editing::All);
  if (const std::optional<AtomicForm> Form = analyzeAtomic(Device.U, Atomic))
    Changes.replace(
        *tokensOf(Log, Atomic.Body),
        atomicCall(*Form, [&](const Expr *E) { return capture(E); }));
}

bool DeviceWalker::TraverseStmt(const Stmt *S) {
  if (!S)
    return true;
  if (auto Tokens = tokensOf(Log, S->getSourceRange());
      Tokens && Mode != Editing::None) {
    // A conversion of replaced text still applies to its replacement.
    auto Around = Changes.replacementAround(*Tokens);
    const auto *E = dyn_cast<Expr>(S);
    if (Around &&
        (*Around != *Tokens || !E || E->IgnoreUnlessSpelledInSource() == E))
      return true;
  }
  if (isa<OpenACCConstructStmt>(S)) {
    if (auto Tokens = tokensOf(Log, S);
        Tokens && Changes.replacementAround(*Tokens))
      return true;
    if (const Directive *D = Device.U.Directives.at(S);
        D && D->Kind == OpenACCDirectiveKind::Atomic && Mode != Editing::None)
      writeAtomic(*D);
    for (const Stmt *Child : S->children())
      TraverseStmt(Child);
    return true;
  }
  if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S))
    keepNamedCount(S);
  if (const auto *Threads = dyn_cast<OMPExecutableDirective>(S))
    return !Threads->hasAssociatedStmt() || TraverseStmt(Threads->getRawStmt());
  if (S->getBeginLoc().isValid() && Mode != Editing::None)
    Device.LastVisited = S->getBeginLoc();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
      Cast && Cast->getCastKind() == CK_ArrayToPointerDecay)
    Decayed = Cast->getSubExpr()->IgnoreParens();
  if (dropHostOnlyCode(S))
    return true;
  llvm::SaveAndRestore NeverRuns(
      Device.IsUnevaluated, Device.IsUnevaluated || isa<CXXNoexceptExpr>(S));
  followFunctionPointers(S);
  return restoreLibraryCall(S) || foldLongDouble(S) || Base::TraverseStmt(S);
}

bool DeviceWalker::TraverseDecl(const Decl *D) {
  if (!D || isa<OpenACCConstructDecl>(D))
    return true;
  if (!isa<FunctionDecl>(D) && isReplaced(D->getSourceRange()))
    return true;
  if (Mode != Editing::None)
    Device.LastVisited = D->getLocation();
  return Base::TraverseDecl(D);
}

bool DeviceWalker::namesOutsideVariable(const Expr *E) const {
  bool Found = false;
  walk(E, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    Found |= (V && !positionInPack(V) &&
              (!Device.staysInPlace(V) ||
               (isLifted() && V->getType()->isArrayType())) &&
              (isLifted() || V->hasGlobalStorage())) ||
             (isLifted() && isa<CXXThisExpr>(S));
    return !Found;
  });
  return Found && !E->isTypeDependent();
}

/// Returns whether the text of \p Type is now that of what it stands for.
bool DeviceWalker::rewriteType(TypeLoc Type) {
  bool Rewrites = false;
  const bool IsNumber = Type.getType()->isBuiltinType();
  if (auto Of = Type.getAs<TypeOfExprTypeLoc>())
    Rewrites = hasOtherTypeInCuda(Of.getUnderlyingExpr());
  else if (auto Declared = Type.getAs<DecltypeTypeLoc>())
    Rewrites =
        namesOutsideVariable(Declared.getUnderlyingExpr()) ||
        Device.Redeclared.contains(variableOf(Declared.getUnderlyingExpr()));
  else if (auto Typedef = Type.getAs<TypedefTypeLoc>())
    Rewrites = !Typedef.getDecl()->getDeclContext()->isRecord() &&
               ((isStandard(Typedef.getDecl()) && IsNumber) ||
                Typedef.getDecl()->isImplicit() ||
                (isInSystemHeader(Typedef.getDecl()) &&
                 Typedef.getDecl()->getName().starts_with("_")));
  else if (auto Using = Type.getAs<UsingTypeLoc>())
    Rewrites = (isLifted() && Using.getDecl()->getDeclContext()->isRecord()) ||
               (IsNumber && isInSystemHeader(Using.getDecl()->getTargetDecl()));
  if (!Rewrites || Type.getType()->isDependentType())
    return false;
  std::string Text = Device.declare(Type.getType());
  if (Text.find_first_of("*&[") != std::string::npos)
    Text = "acc::detail::same_as<" + Text + ">";
  replace(Type.getSourceRange(), Text);
  return true;
}

bool DeviceWalker::TraverseTypeLoc(TypeLoc Type, bool Qualifier) {
  if (!Type)
    return true;
  // Clang's own traversal would not show us the `T` of `const T`.
  if (auto Qualified = Type.getAs<QualifiedTypeLoc>())
    return TraverseTypeLoc(Qualified.getUnqualifiedLoc(), Qualifier);
  // The tokens of a declarator's type are not all its own.
  bool IsName = !Type.getNextTypeLoc();
  if (IsName && isReplaced(Type.getSourceRange()))
    return true;
  if (Type.getBeginLoc().isValid() && Mode != Editing::None)
    Device.LastVisited = Type.getBeginLoc();
  if (IsName && !Type.getType()->isDependentType() &&
      !isRepresentable(Type.getType())) {
    Device.reportType(Type.getType());
    return true;
  }
  if (rewriteType(Type))
    return true;
  Base::TraverseTypeLoc(Type, Qualifier);

  auto Whole = [](auto Named) {
    return SourceRange(Named.getQualifierLoc()
                           ? Named.getQualifierLoc().getBeginLoc()
                           : Named.getNameLoc(),
                       Named.getNameLoc());
  };
  if (auto Typedef = Type.getAs<TypedefTypeLoc>())
    reference(Typedef.getDecl(), Whole(Typedef));
  else if (auto Tag = Type.getAs<TagTypeLoc>(); Tag && !Tag.isDefinition())
    reference(Tag.getDecl()->getDefinitionOrSelf(), Whole(Tag));
  else if (auto Using = Type.getAs<UsingTypeLoc>())
    for (const NamedDecl *Each : std::array<const NamedDecl *, 2>{
             Using.getDecl(), Using.getDecl()->getTargetDecl()})
      Device.need(Each);
  return true;
}

bool DeviceWalker::VisitTypedefType(const TypedefType *Type) {
  Device.need(Type->getDecl());
  return true;
}

bool DeviceWalker::VisitTagType(const TagType *Type) {
  Device.need(Type->getDecl());
  return true;
}

/// `using std::max;` in a template leaves the choice to each instantiation.
bool DeviceWalker::keepsUsingIn(const DeclContext *Scope) const {
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Scope);
  return Function && !isLifted() &&
         (Function->isTemplated() || Function->isTemplateInstantiation());
}

bool DeviceWalker::isDeclaredByUsing(const NamedDecl *D) const {
  const FunctionDecl *Function = Device.Here->Function;
  bool Found = false;
  if (keepsUsingIn(Function))
    walk(Function->getBody(), [&](const Stmt *S) {
      const auto *Block = dyn_cast<CompoundStmt>(S);
      const SourceManager &SM = Context.getSourceManager();
      for (const Stmt *Part :
           Block ? childrenOf(Block) : SmallVector<const Stmt *, 4>()) {
        const auto *Declarations = dyn_cast<DeclStmt>(Part);
        const auto *Using =
            Declarations ? dyn_cast<UsingDecl>(*Declarations->decl_begin())
                         : nullptr;
        Found |= Using && Using->getDeclName() == D->getDeclName() &&
                 SM.isPointWithin(Device.LastVisited, Using->getEndLoc(),
                                  Block->getEndLoc());
      }
      return !Found;
    });
  return Found;
}

/// Device code has its own versions of the C library's functions, and for nvcc
/// of a little of C++'s. Returns whether \p D is such a one.
bool DeviceWalker::referenceOwnVersion(const NamedDecl *D,
                                       SourceRange Written) {
  const bool IsQualified = Written.getBegin() != Written.getEnd();
  const auto *Function = dyn_cast<FunctionDecl>(D);
  std::optional<LibraryName> Own = Device.twinOf(D);
  if (!Own && Function && isLibraryFunction(Function)) {
    Own = libraryName(D);
    if (!Own && !isStandard(D) && !Device.IsUnevaluated) {
      Device.error({}, "'" + D->getQualifiedNameAsString() +
                           "' is not available in device code");
      return true;
    }
    // Another instantiation may give `std::abs` a complex number.
    if (Own && Mode == Editing::Names && Own->Header.empty() && IsQualified &&
        Device.isIncluded(D)) {
      Device.Libs.require(D);
      return true;
    }
    // nvcc's own `max` would be the better match.
    if (!Own && Device.U.Options.Nvcc && !IsQualified && D->getIdentifier() &&
        D->isInStdNamespace() && isCudaGlobal(D->getName()) &&
        !isDeclaredByUsing(D)) {
      Device.needFunction(Function);
      Own = {"std::" + D->getName().str(), ""};
    }
  }
  if (!Own)
    return false;
  Device.include(Own->Header);
  StringRef Spelling = Own->Spelling;
  if (!IsQualified && Own->Header == StdHeader && isDeclaredByUsing(D))
    Spelling = D->getName();
  if (!D->getIdentifier() ||
      (!IsQualified && Spelling == Device.Names.spell(D->getName())))
    return true;
  replace(Written, Spelling.str(), Editing::Names);
  if (Function && Mode == Editing::Names)
    Device.noteSharedCallee(Written.getEnd(), /*IsOwn=*/false);
  return true;
}

void DeviceWalker::reference(const NamedDecl *D, SourceRange Written) {
  if (referenceOwnVersion(D, Written))
    return;
  bool IsQualified = Written.getBegin() != Written.getEnd();
  const DeclContext *Owner = D->getDeclContext()->getRedeclContext();
  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (Function)
    Device.needFunction(Function, CurrentCall);
  else
    Device.need(D);
  if (!D->getIdentifier() || D->isTemplateParameter())
    return;
  // A kernel is outside the class, and outside the function, of its source.
  const auto *Class = dyn_cast<CXXRecordDecl>(Owner);
  const auto *Injected = dyn_cast<CXXRecordDecl>(D);
  bool LeftClass = Class && !outermostFunction(Class);
  if (isLifted() && !IsQualified && Device.IsCxx &&
      (LeftClass || isa_and_nonnull<ClassTemplateSpecializationDecl>(Injected)))
    replace(Written, Device.qualifiedName(D), Editing::Names);
  else if (std::string Name = Device.name(D);
           Name != Device.Names.spell(D->getName()))
    replace(Written.getEnd(), Name, Editing::Names);
}

void DeviceWalker::referenceVariable(const VarDecl *V,
                                     const DeclRefExpr *Name) {
  SourceRange Written = Name->getSourceRange();
  // Each element of a pack has the same text, which is expanded later.
  if (positionInPack(V))
    return;
  if (Device.isKernelInput(V)) {
    if (std::string Own = Device.name(V);
        Name->hasQualifier() || Own != Device.Names.spell(V->getName()))
      replace(Written, Own, Editing::Names);
    // The kernel may have been given only the address of the first element.
    const ConstantArrayType *Array =
        Context.getAsConstantArrayType(Name->getType());
    if (Array && Name != Decayed) {
      Device.include(LanguageHeader);
      wrap(Written, "acc::whole<" + std::to_string(Array->getZExtSize()) + ">(",
           ")");
    }
    return;
  }
  bool IsProvided = providesVariable(Device.U, V);
  if (V->hasLocalStorage() && (!IsProvided || !isLifted()))
    return;

  if ((isInSystemHeader(V) || Device.isIncluded(V)) &&
      !Name->isValueDependent() && !Name->isNonOdrUse() &&
      !Device.staysInPlace(V) && !Device.U.Directives.declareOf(V) &&
      (Device.isIncluded(V) ? !V->getType().isConstant(Context)
                            : !V->hasInit() && !V->isStaticDataMember()))
    return Device.error({}, "'" + V->getQualifiedNameAsString() +
                                "' is not available in device code");
  if (auto Other = Device.replacementFor(V)) {
    Device.need(V);
    return replace(Written, *Other, Editing::Names);
  }
  reference(V, {Name->getBeginLoc(), Name->getLocation()});
  // Clang gives any constant an address on the device. For nvcc one must be
  // declared there, or else a reference gets a copy.
  if (IsProvided && !Device.U.Directives.declareOf(V) &&
      !Device.staysInPlace(V) && V->getType()->isScalarType() &&
      Name->isNonOdrUse() == NOUR_None && !Name->isValueDependent() &&
      Device.U.Options.Nvcc && !Device.giveStorage(V))
    convert(Name, V->getType());
}

bool DeviceWalker::VisitDeclRefExpr(const DeclRefExpr *Name) {
  const ValueDecl *D = Name->getDecl();
  if (isCudaBuiltin(D)) {
    referenceBuiltin(Name);
    return true;
  }
  const auto *V = dyn_cast<VarDecl>(D);
  llvm::SaveAndRestore NeverRuns(
      Device.IsUnevaluated,
      Device.IsUnevaluated ||
          (Device.IsCxx && Name->isNonOdrUse() == NOUR_Unevaluated));
  if (isa<UsingShadowDecl>(Name->getFoundDecl()) &&
      (V ? !Device.isKernelInput(V) : !isInSystemHeader(D) || !libraryName(D)))
    Device.need(Name->getFoundDecl());
  if (V) {
    referenceVariable(V, Name);
    return true;
  }
  if (isa<BindingDecl, NonTypeTemplateParmDecl>(D))
    return true;
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    if (auto Bound = Device.boundName(Function)) {
      replace(Name->getSourceRange(), *Bound, Editing::Names);
      return true;
    }
  reference(D, {Name->getBeginLoc(), Name->getLocation()});
  return true;
}

bool DeviceWalker::VisitExpr(const Expr *E) {
  QualType Type = E->getType();
  if (Type.isNull() || Type->isDependentType() || Type->isFunctionType() ||
      Type->isFunctionPointerType() || Type->isPlaceholderType())
    return true;
  if (!isRepresentable(Type) && !isa<CXXDefaultArgExpr>(E) &&
      !Type->isPointerType())
    Device.reportType(Type);
  else if (const TagDecl *Tag = Type->getAsTagDecl();
           Tag && Tag->isCompleteDefinition())
    Device.need(Tag);
  return true;
}

bool DeviceWalker::TraverseUnaryExprOrTypeTraitExpr(
    const UnaryExprOrTypeTraitExpr *Size) {
  QualType Type = Size->getTypeOfArgument();
  Expr::EvalResult Value;
  if (Size->isValueDependent())
    return Base::TraverseUnaryExprOrTypeTraitExpr(Size);
  if (!isRepresentable(Type) && Size->EvaluateAsInt(Value, Context)) {
    replace(Size->getSourceRange(),
            "size_t(" + llvm::toString(Value.Val.getInt(), 10) + ")");
    return true;
  }
  if (Size->isArgumentType() || !hasOtherTypeInCuda(Size->getArgumentExpr()))
    return Base::TraverseUnaryExprOrTypeTraitExpr(Size);
  replace(Size->getArgumentExpr()->getSourceRange(),
          "(" + Device.declare(Type) + ")");
  return true;
}

bool DeviceWalker::VisitPredefinedExpr(const PredefinedExpr *Name) {
  if (const StringLiteral *Value = Name->getFunctionName())
    replace(Name->getSourceRange(), quoted(Value->getString()));
  return true;
}

/// Other pragmas are dropped, so a struct gets its packing back.
bool DeviceWalker::VisitDeclStmt(const DeclStmt *Declarations) {
  for (const Decl *D : Declarations->decls())
    if (const unsigned Bytes = packingOf(D); Bytes && Device.staysInPlace(D)) {
      wrap(Declarations->getSourceRange(),
           "\n#pragma pack(push, " + std::to_string(Bytes) + ")\n",
           "\n#pragma pack(pop)\n");
      break;
    }
  return true;
}

bool DeviceWalker::VisitAddrLabelExpr(const AddrLabelExpr *Address) {
  Device.error(Address->getBeginLoc(),
               "a GPU has no address for a label; use a 'switch'");
  return true;
}

bool DeviceWalker::VisitAsmStmt(const AsmStmt *Assembly) {
  Device.error(Assembly->getAsmLoc(),
               "a GPU cannot run the host's assembly code");
  return true;
}

/// C++ lets no type be named there.
static bool isInAnonymousMember(const RecordDecl *Record) {
  const auto *Outer = dyn_cast<RecordDecl>(Record->getDeclContext());
  return Outer && Outer->isAnonymousStructOrUnion();
}

bool DeviceWalker::VisitNamedDecl(const NamedDecl *D) {
  const auto *Record = dyn_cast<RecordDecl>(D);
  if (Record && !Record->hasNameForLinkage() &&
      Record->isCompleteDefinition() && !Record->isAnonymousStructOrUnion() &&
      !isInAnonymousMember(Record))
    wrap(Record->getBraceRange().getBegin(), Device.name(D) + " ", "");
  // CUDA asks for the linkage of a method before a typedef could give it.
  if (const auto *Class = dyn_cast<CXXRecordDecl>(D);
      Class && Class->getTypedefNameForAnonDecl() &&
      llvm::any_of(Class->methods(),
                   [](const Decl *Method) { return !Method->isImplicit(); }))
    wrap(Class->getBraceRange().getBegin(),
         Device.name(Class->getTypedefNameForAnonDecl()) + " ", "");
  if (!isa<TypeDecl, EnumConstantDecl>(D) || !D->getIdentifier() ||
      D->isTemplateParameter())
    return true;
  if (std::string Name = Device.name(D);
      Name != Device.Names.spell(D->getName()))
    replace(D->getLocation(), Name);
  return true;
}

static const NamedDecl *findTupleSize(ASTContext &Context) {
  const auto *Std = Context.getTranslationUnitDecl()
                        ->lookup(&Context.Idents.get("std"))
                        .find_first<NamespaceDecl>();
  return Std->lookup(&Context.Idents.get("tuple_size")).front();
}

bool DeviceWalker::VisitVarDecl(const VarDecl *V) {
  if (V->getTLSKind() != VarDecl::TLS_None)
    Device.error(V->getLocation(), "device code has no thread-local storage");
  const auto Holders = holdersOf(V);
  if (Holders.empty())
    return true;
  // The bindings of a class that is like a tuple call its `get`. Without its
  // `std::tuple_size`, they would name its members.
  if (const RecordDecl *Class = objectType(V)->getAsRecordDecl();
      !Class || !Device.twinOf(Class))
    Device.need(findTupleSize(Device.U.Context));
  for (const VarDecl *Holder : Holders)
    walkUnwritten(Holder->getInit());
  return true;
}

} // namespace acc2cuda
