#include "DeviceUnit.h"

#include "DeviceWalker.h"
#include "acc2cuda/Emit/Text/HostSource.h"

using namespace clang;

namespace acc2cuda {

DeviceUnit::DeviceUnit(const Unit &U, DeviceSource::RoutineEditor EditRoutine)
    : U(U), Log(U.Tokens), IsCxx(U.Context.getLangOpts().CPlusPlus), Names(U),
      Text(U, Names), Here(&FilePlace), EditRoutine(std::move(EditRoutine)) {
  for (const Directive &D : U.Directives.All)
    if (D.isCompute())
      if (auto Extent = tokensOf(Log, D.Node))
        ComputeExtents[Extent->First] = Extent->Last;
}

DeviceUnit::Inside::Inside(DeviceUnit &Device, const Chunk &Target,
                           const FunctionDecl *Function)
    : Previous(Device.Here) {
  Own.Chain = Device.Here->Chain;
  Own.Function = outermostFunction(Target.Root);
  const auto *Closure = dyn_cast<CXXRecordDecl>(Target.Root);
  if (Own.Function || (Closure && Closure->isLambda()))
    Own.Is = TextPlace::Kind::Lifted;
  if (Function)
    Own.Function = Function;
  Own.Start = Target.Tokens ? Target.Tokens->First : Target.Order;
  Device.Here = &Own;
}

void DeviceUnit::error(SourceLocation Where, const Twine &Message) {
  Where = Where.isValid() ? Where : LastVisited;
  // One cause often shows in each operand and each type of its line.
  const SourceManager &SM = U.Context.getSourceManager();
  if (!FaultyLines
           .insert({SM.getFileID(SM.getExpansionLoc(Where)),
                    SM.getExpansionLineNumber(Where)})
           .second)
    return;
  U.error(Where, Message);
  for (const CallChain *Call = Here->Chain; Call; Call = Call->Caller)
    if (Call->Where.isValid())
      U.note(Call->Where, "'" + Call->Callee->getNameAsString() +
                              "' is called from device code here");
}

void DeviceUnit::include(StringRef Header) {
  if (!Header.empty())
    Includes.insert(Header.str());
}

void DeviceUnit::beginKernel(const FunctionDecl *Function) {
  KernelPlace = {TextPlace::Kind::Kernel, Function};
  Here = &KernelPlace;
  LastVisited = Function->getLocation();
  if (IsCxx)
    needMembersForClauses(Function);
}

void DeviceUnit::endKernel(StringRef Head, StringRef Body) {
  // Lifting one declaration may name another.
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t Index = 0; Index < NamedInConstruct.size(); ++Index) {
    const NamedDecl *D = NamedInConstruct[Index];
    unsigned Token = Log.find(D->getLocation()).value_or(0);
    if (llvm::none_of(KernelRanges, [&](TokenRange Range) {
          return Range.contains({Token, Token});
        })) {
      LiftedFromConstruct.insert(D);
      need(D);
    }
  }
  if (QualType Type = std::exchange(RefusedType, {});
      !Type.isNull() && !U.hasErrors()) {
    llvm::SaveAndRestore Late(IsInText, true);
    reportType(Type);
  }
  NamedInConstruct.clear();
  KernelRanges.clear();
  Kernels.push_back({Here->Function,
                     (Head + " {\n" + Here->Prologue + Body + "\n}\n").str()});
  Here = &FilePlace;
}

std::string DeviceUnit::text(ArrayRef<const Stmt *> Code, TokenEdits Changes) {
  if (const auto *E = dyn_cast<Expr>(Code.front()); E && E->isImplicitCXXThis())
    return Here->Is == TextPlace::Kind::Declaration ? "this" : "self";
  auto First = tokensOf(Log, Code.front()), Last = tokensOf(Log, Code.back());
  if (!First || !Last) {
    const auto *E = dyn_cast<Expr>(Code.front());
    if (Expr::EvalResult Value; E && E->EvaluateAsRValue(Value, U.Context))
      return valueText(Value.Val, E->getType());
    error(Code.front()->getBeginLoc(),
          "cannot copy this code, which has no text of its own");
    return "";
  }
  llvm::SaveAndRestore Walking(IsInText, true);
  TokenRange Range = {First->First, Last->Last};
  if (Here->Is == TextPlace::Kind::Kernel)
    KernelRanges.push_back(Range);
  auto Walker = DeviceWalker::create(*this, Changes, Editing::All);
  for (const Stmt *S : Code)
    Walker->TraverseStmt(S);
  // Under its implicit nodes, a template's constant looks like a plain number.
  if (Code.size() == 1 && Range.First == Range.Last)
    needArgument(Log.spelling(Range.First));
  return write(Range, Changes);
}

/// Each compiler of the `.cu` takes `#pragma unroll` with a plain number.
void DeviceUnit::addLoopHints(TokenRange Range, TokenEdits &Changes) const {
  for (unsigned Index = Range.First; Index <= Range.Last; ++Index) {
    if (!Log[Index].isOneOf(tok::kw_for, tok::kw_while, tok::kw_do))
      continue;
    for (unsigned Above = Index; Above > 0 && Log.pragma(Above - 1); --Above) {
      StringRef Hint = Log.pragma(Above - 1)->Text;
      Hint.consume_front("GCC ");
      if (Hint == "nounroll")
        Hint = "unroll 1";
      if (!Hint.consume_front("unroll"))
        continue;
      StringRef Count = Hint.trim(" ()");
      if (auto Name = U.Context.Idents.find(Count);
          Name != U.Context.Idents.end()) {
        const MacroInfo *Macro =
            Log.preprocessor()
                .getMacroDefinitionAtLoc(Name->second, Log[Index].getLocation())
                .getMacroInfo();
        if (Macro && Macro->getNumTokens() == 1 &&
            Macro->tokens()[0].isLiteral())
          Count = {Macro->tokens()[0].getLiteralData(),
                   Macro->tokens()[0].getLength()};
      }
      if (llvm::all_of(Count, llvm::isDigit))
        Changes.hint(Index, ("#pragma unroll " + Count).str());
    }
  }
}

std::string DeviceUnit::write(TokenRange Range, TokenEdits &Changes) {
  addLoopHints(Range, Changes);
  for (unsigned Index = Range.First; Here->DropsRestrict && Index <= Range.Last;
       ++Index)
    if (Log[Index].is(tok::kw_restrict))
      Changes.replace({Index, Index}, "");
  return Text.write(Range, Changes);
}

void DeviceUnit::dropRestrict() {
  Here->DropsRestrict = true;
  WithBarriers.insert(patternOf(Here->Function)->getCanonicalDecl());
}

std::string DeviceUnit::freshName(StringRef Wanted) {
  auto [Known, IsNew] = Here->FreshNames.try_emplace(Wanted);
  if (!IsNew)
    return Known->second;
  auto [Used, IsFirst] = Identifiers.try_emplace(Here->Function);
  if (IsFirst && Here->Function) {
    const FunctionDecl *Outer = outermostFunction(Here->Function);
    TokenRange Range =
        declarationTokens(Log, patternOf(Outer ? Outer : Here->Function));
    for (unsigned Index = Range.First; Index <= Range.Last; ++Index)
      if (Log[Index].is(tok::identifier))
        Used->second.insert(Names.spell(Log.spelling(Index)));
  }
  auto IsGiven = [&](StringRef Name) {
    return llvm::any_of(Here->FreshNames, [&](const auto &Entry) {
      return Entry.second == Name;
    });
  };
  std::string Name = Wanted.str();
  while (Used->second.contains(Name) || isCxxKeyword(Name) ||
         isCudaMacro(Name) || IsGiven(Name))
    Name += '_';
  return Known->second = Name;
}

/// Opens and closes namespaces around the declarations that it is given.
class DeviceUnit::NamespaceWriter {
public:
  explicit NamespaceWriter(const CudaNames &Names) : Names(Names) {}

  /// Kernels need external linkage, so \p Exported leaves unnamed namespaces.
  void enter(const DeclContext *Context, const FunctionScope *Scope = nullptr,
             bool Exported = false) {
    std::vector<std::string> Path;
    if (Scope && !Exported && !Scope->Function->isExternallyVisible())
      Path.emplace_back("namespace");
    if (Scope)
      Path.push_back("namespace " + Scope->Name);
    for (; Context; Context = Context->getParent()) {
      const auto *Namespace = dyn_cast<NamespaceDecl>(Context);
      if (!Namespace)
        continue;
      Opened.insert(Namespace->getFirstDecl());
      if (!Namespace->isAnonymousNamespace()) {
        Path.push_back(
            (Namespace->isInline() ? "inline namespace " : "namespace ") +
            Names.spell(Namespace->getName()));
        Scope = nullptr;
        Exported = false;
      } else if (!Exported && !Scope) {
        Path.emplace_back("namespace");
      }
    }
    std::ranges::reverse(Path);
    size_t Shared = std::ranges::mismatch(Path, Open).in1 - Path.begin();
    for (; Open.size() > Shared; Open.pop_back())
      Out += "\n} // " + Open.back() + "\n\n";
    for (const std::string &Name : llvm::drop_begin(Path, Shared))
      Out += "\n" + Name + " {\n\n";
    Open = std::move(Path);
  }

  /// One-line declarations stand together; any other has blank lines around it.
  void add(StringRef Declaration) {
    StringRef Text = Declaration.trim();
    bool IsShort = !Text.contains('\n') && !Text.ends_with("}");
    Out += (IsShort && LastWasShort ? "" : "\n") + Text.str() +
           CudaText::mark({}) + "\n";
    LastWasShort = IsShort;
  }

  std::string Out;
  llvm::SmallPtrSet<const NamespaceDecl *, 8> Opened;

private:
  const CudaNames &Names;
  std::vector<std::string> Open;
  bool LastWasShort = false;
};

static const NamespaceDecl *namedNamespace(const Decl *D) {
  if (const auto *Directive = dyn_cast<UsingDirectiveDecl>(D))
    return Directive->getNominatedNamespace();
  const auto *Alias = dyn_cast<NamespaceAliasDecl>(D);
  return Alias ? Alias->getNamespace() : nullptr;
}

/// A `routine` directive may stand between a function and its comment.
std::string DeviceUnit::commentsAbove(unsigned Token) const {
  std::string Comments = Text.commentsBefore(Token, true);
  const TokenLog::Pragma *Pragma = Token > 0 ? Log.pragma(Token - 1) : nullptr;
  StringRef Rest = Pragma ? StringRef(Pragma->Text) : "";
  if (!Rest.consume_front("acc routine") || Rest.ltrim().starts_with("("))
    return Comments;
  return Text.commentsBefore(Token - 1, true) +
         comment("#pragma " + Pragma->Text) + Comments;
}

void DeviceUnit::writeChunks(ArrayRef<Chunk *> List, const FunctionScope *Scope,
                             NamespaceWriter &Out) {
  std::multimap<unsigned, Chunk *> InOrder;
  for (Chunk *C : List)
    InOrder.emplace(C->Order, C);
  for (Chunk *C : llvm::make_second_range(InOrder)) {
    // Its members may all come later, or never.
    if (const NamespaceDecl *Named = namedNamespace(C->Root);
        Named && !Out.Opened.contains(Named->getFirstDecl()))
      Out.enter(Named);
    // Another file's function of the same name may have other local classes.
    Out.enter(C->Namespace, Scope, Scope && !isa<CXXRecordDecl>(C->Root));
    if (!C->Tokens) {
      Out.add(C->Prefix + C->Suffix + C->Checks);
      continue;
    }
    if (const auto *Class = dyn_cast<CXXRecordDecl>(C->Root))
      prune(Class, C->Changes);
    // Code with barriers may use any type, but only its own parameters.
    const FunctionDecl *Function = C->Root->getAsFunction();
    llvm::SaveAndRestore Drops(
        Here->DropsRestrict,
        Function ? WithBarriers.contains(Function->getCanonicalDecl())
                 : !WithBarriers.empty());
    Out.add(
        commentsAbove(C->Tokens->First) +
        CudaText::mark(Log[C->Tokens->First].getLocation()) + C->Prefix +
        write(*C->Tokens, C->Changes) +
        (C->Suffix.empty() ? Text.commentsAfter(C->Tokens->Last) : C->Suffix) +
        C->Checks);
  }
}

void DeviceUnit::writeScope(FunctionScope &Scope, NamespaceWriter &Out) {
  if (std::exchange(Scope.Written, true))
    return;
  for (FunctionScope *Used : Scope.Uses)
    writeScope(*Used, Out);
  writeChunks(Scope.Chunks, &Scope, Out);
}

/// Collects the directives of the user's that make \p Wanted visible.
static void findUsingDirectives(const DeclContext *Context,
                                const llvm::DenseSet<const Decl *> &Wanted,
                                std::vector<const Decl *> &Found) {
  for (const Decl *D : Context->decls()) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(D) && !isStandard(D))
      findUsingDirectives(cast<DeclContext>(D), Wanted, Found);
    else if (isa<UsingDirectiveDecl>(D) && !D->isImplicit() &&
             Wanted.contains(namedNamespace(D)->getFirstDecl()))
      Found.push_back(D);
  }
}

CudaFile DeviceUnit::finish() {
  while (CallsDone < Calls.size() || !PendingPatterns.empty()) {
    if (CallsDone < Calls.size()) {
      const CallChain *Call = &Calls[CallsDone++];
      llvm::SaveAndRestore Chain(FilePlace.Chain, Call);
      bringFunction(FilePlace.Chain->Callee);
    } else {
      const RecordDecl *Pattern = PendingPatterns.front();
      PendingPatterns.pop_front();
      editFields(Pattern, Editing::All);
    }
  }
  if (Kernels.empty() && Chunks.empty())
    return {};

  llvm::DenseSet<const Decl *> Namespaces;
  for (const Chunk &C : Chunks)
    for (const DeclContext *Outer = C.Namespace; Outer;
         Outer = Outer->getParent())
      if (const auto *Namespace = dyn_cast<NamespaceDecl>(Outer))
        Namespaces.insert(Namespace->getFirstDecl());
  std::vector<const Decl *> Directives;
  findUsingDirectives(U.Context.getTranslationUnitDecl(), Namespaces,
                      Directives);
  for (const FunctionScope *Scope : ScopeOrder)
    for (const Decl *D : Scope->UsingDirectives)
      if (Namespaces.contains(namedNamespace(D)->getFirstDecl()))
        Directives.push_back(D);
  for (const Decl *D : Directives)
    copy(D);

  NamespaceWriter Out(Names);
  writeChunks(FileChunks, nullptr, Out);
  for (const Kernel &K : Kernels) {
    FunctionScope *Scope = IsCxx ? &scopeOf(K.Function) : nullptr;
    if (Scope)
      writeScope(*Scope, Out);
    Out.enter(K.Function->getDeclContext(),
              Scope && !Scope->Chunks.empty() ? Scope : nullptr, true);
    Out.add(K.Text);
  }
  for (FunctionScope *Scope : ScopeOrder)
    writeScope(*Scope, Out);
  Out.enter(nullptr);
  Out.add(LateChecks);

  std::string Head = "#include <acc2cuda/device.cuh>\n";
  for (const std::string &Header : Includes)
    Head += "#include <" + Header + ">\n";
  if (U.Options.BoundsCheck) {
    Head += "#include <acc2cuda/device/bounds.cuh>\n";
    FileLocalVariables.emplace_back("acc2cuda_bounds");
  }
  CudaFile File = Text.finish(Head + "\n", "\n" + Out.Out);
  File.FileLocalVariables = FileLocalVariables;
  return File;
}

} // namespace acc2cuda
