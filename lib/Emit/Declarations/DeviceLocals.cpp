// What a kernel needs from the function that it was taken out of. In C, local
// types move to file scope. In C++ they share a namespace with the function's
// template arguments and its kernels, and a closure becomes a struct there:
//
//   namespace transform_lambda_35 {
//   using Function = main_locals::lambda_35;
//   extern "C" __global__ void transform_10_gpu(int *data, Function function)

#include "DeviceWalker.h"
#include "acc2cuda/Analysis/DeviceVariables.h"
#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace acc2cuda {

const FunctionDecl *outermostFunction(const Decl *D) {
  const FunctionDecl *Found = nullptr;
  for (const DeclContext *Outer = D->getLexicalDeclContext(); Outer;
       Outer = Outer->getLexicalParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Outer))
      Found = Function;
  return Found;
}

bool DeviceUnit::isInCompute(const Decl *D) const {
  unsigned Token = Log.find(D->getLocation()).value_or(0);
  auto Next = ComputeExtents.upper_bound(Token);
  return Next != ComputeExtents.begin() && Token <= std::prev(Next)->second;
}

/// A type that depends on no template argument, such as `double[width]`, still
/// names the template's own locals. Gives the current instantiation's.
const NamedDecl *DeviceUnit::instantiated(const NamedDecl *D) const {
  if (Here->Is == TextPlace::Kind::Declaration ||
      !D->getDeclContext()->isDependentContext())
    return D;
  for (const DeclContext *Outer = Here->Function; Outer;
       Outer = Outer->getParent())
    if (Outer->isFunctionOrMethod())
      for (const Decl *Local : Outer->decls())
        if (Local->getLocation() == D->getLocation() &&
            Local->getKind() == D->getKind())
          return cast<NamedDecl>(Local);
  return D;
}

/// Whether \p Tag is defined where C++ would refuse it, or would make it a
/// member: in an expression, a list of parameters, or another struct.
static bool isMisplacedInCxx(const TokenLog &Log, const TagDecl *Tag) {
  std::optional<TokenRange> Range = tokensOf(Log, Tag->getSourceRange());
  if (Tag->getLangOpts().CPlusPlus || !Range || !Tag->isCompleteDefinition())
    return false;
  unsigned Before = Range->First - 1;
  while (Log[Before].isOneOf(tok::kw_const, tok::kw_volatile))
    --Before;
  if (Tag->getLexicalParent()->isRecord()
          ? !Tag->getIdentifier() && !isa<EnumDecl>(Tag)
          : !Log[Before].isOneOf(tok::l_paren, tok::comma) ||
                Log[Before - 1].is(tok::kw_for))
    return false;
  // It can move only if it names nothing else of its function's.
  for (unsigned Index = Range->First; Index <= Range->Last; ++Index)
    for (const Decl *Local : outermostFunction(Tag)->decls())
      if (isa<TypeDecl>(Local) && Log[Index].is(tok::identifier) &&
          cast<TypeDecl>(Local)->getIdentifier() ==
              Log[Index].getIdentifierInfo() &&
          Log.find(Local->getLocation()) < Range->First)
        return false;
  return true;
}

bool DeviceUnit::staysInPlace(const Decl *D) const {
  const FunctionDecl *Function = outermostFunction(D);
  if (!Function || D->isLocalExternDecl())
    return false;
  for (;; D = cast<TagDecl>(D->getLexicalDeclContext())) {
    if (isa<TagDecl>(D) && isMisplacedInCxx(Log, cast<TagDecl>(D)))
      return false;
    if (!isa<TagDecl>(D->getLexicalDeclContext()))
      break;
  }
  if (isInCompute(D))
    return !LiftedFromConstruct.contains(D);
  if (Here->Is == TextPlace::Kind::Kernel)
    return false;
  // Inside a routine, a closure or a lifted class's member function.
  for (const DeclContext *Outer = D->getLexicalDeclContext(); Outer;
       Outer = Outer->getLexicalParent())
    if (const auto *Around = dyn_cast<Decl>(Outer);
        Routines.contains(Around) ||
        (isa<RecordDecl>(Around) && ChunkByRoot.contains(Around)))
      return true;
  return false;
}

bool DeviceUnit::isKernelInput(const VarDecl *V) const {
  return Here->Is == TextPlace::Kind::Kernel && !providesVariable(U, V) &&
         (!isInCompute(V) || V->isLocalExternDecl());
}

/// `unsigned long *` gives `_unsigned_long`.
static std::string wordsOf(StringRef Text) {
  std::string Result;
  bool StartsWord = true;
  for (char C : Text) {
    if (isAlphanumeric(C))
      Result += StartsWord ? std::string{'_', C} : std::string{C};
    StartsWord = !isAlphanumeric(C);
  }
  return Result;
}

/// Kernel parameters lose their qualifiers, so `a::x` and `b::x` need more.
std::string DeviceUnit::inputName(const VarDecl *V) {
  if (positionInPack(V))
    return hostName(U, V);
  if (!IsCxx || !V->isFileVarDecl())
    return Names.spell(V->getName());
  const Effects &All = effectsOf(U, Here->Function->getBody());
  auto [Table, IsNew] = VariablesByName.try_emplace(Here->Function);
  if (IsNew) {
    for (const VarDecl *Other : llvm::make_first_range(All.Variables))
      Table->second[Other->getName()].insert(Other);
    for (const VarDecl *Other : All.Declared)
      Table->second[Other->getName()].insert(Other);
  }
  if (Table->second[V->getName()].size() <= 1)
    return Names.spell(V->getName());
  std::string Flat = V->getTemplateSpecializationKind() == TSK_Undeclared
                         ? flatName(V)
                         : wordsOf(acc2cuda::qualifiedName(U, V)).substr(1);
  // Even so, `a::b::x` and `a_b::x` are alike.
  int Number = 1;
  for (const VarDecl *Other : All.Variables.keys()) {
    if (Other == V->getCanonicalDecl())
      break;
    Number += Other->isFileVarDecl() && Other->getName() == V->getName() &&
              flatName(Other) == Flat;
  }
  if (Flat == V->getName())
    Flat.insert(0, "global_");
  return freshName(Number > 1 ? Flat + "_" + std::to_string(Number) : Flat);
}

static void addArguments(FunctionScope &Scope,
                         const TemplateParameterList *Parameters,
                         ArrayRef<TemplateArgument> Values) {
  for (auto [Parameter, Value] : llvm::zip(*Parameters, Values))
    if (Parameter->getIdentifier())
      Scope.Arguments.push_back({Parameter, Value});
}

/// The arguments under the names that the function's own text gives them.
static void findArguments(FunctionScope &Scope) {
  const FunctionDecl *Function = Scope.Function;
  const auto *Pattern = cast<FunctionDecl>(patternOf(Function));
  if (Function->isTemplated())
    return;
  if (const FunctionTemplateDecl *Template =
          Pattern->getDescribedFunctionTemplate())
    addArguments(Scope, Template->getTemplateParameters(),
                 Function->getTemplateSpecializationArgs()->asArray());
  unsigned Lists = Pattern->getNumTemplateParameterLists();
  for (const DeclContext *Outer = Function->getLexicalParent()->isRecord()
                                      ? Function->getLexicalParent()
                                      : Function->getParent();
       Outer; Outer = Outer->getParent()) {
    const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Outer);
    if (!Class || Class->isExplicitSpecialization())
      continue;
    const TemplateParameterList *Parameters =
        Lists > 0 ? Pattern->getTemplateParameterList(--Lists)
                  : patternOf(Class)->getDescribedTemplateParams();
    addArguments(Scope, Parameters,
                 Class->getTemplateInstantiationArgs().asArray());
  }
}

/// \p Wanted, or the first of `Wanted_2`, `Wanted_3`... that is free.
static std::string claimName(StringRef Wanted, llvm::StringSet<> &Given,
                             const CudaNames &Names) {
  std::string Name = Wanted.str();
  for (unsigned Number = 2; Names.isTaken(Name) || !Given.insert(Name).second;
       ++Number)
    Name = (Wanted + "_" + Twine(Number)).str();
  return Name;
}

FunctionScope &DeviceUnit::scopeOf(const FunctionDecl *Function) {
  if (const FunctionDecl *Outer = outermostFunction(Function))
    Function = Outer;
  auto [Found, IsNew] = Scopes.try_emplace(Function);
  FunctionScope &Scope = Found->second;
  if (!IsNew)
    return Scope;
  ScopeOrder.push_back(&Scope);
  Scope.Function = Function;
  findArguments(Scope);

  std::string Name = wordsOf(Function->getNameAsString());
  if (const auto *Class = dyn_cast<RecordDecl>(Function->getParent()))
    Name.insert(0, wordsOf(Class->getName()));
  for (const FunctionScope::Argument &Argument : Scope.Arguments) {
    const TagDecl *Tag = Argument.Value.getKind() == TemplateArgument::Type
                             ? Argument.Value.getAsType()->getAsTagDecl()
                             : nullptr;
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    if (Tag && !Tag->hasNameForLinkage())
      Text = localName(Tag);
    else
      Argument.Value.print(U.Context.getPrintingPolicy(), Out, false);
    Name += wordsOf(Text).substr(0, 32);
  }
  Scope.Name =
      claimName(Name.substr(1) + (Scope.Arguments.empty() ? "_locals" : ""),
                GivenNames, Names);
  return Scope;
}

FunctionScope *DeviceUnit::currentScope() {
  return IsCxx && Here->Is != TextPlace::Kind::Declaration && Here->Function
             ? &scopeOf(Here->Function)
             : nullptr;
}

void DeviceUnit::defineArgument(const FunctionScope::Argument &Argument,
                                std::string Name,
                                const TemplateArgument &Value) {
  const std::string Text = argumentText(Value);
  if (Value.getKind() == TemplateArgument::Type)
    Name = "using " + Name + " = " + Text;
  else if (Value.getKind() == TemplateArgument::Template)
    Name = "template <class... Arguments> using " + Name + " = " + Text +
           "<Arguments...>";
  else
    Name = "constexpr " +
           declare(Value.getNonTypeTemplateArgumentType(), Name) + " = " + Text;
  FunctionScope &Scope = *currentScope();
  Chunk &Added = Chunks.emplace_back();
  Added.Root = Argument.Parameter;
  Added.Prefix = Name + ";";
  Added.Order = &Argument - Scope.Arguments.data();
  Added.Namespace = Scope.Function->getDeclContext();
  Scope.Chunks.push_back(&Added);
}

void DeviceUnit::needArgument(StringRef Name) {
  FunctionScope *Scope = currentScope();
  if (!Scope)
    return;
  for (FunctionScope::Argument &Argument : Scope->Arguments) {
    if (Argument.Parameter->getName() != Name ||
        std::exchange(Argument.Defined, true))
      continue;
    if (Argument.Value.getKind() != TemplateArgument::Pack)
      defineArgument(Argument, Names.spell(Name), Argument.Value);
    else
      for (auto [Position, Value] :
           llvm::enumerate(Argument.Value.pack_elements()))
        defineArgument(Argument, elementName(U, Name, Position), Value);
  }
}

/// The name of a declaration that leaves its scope, or that never had a name.
std::string DeviceUnit::localName(const NamedDecl *D) {
  if (auto Known = LocalNames.find(D->getCanonicalDecl());
      Known != LocalNames.end())
    return Known->second;
  const FunctionDecl *Function = outermostFunction(D);
  const auto *Class = dyn_cast<CXXRecordDecl>(D);
  const auto *Member = dyn_cast<VarDecl>(D);
  std::string Wanted = Names.spell(D->getName());
  if (Wanted.empty())
    Wanted = (Class && Class->isLambda() ? "lambda_" : "unnamed_") +
             std::to_string(U.Context.getSourceManager().getPresumedLineNumber(
                 D->getLocation()));
  else if (Member && Member->isStaticDataMember())
    Wanted = unwrittenName(U, flatName(Member));
  else if (isInCompute(D) &&
           (!isa<TagDecl>(D) || !isMisplacedInCxx(Log, cast<TagDecl>(D))))
    return Wanted;
  else if (Names.isTaken(Wanted) || (!IsCxx && GivenNames.contains(Wanted)))
    Wanted = wordsOf(Function->getNameAsString()).substr(1) + "_" + Wanted;
  std::string Name = claimName(
      Wanted, IsCxx && Function ? scopeOf(Function).LocalNames : GivenNames,
      Names);
  return LocalNames[D->getCanonicalDecl()] = Name;
}

static const LambdaExpr *findLambda(const CXXRecordDecl *Closure) {
  struct Finder : ConstDynamicRecursiveASTVisitor {
    const CXXRecordDecl *Wanted = nullptr;
    const LambdaExpr *Found = nullptr;
    bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
      if (Lambda->getLambdaClass() == Wanted)
        Found = Lambda;
      return !Found;
    }
  } Search;
  Search.Wanted = Closure;
  Search.ShouldVisitTemplateInstantiations = true;
  Search.ShouldVisitImplicitCode = true;
  const auto *Outer = cast<Decl>(Closure->getDeclContext());
  if (Outer->hasBody())
    Search.TraverseStmt(Outer->getBody());
  if (!Search.Found)
    Search.TraverseDecl(Outer);
  return Search.Found;
}

void DeviceUnit::needClosure(const CXXRecordDecl *Closure) {
  if (!isFirstNeed(Closure))
    return;
  const LambdaExpr *Lambda = findLambda(Closure);
  auto Range = Lambda ? tokensOf(Log, Lambda->getSourceRange()) : std::nullopt;
  if (!Range) {
    error({}, "cannot find the text of this lambda");
    return;
  }
  Chunk &Target = addChunk(Closure, Range->Last);
  ChunkByRoot[Closure] = &Target;
  Target.Tokens = Range;
  // Directives in its body are planned like a routine's, after the kernels.
  Calls.push_back({Lambda->getCallOperator(), LastVisited, Here->Chain});
  Closures[Closure] = Lambda;
}

/// `[shift](int x) { ... }` becomes a struct with the same members in the same
/// order, so that the host's closure is an object of it.
void DeviceUnit::defineClosure(const LambdaExpr *Lambda) {
  const CXXRecordDecl *Closure = Lambda->getLambdaClass();
  const CXXMethodDecl *Call = Lambda->getCallOperator();
  Chunk &Target = *ChunkByRoot.lookup(Closure);
  Inside In(*this, Target, outermostFunction(Closure) ? Call : nullptr);
  LastVisited = Lambda->getBeginLoc();

  std::string Head = "struct " + name(Closure) + " {\n";
  for (auto [Capture, Field] :
       llvm::zip(Lambda->captures(), Closure->fields())) {
    QualType Type = Field->getType();
    // Each thread has its own copy of a closure.
    Type.removeLocalRestrict();
    std::string Name = "self";
    if (Capture.capturesVariable()) {
      const auto *V = dyn_cast<VarDecl>(Capture.getCapturedVar());
      Name = V && positionInPack(V)
                 ? hostName(U, V)
                 : Names.spell(Capture.getCapturedVar()->getName());
    } else if (Capture.getCaptureKind() == LCK_StarThis) {
      Name = freshName("self_copy");
      const unsigned Open = *Log.find(Lambda->getBody()->getBeginLoc());
      Target.Changes.wrap({Open, Open}, "", "\nauto *self = &" + Name + ";");
    } else if (Capture.capturesVLAType()) {
      error({}, "device code cannot call a lambda that captures a "
                "variable-length array");
    }
    Head += declare(Type, Name) + ";\n";
  }

  // Each `auto` among the parameters becomes a template parameter.
  TokenEdits &Changes = Target.Changes;
  TokenRange Captures = *tokensOf(Log, Lambda->getIntroducerRange());
  std::vector<std::string> Parameters;
  if (Log[Captures.Last + 1].is(tok::less)) {
    unsigned Close =
        *Log.find(Lambda->getTemplateParameterList()->getRAngleLoc());
    Parameters.push_back(write({Captures.Last + 2, Close - 1}, Changes));
    Captures.Last = Close;
  }
  for (const ParmVarDecl *Parameter : Call->parameters()) {
    auto Range = tokensOf(Log, Parameter->getSourceRange());
    for (unsigned Index = Range->First; Index <= Range->Last; ++Index)
      if (Log[Index].is(tok::kw_auto)) {
        std::string Name =
            freshName(Parameter->getIdentifier()
                          ? Parameter->getName().str() + "_type"
                          : "Unnamed" + std::to_string(Parameters.size()));
        Parameters.push_back(
            (Parameter->isParameterPack() ? "class... " : "class ") + Name);
        Changes.replace({Index, Index}, Name);
      }
  }
  if (!Parameters.empty())
    Head += "template <" + llvm::join(Parameters, ", ") + ">\n";

  unsigned End = Captures.Last;
  if (Lambda->hasExplicitParameters())
    End = matchingBracket(Log, End + 1);
  for (unsigned Index = End + 1;
       Log[Index].isOneOf(tok::kw_mutable, tok::kw_constexpr); ++Index)
    Changes.replace({Index, Index}, "");
  Changes.replace(Captures, Head + CudaText::ExecutionSpace +
                                " auto operator()" +
                                (Lambda->hasExplicitParameters() ? "" : "()"));
  Changes.wrap({End, End}, "", Lambda->isMutable() ? " " : " const ");
  Target.Suffix = "\n};";
  if (!Closure->field_empty())
    Target.Checks =
        "\nstatic_assert(sizeof(" + name(Closure) + ") == " +
        std::to_string(
            U.Context.getASTRecordLayout(Closure).getSize().getQuantity()) +
        ");";
  if (const auto *Generic = Call->getDescribedFunctionTemplate()) {
    for (const FunctionDecl *Instance : Generic->specializations())
      if (Instance->hasBody() && !Instance->isTemplated())
        editRoutine(Instance, Target);
  } else if (!Call->isTemplated()) {
    editRoutine(Call, Target);
  }
  DeviceWalker::create(*this, Changes, Editing::All)->walkLambda(Lambda);
  expandPacks(*Target.Tokens, Changes);
}

} // namespace acc2cuda
