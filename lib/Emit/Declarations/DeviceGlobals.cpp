// The variables that the .cu defines: those in a `declare`, constants, and
// pointers to the other globals that routines use.

#include "DeviceWalker.h"
#include "acc2cuda/Analysis/DeviceVariables.h"
#include "acc2cuda/Analysis/Reach.h"
#include "acc2cuda/Analysis/Syntax.h"
#include "acc2cuda/Frontend/NonStandard.h"

using namespace clang;

namespace acc2cuda {

/// The pointer through which device code reaches \p V.
static std::string linkName(const VarDecl *V) {
  std::string Name = V->getNameAsString() + "_link";
  for (const DeclContext *Outer = V->getDeclContext(); Outer;
       Outer = Outer->getParent())
    if (const auto *Scope = dyn_cast<NamedDecl>(Outer);
        Scope && Scope->getIdentifier() && !isa<FunctionDecl>(Scope))
      Name = (Scope->getName() + "_" + Name).str();
  return Name;
}

static bool isLinked(const Unit &U, const VarDecl *V) {
  const DataItem *Item = U.Directives.declareOf(V);
  return Item ? Item->Clause == DataClause::Link : isUndeclaredGlobal(U, V);
}

std::string DeviceUnit::flatName(const VarDecl *V) const {
  if (isLinked(U, V))
    return linkName(V);
  // Outside any namespace, a variable's name is not mangled.
  std::string Result = V->getName().str();
  for (const DeclContext *Outer = V->getDeclContext(); Outer;
       Outer = Outer->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Outer);
        Named && Named->getIdentifier() && !V->isLocalExternDecl())
      Result = Named->getName().str() + "_" + Result;
  return Names.spell(Result);
}

/// `a::x` and `a_x` have one flat name. Other files count on that of a variable
/// that they share, so one that is this file's own gives way.
std::string DeviceUnit::symbol(const VarDecl *V) {
  auto IsShared = [&](const VarDecl *Each) {
    return U.Directives.declareOf(Each) && Each->isExternallyVisible();
  };
  if (Symbols.empty())
    for (const Decl *Declared : U.Directives.Declared.keys())
      if (IsShared(cast<VarDecl>(Declared)))
        SymbolOwners.try_emplace(flatName(cast<VarDecl>(Declared)));
  const auto [Known, IsNew] = Symbols.try_emplace(V->getCanonicalDecl());
  if (!IsNew)
    return Known->second;
  const std::string Wanted = flatName(V);
  std::string Name = Wanted;
  for (unsigned Number = 2;
       !IsShared(V) &&
       (SymbolOwners.contains(Name) || (Name != Wanted && Names.isTaken(Name)));
       ++Number)
    Name = Wanted + "_" + std::to_string(Number);
  if (const VarDecl *Other = std::exchange(SymbolOwners[Name], V))
    U.error(V->getLocation(),
            "'" + V->getQualifiedNameAsString() + "' and '" +
                Other->getQualifiedNameAsString() + "' would both be '" + Name +
                "' on the device; rename one, or make it 'static'");
  return Known->second = Name;
}

/// CUDA has no static members in device memory.
static bool needsTwinOutsideClass(const Unit &U, const VarDecl *V) {
  return V->isStaticDataMember() && !V->isTemplated() &&
         (!V->getType()->isScalarType() || !providesVariable(U, V) ||
          V->getAnyInitializer() != V->getFirstDecl()->getInit());
}

std::optional<std::string> DeviceUnit::replacementFor(const VarDecl *V) {
  if (isIncluded(V) && !U.Directives.declareOf(V))
    return std::nullopt;
  const DataItem *Item = U.Directives.declareOf(V);
  // A local or a member of the user's may have the symbol's name.
  auto Unhidden = [&] {
    const std::string Name = symbol(V);
    const bool MayBeHidden =
        Name != V->getName() &&
        U.Context.Idents.find(Name) != U.Context.Idents.end();
    return MayBeHidden ? "::" + Name : Name;
  };
  if (isLinked(U, V))
    return "(*" + Unhidden() + ")";
  if (Item && (!V->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
               symbol(V) != flatName(V)))
    return Unhidden();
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
  // Each file has a pointer of its own for a global with no `declare`.
  const bool Undeclared = !U.Directives.declareOf(V);
  if (Undeclared)
    Type = V->getMostRecentDecl()->getType();
  if (Clause == DataClause::Link)
    Type = U.Context.getPointerType(Type);
  const VarDecl *Definition = V->getDefinition();
  if (!Definition)
    Definition = V->getFirstDecl()->getActingDefinition();
  for (const VarDecl *Other : V->redecls())
    if (!Definition && Other->isThisDeclarationADefinition())
      Definition = Other;

  std::string Declaration = "__device__ " + declare(Type, symbol(V), V);
  if (!Definition && !Undeclared)
    Declaration.insert(0, "extern ");
  else if (Clause != DataClause::Link && objectType(V).isConstant(U.Context))
    Declaration += initializerText(Definition);
  if (!V->isExternallyVisible() || Undeclared)
    FileLocalVariables.push_back(symbol(V));
  if (Undeclared)
    Links[V->getCanonicalDecl()] = symbol(V);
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
      (IsConstexpr ? "constexpr " : "") + declare(Type, Name, V) + Value + ";";
  Chunk &Added = addText(Definition ? Definition : V, Declaration);
  if (V->isStaticDataMember())
    Added.Namespace = nullptr;
  Prototypes[V->getCanonicalDecl()] = &Added;
}

bool DeviceUnit::giveStorage(const VarDecl *V) {
  Chunk *Defined = Prototypes.lookup(V->getCanonicalDecl());
  if (Defined && WithStorage.insert(V->getCanonicalDecl()).second) {
    const std::string Start = CudaText::mark(Defined->Root->getLocation());
    Defined->Prefix.insert(Defined->Prefix.find(Start) + Start.size(),
                           "static __device__ ");
  }
  return Defined != nullptr;
}

/// Whether the static member \p V could be declared ahead of its class.
static bool typePrecedesClass(const Unit &U, const VarDecl *V) {
  const Type *Part = V->getType().getTypePtr();
  while (Part->isPointerType() || Part->isArrayType())
    Part = Part->getPointeeOrArrayElementType();
  const TagDecl *Tag = Part->getAsTagDecl();
  return Part->isBuiltinType() ||
         (Tag && !isa<ClassTemplateSpecializationDecl>(Tag) &&
          U.Context.getSourceManager().isBeforeInTranslationUnit(
              Tag->getEndLoc(),
              cast<Decl>(V->getDeclContext())->getBeginLoc()));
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
    Surroundings.Order = std::min(User, declarationTokens(Log, V).First);
    Inside In(*this, Surroundings);
    if (Item) {
      defineDeclared(V, Item->Clause);
    } else if (isUndeclaredGlobal(U, V)) {
      reportNonStandard(U, LastVisited,
                        "the use of '" + V->getName() +
                            "' in a routine, with no 'declare' for it,");
      defineDeclared(V, DataClause::Link);
    } else {
      defineConstant(V);
    }
  }
  // The source may get by with `extern` until the definition.
  if (Chunk *Defined = Prototypes.lookup(V->getCanonicalDecl());
      Defined && (!outermostFunction(V) || V->isLocalExternDecl()) &&
      (!V->isStaticDataMember() || typePrecedesClass(U, V)))
    Defined->Order = std::min(Defined->Order, User);
}

} // namespace acc2cuda
