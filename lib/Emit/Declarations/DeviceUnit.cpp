#include "DeviceUnit.h"

#include "DeviceWalker.h"
#include "acc2cuda/Analysis/DeviceVariables.h"

using namespace clang;

namespace acc2cuda {

DeviceUnit::DeviceUnit(const Unit &U, DeviceSource::RoutineEditor EditRoutine)
    : U(U), Log(U.Tokens), IsCxx(U.Context.getLangOpts().CPlusPlus), Libs(U),
      Names(U, [this](const Decl *D) { return Libs.has(D); }), Text(U, Names),
      Here(&FilePlace), EditRoutine(std::move(EditRoutine)) {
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
  if (IsHostText)
    return;
  Where = Where.isValid() ? Where : LastVisited;
  for (const CallChain *Call = Here->Chain; Call && Where.isInvalid();
       Call = Call->Caller)
    Where = Call->Where;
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
    // A static of the host's part of `kernels` is passed like its other locals.
    if (const auto *V = dyn_cast<VarDecl>(D);
        V && V->isStaticLocal() && !providesVariable(U, V))
      continue;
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
  Kernels.push_back({Here->Function, Head.str(), Here->Prologue + Body.str(),
                     KernelRanges.empty() ? 0 : KernelRanges.back().First});
  NamedInConstruct.clear();
  KernelRanges.clear();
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
  expandPacks(Range, Changes);
  return write(Range, Changes);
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

void DeviceUnit::finishPending() {
  while (CallsDone < Calls.size() || !PendingPatterns.empty()) {
    if (CallsDone < Calls.size()) {
      const CallChain *Call = &Calls[CallsDone++];
      llvm::SaveAndRestore Chain(FilePlace.Chain, Call);
      if (Call->InLibrary)
        followLibraryFunction(*Call);
      else
        bringFunction(Call->Callee);
    } else {
      const RecordDecl *Pattern = PendingPatterns.front();
      PendingPatterns.pop_front();
      editFields(Pattern, Editing::All);
    }
  }
}

} // namespace acc2cuda
