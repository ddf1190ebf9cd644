// Brings along the declarations that device code names. Each becomes a chunk:
// the user's text with edits where that can stand by itself, else written anew.

#include "DeviceWalker.h"
#include "acc2cuda/Analysis/DeviceVariables.h"
#include "acc2cuda/Analysis/Uses.h"

using namespace clang;

namespace acc2cuda {

const Decl *patternOf(const Decl *D) {
  // Each instantiation of a function has local declarations of its own.
  if (outermostFunction(D) &&
      !(D->getAsFunction() && D->getAsFunction()->getPrimaryTemplate()))
    return D;
  const Decl *Pattern = nullptr;
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    Pattern = Function->isTemplateInstantiation()
                  ? Function->getTemplateInstantiationPattern()
                  : nullptr;
  else if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
    Pattern = Class->getTemplateInstantiationPattern();
  else if (const auto *Variable = dyn_cast<VarDecl>(D))
    Pattern = Variable->getTemplateInstantiationPattern();
  if (Pattern)
    return Pattern;
  if (const auto *Specialization = dyn_cast<ClassTemplateSpecializationDecl>(D);
      Specialization && !Specialization->isExplicitSpecialization())
    return Specialization->getSpecializedTemplate()->getTemplatedDecl();

  // Other members are known by their place in the class's text.
  const auto *Class = dyn_cast<CXXRecordDecl>(D->getLexicalDeclContext());
  if (!Class || D->isImplicit() || patternOf(Class) == Class)
    return D;
  for (const Decl *Member : cast<DeclContext>(patternOf(Class))->decls()) {
    if (const auto *Template = dyn_cast<TemplateDecl>(Member))
      Member = Template->getTemplatedDecl();
    if (Member && Member->getLocation() == D->getLocation() &&
        (Member->getKind() == D->getKind() ||
         isa<UnresolvedUsingValueDecl, UnresolvedUsingTypenameDecl>(Member)))
      return Member;
  }
  return D;
}

TokenRange declarationTokens(const TokenLog &Log, const Decl *D) {
  if (const TemplateDecl *Template = D->getDescribedTemplate())
    D = Template;
  unsigned Name = Log.find(D->getLocation()).value_or(0);
  TokenRange Range = {Log.find(D->getBeginLoc()).value_or(Name),
                      Log.find(D->getEndLoc()).value_or(Name)};
  const FunctionDecl *Function = D->getAsFunction();
  if (const auto *Friend = dyn_cast<FriendDecl>(D);
      Friend && Friend->getFriendDecl())
    Function = Friend->getFriendDecl()->getAsFunction();
  if (Function && Log[Range.Last].is(tok::r_brace))
    return Range;
  while (Range.Last + 1 < Log.size() && Log[Range.Last].isNot(tok::semi))
    Range.Last = Log[Range.Last + 1].isOneOf(tok::l_paren, tok::l_brace)
                     ? matchingBracket(Log, Range.Last + 1)
                     : Range.Last + 1;
  return Range;
}

/// The typedefs of `typedef struct {...} a, *b;`.
static SmallVector<const Decl *> typedefsAround(const TokenLog &Log,
                                                const Decl *D) {
  SmallVector<const Decl *> Result;
  auto Tag =
      isa<TagDecl>(D) ? tokensOf(Log, D->getSourceRange()) : std::nullopt;
  if (!Tag || (isa<EnumDecl>(D) && !D->getLangOpts().CPlusPlus))
    return Result;
  while ((D = D->getNextDeclInContext())) {
    unsigned First = Log.find(D->getBeginLoc()).value_or(0);
    if (First > Tag->Last)
      break;
    if (isa<TypedefDecl>(D) && First <= Tag->First)
      Result.push_back(D);
  }
  return Result;
}

Chunk &DeviceUnit::addChunk(const Decl *Root, unsigned Order) {
  Chunk &Added = Chunks.emplace_back();
  Added.Root = Root;
  Added.Order = Order;
  Added.Namespace = Root->getLexicalDeclContext();
  const FunctionDecl *Function = outermostFunction(Root);
  if (!Function || !IsCxx) {
    FileChunks.push_back(&Added);
    return Added;
  }
  FunctionScope &Scope = scopeOf(Function);
  Added.Namespace = Function->getDeclContext();
  Scope.Chunks.push_back(&Added);
  if (FunctionScope *User = currentScope())
    User->Uses.insert(&Scope);
  return Added;
}

/// A chunk that is written anew, under the user's comment.
Chunk &DeviceUnit::addText(const Decl *Root, std::string Declaration) {
  TokenRange Range = declarationTokens(Log, Root);
  Chunk &Added = addChunk(Root, Range.Last);
  Added.Prefix = CudaText::mark(Root->getLocation()) + std::move(Declaration);
  if (!isInSystemHeader(Root))
    Added.Prefix = Text.commentsBefore(Range.First, true) + Added.Prefix +
                   Text.commentsAfter(Range.Last);
  return Added;
}

/// The chunk that holds the text of \p D.
Chunk &DeviceUnit::chunkOf(const Decl *D) {
  // In C, a tag that is defined inside another is not its member.
  while (isa<TagDecl>(D->getLexicalDeclContext()) &&
         (IsCxx || !isa<TagDecl>(D) ||
          (isa<RecordDecl>(D) && !cast<TagDecl>(D)->getIdentifier())))
    D = cast<TagDecl>(D->getLexicalDeclContext());
  if (Chunk *Known = ChunkByRoot.lookup(D))
    return *Known;

  TokenRange Range = declarationTokens(Log, D);
  SmallVector<const Decl *> Typedefs = typedefsAround(Log, D);
  const auto *Tag = dyn_cast<TagDecl>(D);
  bool DropsDeclarators =
      Tag && Typedefs.empty() && Tag->isCompleteDefinition();
  if (!Typedefs.empty())
    Range.First = declarationTokens(Log, Typedefs.front()).First;
  if (DropsDeclarators) {
    unsigned Last = *Log.find(Tag->getBraceRange().getEnd());
    while (Log[Last + 1].is(tok::kw___attribute))
      Last = matchingBracket(Log, Last + 2);
    DropsDeclarators = Last + 1 != Range.Last;
    if (DropsDeclarators)
      Range.Last = Last;
  }
  Chunk &Added = addChunk(D, Range.Last);
  ChunkByRoot[D] = &Added;
  Added.Tokens = Range;
  if (DropsDeclarators)
    Added.Suffix = ";";
  for (const Decl *Typedef : Typedefs) {
    Needed.insert(Typedef->getCanonicalDecl());
    walk(Typedef, Added, Editing::All);
  }
  return Added;
}

void DeviceUnit::walk(const Decl *D, Chunk &Target, Editing Mode) {
  Inside In(*this, Target, dyn_cast<FunctionDecl>(D));
  llvm::SaveAndRestore Visited(LastVisited);
  DeviceWalker::create(*this, Target.Changes, Mode)->walkRoot(D);
}

void DeviceUnit::copy(const Decl *D) {
  if (!Copied.insert(D).second)
    return;
  Needed.insert(D->getCanonicalDecl());
  if (const auto *Class = dyn_cast<RecordDecl>(D->getLexicalDeclContext()))
    need(Class);
  walk(D, chunkOf(D), Editing::All);
  // Members that share their specifiers stay or go together.
  if (D->getLexicalDeclContext()->isRecord() && isa<VarDecl, TypedefDecl>(D))
    for (const Decl *Other : D->getLexicalDeclContext()->decls())
      if (Other->getBeginLoc() == D->getBeginLoc() && !Other->isImplicit())
        copy(Other);
}

void DeviceUnit::need(const NamedDecl *D) {
  if (const auto *Shadow = dyn_cast<UsingShadowDecl>(D))
    D = Shadow->getIntroducer();
  if (isa<EnumConstantDecl>(D))
    D = cast<EnumDecl>(D->getDeclContext());
  if (const auto *Template = dyn_cast<TemplateDecl>(D))
    D = Template->getTemplatedDecl() ? Template->getTemplatedDecl() : D;
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return needFunction(Function);
  if (isStandard(D) || D->isTemplateParameter() ||
      isa<NamespaceDecl, BuiltinTemplateDecl, FieldDecl>(D))
    return;
  if (staysInPlace(D)) {
    if (Here->Is == TextPlace::Kind::Kernel)
      NamedInConstruct.insert(D);
    return;
  }
  if (const auto *Class = dyn_cast<RecordDecl>(D->getDeclContext());
      Class && !isa<VarDecl>(D))
    need(Class);

  if (const auto *Record = dyn_cast<RecordDecl>(D))
    needRecord(Record);
  else if (const auto *Enum = dyn_cast<EnumDecl>(D))
    needEnum(Enum);
  else if (const auto *Typedef = dyn_cast<TypedefNameDecl>(D))
    needTypedef(Typedef);
  else if (const auto *Variable = dyn_cast<VarDecl>(D))
    needVariable(Variable);
  else
    copy(patternOf(D));
}

/// The tag that the declaration of \p Typedef defines.
static const TagDecl *embeddedTag(const TypedefNameDecl *Typedef) {
  for (TypeLoc Type = Typedef->getTypeSourceInfo()->getTypeLoc(); Type;
       Type = Type.getNextTypeLoc())
    if (auto Tag = Type.getAs<TagTypeLoc>(); Tag && Tag.isDefinition())
      return Tag.getDecl();
  return nullptr;
}

void DeviceUnit::needTypedef(const TypedefNameDecl *Typedef) {
  Typedef = Typedef->getFirstDecl();
  bool InSystem = isInSystemHeader(Typedef);
  if (Typedef->isImplicit() || Typedef->getName() == "acc_device_t" ||
      (InSystem && isDeviceTypedef(Typedef->getName())))
    return;
  const TagDecl *Tag = embeddedTag(Typedef);
  if (Tag && !Typedef->getDeclContext()->isRecord() &&
      llvm::is_contained(typedefsAround(Log, Tag), Typedef))
    return need(Tag);
  if (!isFirstNeed(Typedef))
    return;

  bool IsOwnText = !InSystem && !Tag && !outermostFunction(Typedef);
  for (const Decl *Other : Typedef->getLexicalDeclContext()->decls())
    IsOwnText &= Other == Typedef || !isa<TypedefDecl>(Other) ||
                 Other->getBeginLoc() != Typedef->getBeginLoc();
  if (IsOwnText || Typedef->getDeclContext()->isRecord() ||
      Typedef->isTemplated()) {
    const Decl *Pattern = patternOf(Typedef);
    if (Pattern != Typedef)
      walk(Typedef, chunkOf(Pattern), Editing::Names);
    return copy(Pattern);
  }
  Chunk Surroundings{Typedef};
  Inside In(*this, Surroundings);
  QualType Type = Typedef->getUnderlyingType();
  if (InSystem)
    Type = Type.getCanonicalType();
  addText(Typedef, isa<TypeAliasDecl>(Typedef)
                       ? "using " + name(Typedef) + " = " + declare(Type) + ";"
                       : "typedef " + declare(Type, name(Typedef)) + ";");
}

void DeviceUnit::needEnum(const EnumDecl *Enum) {
  Enum = Enum->getDefinitionOrSelf();
  const NamedDecl *Named = Enum->getTypedefNameForAnonDecl();
  if ((Named ? Named : Enum)->getName() == "acc_device_t" || !isFirstNeed(Enum))
    return;
  copy(patternOf(Enum));
  if (!IsCxx && Enum->getIdentifier())
    chunkOf(Enum).Suffix += "\ntypedef " + declare(Enum->getIntegerType()) +
                            " enum_" + name(Enum) + ";";
}

std::string DeviceUnit::symbol(const VarDecl *V) {
  // Outside any namespace, a variable's name is not mangled.
  std::string Result = V->getName().str();
  for (const DeclContext *Outer = V->getDeclContext(); Outer;
       Outer = Outer->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Outer);
        Named && Named->getIdentifier() && !V->isLocalExternDecl())
      Result = Named->getName().str() + "_" + Result;
  const DataItem *Item = U.Directives.declareOf(V);
  if (Item && Item->Clause == DataClause::Link)
    return Result + "_link";
  return Names.spell(Result);
}

/// CUDA has no static members in device memory.
static bool needsTwinOutsideClass(const Unit &U, const VarDecl *V) {
  return V->isStaticDataMember() && !V->isTemplated() && !isStandard(V) &&
         (!V->getType()->isScalarType() || !providesVariable(U, V) ||
          V->getAnyInitializer() != V->getFirstDecl()->getInit());
}

std::optional<std::string> DeviceUnit::replacementFor(const VarDecl *V) {
  const DataItem *Item = U.Directives.declareOf(V);
  if (Item && Item->Clause == DataClause::Link)
    return "(*" + symbol(V) + ")";
  if (Item && !V->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return symbol(V);
  if (needsTwinOutsideClass(U, V))
    return localName(V);
  return std::nullopt;
}

/// Whether the `.cu` can compute \p Init without calling anything.
static bool isSimpleConstant(const Unit &U, const Expr *Init) {
  bool Simple = true;
  walk(Init, [&](const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return Simple &= E && !isa<CallExpr, LambdaExpr>(S) &&
                     isRepresentable(E->getType()) &&
                     (!V || providesVariable(U, V));
  });
  return Simple;
}

/// ` = value`, or nothing if the host computes the value at run time.
std::string DeviceUnit::initializerText(const VarDecl *V) {
  const Expr *Init = V->getInit();
  if (!Init)
    return "";
  const auto *Class = V->getType()->getAsCXXRecordDecl();
  bool Constructed = Class && !Class->isAggregate() && !Class->isLambda();
  if (!Constructed &&
      (!isSimpleConstant(U, Init) || V->getInitStyle() == VarDecl::CallInit ||
       V->isStaticDataMember())) {
    Expr::EvalResult Value;
    if (IsCxx && V->evaluateValue())
      return " = " + valueText(*V->evaluateValue(), V->getType());
    if (V->getType()->isArithmeticType() &&
        Init->EvaluateAsRValue(Value, U.Context))
      return " = " + valueText(Value.Val, V->getType());
  }
  if (IsCxx && !V->hasConstantInitialization() && !V->isConstexpr() &&
      !Init->isConstantInitializer(U.Context, false))
    return "";
  auto Range = tokensOf(Log, Init->getSourceRange());
  if (!Range || Range->First != Log.find(V->getLocation()))
    return " = " + text(Init, {});
  // In `T x(1, 2)` the initialiser starts with the variable's name.
  TokenEdits Changes;
  Changes.replace({Range->First, Range->First}, "");
  return Range->First == Range->Last ? "{}" : text(Init, Changes);
}

void DeviceUnit::defineDeclared(const VarDecl *V, DataClause Clause) {
  // The runtime writes it, whatever the program may do.
  Qualifiers Dropped;
  QualType Type = U.Context.getUnqualifiedArrayType(objectType(V), Dropped);
  if (Clause == DataClause::Link)
    Type = U.Context.getPointerType(Type);
  const VarDecl *Definition = V->getDefinition();
  if (!Definition)
    Definition = V->getFirstDecl()->getActingDefinition();
  for (const VarDecl *Other : V->redecls())
    if (!Definition && Other->isThisDeclarationADefinition())
      Definition = Other;

  std::string Declaration = "__device__ " + declare(Type, symbol(V));
  if (!Definition)
    Declaration.insert(0, "extern ");
  else if (Clause != DataClause::Link && objectType(V).isConstant(U.Context))
    Declaration += initializerText(Definition);
  if (!V->isExternallyVisible())
    FileLocalVariables.push_back(symbol(V));
  Chunk &Added = addText(Definition ? Definition : V, Declaration + ";");
  Added.Namespace = nullptr;
  Prototypes[V->getCanonicalDecl()] = &Added;
}

void DeviceUnit::defineConstant(const VarDecl *V) {
  const VarDecl *Definition = nullptr;
  V->getAnyInitializer(Definition);
  const auto *Class = V->getType()->getAsCXXRecordDecl();
  bool IsStateless = Class && Class->isEmpty();
  std::string Value;
  if (Definition && objectType(V).isConstant(U.Context))
    Value = initializerText(Definition);
  else if (IsStateless)
    Value = "{}";
  if (Value.empty()) {
    error({}, "a routine uses '" + V->getName() +
                  "', which has no device copy; add '#pragma acc declare "
                  "create(" +
                  V->getName() + ")' after its declaration");
    return;
  }

  QualType Type = objectType(V);
  bool IsConstexpr = providesVariable(U, V);
  if (Qualifiers Implied; IsConstexpr)
    Type = U.Context.getUnqualifiedArrayType(Type, Implied);
  std::string Name = replacementFor(V).value_or(name(V));
  // A scalar that is only ever read needs no memory.
  std::string Declaration =
      std::string(IsConstexpr && Type->isScalarType() ? ""
                                                      : "static __device__ ") +
      (IsConstexpr ? "constexpr " : "") + declare(Type, Name) + Value + ";";
  Chunk &Added = addText(Definition ? Definition : V, Declaration);
  if (V->isStaticDataMember())
    Added.Namespace = nullptr;
  Prototypes[V->getCanonicalDecl()] = &Added;
}

void DeviceUnit::needVariable(const VarDecl *V) {
  const DataItem *Item = U.Directives.declareOf(V);
  const auto *Pattern = cast<VarDecl>(patternOf(V));
  bool KeepsText = !Item && !needsTwinOutsideClass(U, V) &&
                   (V->isStaticDataMember() || Pattern->isTemplated() ||
                    isa<VarTemplateSpecializationDecl>(V)) &&
                   (V->isTemplated() || providesVariable(U, V));
  if (KeepsText) {
    if (const auto *Class = dyn_cast<RecordDecl>(V->getDeclContext()))
      need(Class);
    if (const auto *Specialization = dyn_cast<VarTemplateSpecializationDecl>(V))
      copy(Specialization->getSpecializedTemplate()->getTemplatedDecl());
    if (Pattern != V && isFirstNeed(V))
      walk(V, chunkOf(Pattern), Editing::Names);
    copy(Pattern->getFirstDecl());
    return copy(Pattern);
  }

  unsigned User = Here->Start;
  if (Copied.insert(V->getCanonicalDecl()).second) {
    Chunk Surroundings{V};
    Inside In(*this, Surroundings);
    if (Item)
      defineDeclared(V, Item->Clause);
    else
      defineConstant(V);
  }
  // The source may get by with `extern` until the definition.
  if (Chunk *Defined = Prototypes.lookup(V->getCanonicalDecl());
      Defined && !outermostFunction(V) &&
      (!V->isStaticDataMember() ||
       V->getType()->getBaseElementTypeUnsafe()->isBuiltinType()))
    Defined->Order = std::min(Defined->Order, User);
}

} // namespace acc2cuda
