#include "acc2cuda/Analysis/NamesInTypes.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {
namespace {

struct NameFinder : ConstDynamicRecursiveASTVisitor {
  llvm::SmallSetVector<const VarDecl *, 2> Found;
  bool InType = false;

  bool TraverseTypeLoc(TypeLoc Type, bool Qualifier) override {
    const llvm::SaveAndRestore Inside(InType, true);
    return ConstDynamicRecursiveASTVisitor::TraverseTypeLoc(Type, Qualifier);
  }
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Given) override {
    const llvm::SaveAndRestore Inside(InType, true);
    return ConstDynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(Given);
  }
  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    if (const auto *V = dyn_cast<VarDecl>(Name->getDecl()); V && InType)
      Found.insert(V->getCanonicalDecl());
    return true;
  }
};

} // namespace

llvm::SmallSetVector<const VarDecl *, 2>
namesInTypes(ArrayRef<const Stmt *> Code) {
  NameFinder Names;
  for (const Stmt *S : Code)
    Names.TraverseStmt(S);
  return std::move(Names.Found);
}

} // namespace acc2cuda
