// A struct or class is copied whole. A member of a type that a GPU lacks
// becomes padding, and an assertion holds the layout to the host's.

#include "DeviceWalker.h"
#include "acc2cuda/Analysis/Reduction.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace acc2cuda {

void DeviceUnit::needRecord(const RecordDecl *Record) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  if (Class && Class->isInjectedClassName())
    return;
  // One in a member's initialiser is part of its class's text.
  if (Class && Class->isLambda() && Class->getParent()->isRecord() &&
      Here->Is == TextPlace::Kind::Declaration)
    return;
  if (Class && Class->isLambda())
    return needClosure(Class);
  Record = Record->getDefinitionOrSelf();
  if (Record == U.Context.getVaListTagDecl())
    return error({}, "type 'va_list' is not available in device code");
  if (!isFirstNeed(Record))
    return;
  if (const auto *Specialization =
          dyn_cast<ClassTemplateSpecializationDecl>(Record)) {
    need(Specialization->getSpecializedTemplate());
    if (!Record->isDependentType())
      for (const TemplateArgument &Argument :
           Specialization->getTemplateArgs().asArray())
        if (Argument.getKind() == TemplateArgument::Type &&
            isRepresentable(Argument.getAsType()))
          declare(Argument.getAsType());
  }

  const auto *Pattern = cast<RecordDecl>(patternOf(Record));
  if (Pattern != Record) {
    need(Pattern);
  } else if (IsCxx) {
    for (const TagDecl *Other : Record->redecls())
      if (!Other->isCompleteDefinition() && Other->isFreeStanding() &&
          !Other->isImplicit() && !Other->getFriendObjectKind())
        copy(Other);
      else if (const TemplateDecl *Template = Other->getDescribedTemplate();
               Template && !Other->isCompleteDefinition() &&
               !Template->getFriendObjectKind())
        copy(Other);
  }
  if (!Record->isCompleteDefinition())
    return;
  if (Record->isDependentType()) {
    PendingPatterns.push_back(Record);
    return;
  }
  editFields(Record, Pattern == Record ? Editing::All : Editing::Names);
  if (!IsHostText)
    assertLayout(Record);
}

static std::string padding(const ASTContext &Context, QualType Type) {
  if (Type->isReferenceType())
    Type = Context.VoidPtrTy;
  TypeInfoChars Info = Context.getTypeInfoInChars(Type);
  return llvm::formatv("acc::opaque<{0}, {1}>", Info.Width.getQuantity(),
                       Info.Align.getQuantity());
}

/// With the attributes before it.
static TokenRange memberTokens(const TokenLog &Log, const Decl *D) {
  TokenRange Range = declarationTokens(Log, D);
  while (!Log[Range.First - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace,
                                       tok::colon, tok::eod))
    --Range.First;
  return Range;
}

void DeviceUnit::editHead(const CXXRecordDecl *Class, Editing Mode) {
  Chunk &Target = chunkOf(patternOf(Class));
  auto Walker = DeviceWalker::create(*this, Target.Changes, Mode);
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    TokenRange Range = *tokensOf(Log, Base.getSourceRange());
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    LastVisited = Base.getBeginLoc();
    if (Parent && !isRepresentable(Base.getType()) &&
        !Parent->isDynamicClass()) {
      include(LanguageHeader);
      Target.Changes.replace(Range, Parent->isEmpty()
                                        ? "acc::opaque<0, 1>"
                                        : padding(U.Context, Base.getType()));
    } else if (!Target.Changes.replacementAround(Range)) {
      Walker->TraverseCXXBaseSpecifier(Base);
      // What follows a base that is not plain data may start in its padding.
      if (Parent && !Parent->isDependentType() && !Parent->isEmpty()) {
        const ASTRecordLayout &Layout = U.Context.getASTRecordLayout(Parent);
        if (Layout.getDataSize() != Layout.getSize())
          PaddedBases.insert(patternOf(Parent)->getLocation());
      }
    }
  }

  if (Class->isDependentType() || !Class->isPolymorphic())
    return;
  if (!U.Options.Nvcc) {
    // A virtual destructor comes with a form that deletes.
    include(LanguageHeader);
  } else if (!U.Context.getASTRecordLayout(Class).getPrimaryBase()) {
    // nvcc gets no other virtual function, but the table's address needs room.
    unsigned Open = *Log.find(Class->getBraceRange().getBegin());
    Target.Changes.replace({Open, Open},
                           "{\n__device__ virtual void has_virtual_table() {} "
                           "// as on the host\n");
  }
}

unsigned packingOf(const Decl *D) {
  const auto *Record = dyn_cast<RecordDecl>(D);
  if (!Record || !Record->isCompleteDefinition())
    return 0;
  const auto *Packing = Record->getAttr<MaxFieldAlignmentAttr>();
  return Packing ? Packing->getAlignment() / 8 : D->getLangOpts().PackStruct;
}

void DeviceUnit::editFields(const RecordDecl *Record, Editing Mode) {
  Chunk &Target = chunkOf(patternOf(Record));
  Inside In(*this, Target);
  llvm::SaveAndRestore Visited(LastVisited);
  llvm::SaveAndRestore OnlyTypes(IsUnevaluated, IsCxx);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    editHead(Class, Mode);
  if (const unsigned Bytes = packingOf(Record);
      Bytes && Target.Prefix.empty()) {
    Target.Prefix = llvm::formatv("#pragma pack(push, {0})\n", Bytes);
    Target.Suffix += "\n#pragma pack(pop)";
  }

  auto Walker = DeviceWalker::create(*this, Target.Changes, Mode);
  Walker->walkRoot(Record);
  for (const Decl *Member : Record->decls()) {
    const auto *Field = dyn_cast<FieldDecl>(Member);
    if (!IsCxx && isa<TagDecl>(Member))
      Walker->TraverseDecl(Member);
    if (!Field)
      continue;
    if (Field->isImplicit()) {
      need(Field->getType()->getAsRecordDecl());
      continue;
    }

    TokenRange Range = memberTokens(Log, Field);
    if (Target.Changes.replacementAround(Range))
      continue;
    if (Field->getType()->isDependentType() ||
        isRepresentable(Field->getType())) {
      Walker->walkRoot(Field);
      continue;
    }
    include(LanguageHeader);
    std::string Replacement;
    for (const FieldDecl *Other : Record->fields())
      if (Other->getBeginLoc() == Field->getBeginLoc())
        Replacement +=
            padding(U.Context, Other->getType()) + " " + name(Other) + ";";
    Target.Changes.replace(Range, Replacement);
  }
}

void DeviceUnit::needInitializer(const FieldDecl *Field) {
  if (Libs.has(Field) || staysInPlace(Field->getParent()) ||
      !Copied.insert(Field).second)
    return;
  const auto *Pattern = cast<FieldDecl>(patternOf(Field));
  bool IsFirst = UsedInitializers.insert(Field->getLocation()).second;
  Chunk &Target = chunkOf(Pattern);
  Inside In(*this, Target);
  if (Pattern != Field)
    DeviceWalker::create(*this, Target.Changes, Editing::Names)
        ->TraverseStmt(Field->getInClassInitializer());
  if (IsFirst)
    DeviceWalker::create(*this, Target.Changes, Editing::All)
        ->TraverseStmt(Pattern->getInClassInitializer());
}

void DeviceUnit::assertLayout(const RecordDecl *Record) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  if ((!Record->hasNameForLinkage() && Record->getParent()->isRecord()) ||
      Record->isAnonymousStructOrUnion() || (Class && Class->isEmpty()))
    return;
  bool IsRoot = chunkOf(patternOf(Record)).Root == Record;
  Chunk Elsewhere{U.Context.getTranslationUnitDecl()};
  Inside In(*this, IsRoot ? chunkOf(Record) : Elsewhere);
  if (const auto *Specialization =
          dyn_cast<ClassTemplateSpecializationDecl>(Record))
    for (const TemplateArgument &Argument :
         Specialization->getTemplateArgs().asArray())
      if (Argument.getKind() == TemplateArgument::Type &&
          (!isRepresentable(Argument.getAsType()) ||
           (Argument.getAsType()->getAsTagDecl() &&
            staysInPlace(Argument.getAsType()->getAsTagDecl()))))
        return;

  const ASTRecordLayout &Layout = U.Context.getASTRecordLayout(Record);
  // No member becomes public for the sake of an assertion.
  llvm::SaveAndRestore Members(Exposed, {});
  llvm::SaveAndRestore InLibraries(IgnoresAccess, false);
  std::string Type = tagName(Record);
  if (!Exposed.empty() || IgnoresAccess)
    return;
  std::string Check = llvm::formatv("\nstatic_assert(sizeof({0}) == {1}", Type,
                                    Layout.getSize().getQuantity());
  const FieldDecl *Last = nullptr;
  for (const FieldDecl *Field : Record->fields())
    if (Field->getIdentifier() && !Field->isBitField())
      Last = Field;
  if (Last && Layout.getFieldOffset(Last->getFieldIndex()) > 0 &&
      (!Class ||
       (Class->isStandardLayout() && Last->getAccess() == AS_public)) &&
      Type.find(',') == std::string::npos)
    Check += llvm::formatv(" && offsetof({0}, {1}) == {2}", Type, name(Last),
                           Layout.getFieldOffset(Last->getFieldIndex()) / 8);
  (IsRoot ? chunkOf(Record).Checks : LateChecks) += Check + ");";
}

/// The operators that may combine the copies of a reduction of a class.
static SmallVector<const FunctionDecl *>
combinersOf(const ReductionItem &Item) {
  SmallVector<const FunctionDecl *> Found;
  const Type *Element =
      Item.Ref.Base->getType()->getPointeeOrArrayElementType();
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  if (!Class || Class->isAggregate() || isStandard(Class))
    return Found;
  const DeclarationName Name =
      Class->getASTContext().DeclarationNames.getCXXOperatorName(
          llvm::StringSwitch<OverloadedOperatorKind>(spelling(Item.Op))
              .Case("+", OO_Plus)
              .Case("*", OO_Star)
              .Case("&", OO_Amp)
              .Case("|", OO_Pipe)
              .Case("^", OO_Caret)
              .Default(OO_Less));
  auto Add = [&](const Decl *D) {
    const FunctionDecl *F = D ? D->getAsFunction() : nullptr;
    if (!F || F->getDeclName() != Name ||
        F->getNumParams() + isa<CXXMethodDecl>(F) != 2)
      return;
    // A template names the class with its own parameters.
    if (llvm::all_of(F->parameters(), [&](const ParmVarDecl *Operand) {
          const QualType Type = Operand->getType().getNonReferenceType();
          const auto *Named = Type->getAs<TemplateSpecializationType>();
          const TemplateDecl *Template =
              Named ? Named->getTemplateName().getAsTemplateDecl() : nullptr;
          return Type->getAsCXXRecordDecl() == Class ||
                 (Template && Template->getDeclName() == Class->getDeclName());
        }))
      Found.push_back(F);
  };
  llvm::for_each(Class->lookup(Name), Add);
  llvm::for_each(Class->getEnclosingNamespaceContext()->lookup(Name), Add);
  for (const FriendDecl *Friend : Class->friends())
    Add(Friend->getFriendDecl());
  return Found;
}

/// A reduction copies its objects, and starts them from a number.
static bool makesCopies(const CXXConstructorDecl *Constructor) {
  return !Constructor->isDeleted() &&
         (Constructor->isCopyOrMoveConstructor() ||
          (Constructor->getNumParams() > 0 &&
           Constructor->getMinRequiredArguments() <= 1 &&
           Constructor->getParamDecl(0)
               ->getType()
               .getNonReferenceType()
               ->isArithmeticType()));
}

/// The kernel builds and destroys private copies of objects, though no
/// expression of the user's says so.
void DeviceUnit::needMembersForClauses(const FunctionDecl *Function) {
  if (!ClausesSeen.insert(Function).second)
    return;
  auto Need = [&](const VarRef &Ref, bool IsReduced) {
    const auto *Class =
        Ref.Base->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!Class || Class->isLambda())
      return;
    LastVisited = Ref.Base->getBeginLoc();
    for (const CXXConstructorDecl *Constructor : Class->ctors())
      if ((Constructor->isDefaultConstructor() && Constructor->isDefined()) ||
          (IsReduced && !Class->isAggregate() && makesCopies(Constructor)))
        need(Constructor);
    for (const FieldDecl *Field : Class->fields())
      if (Field->getInClassInitializer())
        needInitializer(Field);
    needDestructor(U.Context.getCanonicalTagType(Class));
  };
  for (const Directive &D : U.Directives.All)
    if (D.Function == Function) {
      for (const VarRef &Ref : D.Private)
        Need(Ref, false);
      for (const ReductionItem &Item : D.Reductions) {
        Need(Item.Ref, true);
        for (const FunctionDecl *Operator : combinersOf(Item))
          need(Operator);
      }
    }
}

} // namespace acc2cuda
