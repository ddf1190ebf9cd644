// A struct or class keeps all of its data, so that it has the host's layout,
// and only the other members that device code names. They all become public,
// because a kernel from a member function is not a member.

#include "DeviceWalker.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace acc2cuda {

void DeviceUnit::needRecord(const RecordDecl *Record) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  if (Class && Class->isInjectedClassName())
    return;
  if (Class && Class->isLambda())
    return needClosure(Class);
  Record = Record->getDefinitionOrSelf();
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
  if (Class->isClass()) {
    unsigned Key =
        *Log.find(cast<TagDecl>(patternOf(Class))->getInnerLocStart());
    Target.Changes.replace({Key, Key}, "struct");
  }
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    TokenRange Range = *tokensOf(Log, Base.getSourceRange());
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    LastVisited = Base.getBeginLoc();
    if (Base.isVirtual()) {
      error({}, "device code cannot use a class with a virtual base");
    } else if (Parent && !isRepresentable(Base.getType()) &&
               !Parent->isDynamicClass()) {
      include(LanguageHeader);
      Target.Changes.replace(Range, Parent->isEmpty()
                                        ? "acc::opaque<0, 1>"
                                        : padding(U.Context, Base.getType()));
    } else if (!Target.Changes.replacementAround(Range)) {
      if (Log[Range.First].isOneOf(tok::kw_private, tok::kw_protected))
        Target.Changes.replace({Range.First, Range.First}, "");
      Walker->TraverseCXXBaseSpecifier(Base);
      // What follows a base that is not plain data may start in its padding.
      if (Parent && !Parent->isDependentType() && !Parent->isEmpty()) {
        const ASTRecordLayout &Layout = U.Context.getASTRecordLayout(Parent);
        if (Layout.getDataSize() != Layout.getSize())
          PaddedBases.insert(patternOf(Parent)->getLocation());
      }
    }
  }

  // The pointer to the virtual table takes its room, though nothing follows it.
  if (!Class->isDependentType() && Class->isDynamicClass() &&
      !U.Context.getASTRecordLayout(Class).getPrimaryBase()) {
    unsigned Open = *Log.find(Class->getBraceRange().getBegin());
    Target.Changes.replace({Open, Open},
                           "{\n__device__ virtual void has_virtual_table() {} "
                           "// as on the host\n");
  }
}

void DeviceUnit::editFields(const RecordDecl *Record, Editing Mode) {
  Chunk &Target = chunkOf(patternOf(Record));
  Inside In(*this, Target);
  llvm::SaveAndRestore Visited(LastVisited);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    editHead(Class, Mode);
  if (const auto *Packing = Record->getAttr<MaxFieldAlignmentAttr>();
      Packing && Target.Prefix.empty()) {
    Target.Prefix =
        llvm::formatv("#pragma pack(push, {0})\n", Packing->getAlignment() / 8);
    Target.Suffix += "\n#pragma pack(pop)";
  }

  auto Walker = DeviceWalker::create(*this, Target.Changes, Mode);
  Walker->walkRoot(Record);
  for (const Decl *Member : Record->decls()) {
    const auto *Field = dyn_cast<FieldDecl>(Member);
    const auto *Special = dyn_cast<CXXMethodDecl>(Member);
    if (Special && Special->isExplicitlyDefaulted() && !Special->isDeleted() &&
        !Special->isVirtual() && Mode == Editing::All &&
        isa<CXXConstructorDecl>(Special))
      copy(Special);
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
  if (isStandard(Field) || staysInPlace(Field->getParent()) ||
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
  std::string Type = tagName(Record);
  std::string Check = llvm::formatv("\nstatic_assert(sizeof({0}) == {1}", Type,
                                    Layout.getSize().getQuantity());
  const FieldDecl *Last = nullptr;
  for (const FieldDecl *Field : Record->fields())
    if (Field->getIdentifier() && !Field->isBitField())
      Last = Field;
  if (Last && Layout.getFieldOffset(Last->getFieldIndex()) > 0 &&
      (!Class || Class->isStandardLayout()) &&
      Type.find(',') == std::string::npos)
    Check += llvm::formatv(" && offsetof({0}, {1}) == {2}", Type, name(Last),
                           Layout.getFieldOffset(Last->getFieldIndex()) / 8);
  (IsRoot ? chunkOf(Record).Checks : LateChecks) += Check + ");";
}

/// The declaration that `Needed` knows \p Member by.
static const Decl *underlying(const Decl *Member) {
  if (const auto *Friend = dyn_cast<FriendDecl>(Member))
    Member = Friend->getFriendDecl();
  if (const auto *Template = dyn_cast_or_null<TemplateDecl>(Member))
    Member = Template->getTemplatedDecl();
  return Member;
}

/// Leaves out the members that nothing needs.
void DeviceUnit::prune(const CXXRecordDecl *Class, TokenEdits &Changes) {
  if (!Class->isCompleteDefinition() || Class->isLambda())
    return;
  std::vector<TokenRange> Kept, Dropped;
  bool HasSpecialMember = Class->isDynamicClass() || Class->getNumBases() > 0;
  for (const Decl *Member : Class->decls()) {
    const Decl *Inner = underlying(Member);
    const auto *Field = dyn_cast<FieldDecl>(Member);
    if (Member->isImplicit() || isa<UsingShadowDecl, EmptyDecl>(Member))
      continue;
    if (isa<AccessSpecDecl>(Member)) {
      Changes.replace(*tokensOf(Log, Member->getSourceRange()), "");
    } else if (Field) {
      Kept.push_back(memberTokens(Log, Member));
      if (Field->hasInClassInitializer() &&
          !UsedInitializers.contains(Field->getLocation()))
        dropInitializer(Field, Changes);
    } else if (Inner && (Copied.contains(Inner) ||
                         (isa<RecordDecl>(Inner) && !isa<FriendDecl>(Member) &&
                          Needed.contains(Inner->getCanonicalDecl())))) {
      Kept.push_back(memberTokens(Log, Member));
      HasSpecialMember |= isa<CXXConstructorDecl, CXXDestructorDecl>(Inner) &&
                          !cast<FunctionDecl>(Inner)->isDefaulted();
      if (const auto *Nested = dyn_cast<CXXRecordDecl>(Inner))
        prune(Nested, Changes);
    } else if (!isa<OpenACCConstructDecl>(Member) &&
               Log.find(Member->getLocation())) {
      Dropped.push_back(memberTokens(Log, Member));
    }
  }
  for (TokenRange Range : Dropped)
    if (llvm::none_of(Kept, [&](TokenRange Other) {
          return Other.First <= Range.Last && Range.First <= Other.Last;
        })) {
      while (Log.pragma(Range.First - 1))
        --Range.First;
      if (Log[Range.Last + 1].is(tok::semi))
        ++Range.Last;
      Changes.replace(Range, "");
    }

  if (PaddedBases.contains(Class->getLocation()) && !HasSpecialMember) {
    unsigned Close = *Log.find(Class->getBraceRange().getEnd());
    Changes.wrap({Close, Close},
                 "// Lets a derived class use the padding, as on the host.\n"
                 "private:\nchar not_plain_data[0];\n",
                 "");
  }
}

/// A default value may be something that only the host can compute.
void DeviceUnit::dropInitializer(const FieldDecl *Field, TokenEdits &Changes) {
  auto Range = tokensOf(Log, Field->getInClassInitializer()->getSourceRange());
  if (!Range)
    return;
  if (Log[Range->First - 1].is(tok::equal))
    --Range->First;
  Changes.replace(*Range, " ");
}

/// The kernel builds and destroys private copies of objects, though no
/// expression of the user's says so.
void DeviceUnit::needMembersForClauses(const FunctionDecl *Function) {
  if (!ClausesSeen.insert(Function).second)
    return;
  auto Need = [&](const VarRef &Ref) {
    const auto *Class =
        Ref.Base->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!Class || isStandard(Class) || Class->isLambda())
      return;
    LastVisited = Ref.Base->getBeginLoc();
    for (const CXXConstructorDecl *Constructor : Class->ctors())
      if (Constructor->isDefaultConstructor() && Constructor->isDefined())
        need(Constructor);
    for (const FieldDecl *Field : Class->fields())
      if (Field->getInClassInitializer())
        needInitializer(Field);
    needDestructor(U.Context.getCanonicalTagType(Class));
  };
  for (const Directive &D : U.Directives.All)
    if (D.Function == Function) {
      for (const VarRef &Ref : D.Private)
        Need(Ref);
      for (const ReductionItem &Item : D.Reductions)
        Need(Item.Ref);
    }
}

} // namespace acc2cuda
