// Launch code names variables by one word, which `grid::size` is not.

#include "acc2cuda/Analysis/DeviceVariables.h"
#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Analysis/ThisObject.h"
#include "acc2cuda/Emit/Text/Arithmetic.h"
#include "acc2cuda/Emit/Text/HostSource.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace acc2cuda {

static bool isScoped(const VarDecl *V) {
  return V->isFileVarDecl() &&
         (isa<VarTemplateSpecializationDecl>(V) ||
          !V->getDeclContext()->getRedeclContext()->isTranslationUnit());
}

/// Whether \p Construct uses \p V, and its plain name may mean another there.
static bool hasNamesake(const Unit &U, const Directive &Construct,
                        const VarDecl *V) {
  const Effects &Used = effectsOf(U, Construct.Body);
  auto IsNamesake = [&](const Decl *D) {
    const auto *Other = dyn_cast<VarDecl>(D);
    return Other && Other->getDeclName() == V->getDeclName() &&
           Other->getCanonicalDecl() != V->getCanonicalDecl();
  };
  return Used.mentions(V) &&
         (llvm::any_of(llvm::make_first_range(Used.Variables), IsNamesake) ||
          llvm::any_of(Construct.Function->parameters(), IsNamesake) ||
          llvm::any_of(Construct.Function->decls(), IsNamesake));
}

static bool hasOtherMember(const CXXRecordDecl *Class, const VarDecl *V) {
  if (!Class || !Class->hasDefinition())
    return false;
  const DeclContextLookupResult Found = Class->lookup(V->getDeclName());
  if (!Found.empty())
    return Found.front()->getCanonicalDecl() != V->getCanonicalDecl();
  return llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
    return hasOtherMember(Base.getType()->getAsCXXRecordDecl(), V);
  });
}

/// Whether \p Construct uses \p V where its plain name means a member.
static bool isHiddenByMember(const Unit &U, const Directive &Construct,
                             const VarDecl *V) {
  const QualType Object = typeOfThisObject(Construct.Function);
  return !Object.isNull() && hasOtherMember(Object->getAsCXXRecordDecl(), V) &&
         effectsOf(U, Construct.Body).mentions(V);
}

std::string qualifiedName(const Unit &U, const VarDecl *V) {
  PrintingPolicy Policy = U.Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  V->getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  return Name;
}

std::string unwrittenName(const Unit &U, std::string Name) {
  while (U.Context.Idents.find(Name) != U.Context.Idents.end())
    Name += '_';
  return Name;
}

std::string elementName(const Unit &U, StringRef Pack, unsigned Position) {
  return unwrittenName(U, concat(Pack, "_", Position));
}

std::optional<unsigned> positionInPack(const VarDecl *V) {
  const auto *F = dyn_cast<FunctionDecl>(V->getDeclContext());
  const FunctionDecl *Pattern = F && isa<ParmVarDecl>(V) && !F->isTemplated()
                                    ? F->getTemplateInstantiationPattern()
                                    : nullptr;
  auto IsAlike = [&](const ParmVarDecl *Other) {
    return Other->getLocation() == V->getLocation();
  };
  if (!Pattern || llvm::none_of(Pattern->parameters(), [&](ParmVarDecl *Pack) {
        return IsAlike(Pack) && Pack->isParameterPack();
      }))
    return std::nullopt;
  return llvm::find(F->parameters(), V) -
         llvm::find_if(F->parameters(), IsAlike);
}

static bool overloadsAddress(const CXXRecordDecl *Class) {
  const DeclarationName Name =
      Class->getASTContext().DeclarationNames.getCXXOperatorName(OO_Amp);
  return !Class->lookup(Name).empty() ||
         !Class->getEnclosingNamespaceContext()->lookup(Name).empty() ||
         (Class->hasDefinition() &&
          (Class->hasFriends() ||
           llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
             return overloadsAddress(Base.getType()->getAsCXXRecordDecl());
           })));
}

std::string hostAddress(QualType Type, StringRef Object) {
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && overloadsAddress(Class)
             ? concat("__builtin_addressof(", Object, ")")
             : concat("&", Object);
}

std::string hostName(const Unit &U, const VarDecl *V) {
  if (std::optional<unsigned> Position = positionInPack(V))
    return elementName(U, V->getName(), *Position);
  if (!V->isFileVarDecl() || !U.Context.getLangOpts().CPlusPlus ||
      llvm::none_of(U.Directives.All, [&](const Directive &D) {
        return D.isCompute() && ((isScoped(V) && hasNamesake(U, D, V)) ||
                                 isHiddenByMember(U, D, V));
      }))
    return V->getNameAsString();
  if (!isScoped(V))
    return concat("global_", V->getName());
  std::string Name = qualifiedName(U, V);
  std::ranges::replace_if(Name, [](char C) { return !llvm::isAlnum(C); }, '_');
  return Name;
}

std::vector<const DeclRefExpr *> usesByOtherNames(const Unit &U,
                                                  const Directive &D) {
  std::vector<const DeclRefExpr *> Found;
  if (!U.Context.getLangOpts().CPlusPlus)
    return Found;
  bool HasUsing = false;
  walk(D.Body, [&](const Stmt *S) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      HasUsing |=
          isa<UsingDecl, UsingDirectiveDecl>(*Declarations->decl_begin());
    const auto *Use = dyn_cast<DeclRefExpr>(S);
    const VarDecl *V = variableOf(Use);
    if (V && V->isFileVarDecl() &&
        (Use->hasQualifier() || Use->hasExplicitTemplateArgs() || HasUsing ||
         hostName(U, V) != V->getName()))
      Found.push_back(Use);
    return true;
  });
  return Found;
}

/// The static members that \p D names through an object, as in `grid.size`.
static std::vector<const MemberExpr *> usesThroughObjects(const Directive &D) {
  std::vector<const MemberExpr *> Found;
  walk(D.Body, [&](const Stmt *S) {
    if (const auto *Member = dyn_cast<MemberExpr>(S);
        Member && isa<VarDecl>(Member->getMemberDecl()))
      Found.push_back(Member);
    return true;
  });
  return Found;
}

std::string hostAliases(const Unit &U, const Directive &Construct) {
  std::string Text;
  for (const VarDecl *V : effectsOf(U, Construct.Body).Variables.keys())
    if (std::optional<unsigned> Position = positionInPack(V))
      Text += concat("auto &", hostName(U, V), " = __extension__ ",
                     V->getName(), "...[", *Position, "];\n");
  llvm::SmallPtrSet<const VarDecl *, 4> Seen;
  for (const DeclRefExpr *Use : usesByOtherNames(U, Construct)) {
    const VarDecl *V = variableOf(Use);
    if (providesVariable(U, V) || !Seen.insert(V).second)
      continue;
    std::string Name = hostName(U, V);
    if (!isScoped(V) &&
        llvm::any_of(
            llvm::make_first_range(effectsOf(U, Construct.Body).Variables),
            [&](const VarDecl *Other) {
              return Other->isLocalVarDeclOrParm() && Other->getName() == Name;
            }))
      U.error(Use->getLocation(), "this region uses both '::" + Name +
                                      "' and a local '" + Name +
                                      "'; give one of them another name");
    Text += "auto &" + Name + " = ::" + qualifiedName(U, V) + ";\n";
  }
  for (const MemberExpr *Use : usesThroughObjects(Construct))
    if (const auto *V = cast<VarDecl>(Use->getMemberDecl())->getCanonicalDecl();
        !providesVariable(U, V) && Seen.insert(V).second)
      Text +=
          concat("auto &", hostName(U, V), " = ::", qualifiedName(U, V), ";\n");
  return Text;
}

} // namespace acc2cuda
