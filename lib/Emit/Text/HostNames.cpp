// Launch code names variables by one word, which `grid::size` is not.

#include "acc2cuda/Analysis/DeviceVariables.h"
#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Emit/Text/HostSource.h"

using namespace clang;

namespace acc2cuda {

static bool isScoped(const VarDecl *V) {
  return V->isFileVarDecl() &&
         !V->getDeclContext()->getRedeclContext()->isTranslationUnit();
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

std::string qualifiedName(const Unit &U, const VarDecl *V) {
  PrintingPolicy Policy = U.Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  V->printQualifiedName(Out, Policy);
  return Name;
}

std::string hostName(const Unit &U, const VarDecl *V) {
  if (!isScoped(V) || llvm::none_of(U.Directives.All, [&](const Directive &D) {
        return D.isCompute() && hasNamesake(U, D, V);
      }))
    return V->getNameAsString();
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
        (Use->hasQualifier() || HasUsing || hostName(U, V) != V->getName()))
      Found.push_back(Use);
    return true;
  });
  return Found;
}

std::string hostAliases(const Unit &U, const Directive &Construct) {
  std::string Text;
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
  return Text;
}

} // namespace acc2cuda
