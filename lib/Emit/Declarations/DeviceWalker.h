// Walks the user's code on its way to the device. It asks for the declarations
// that the code needs, reports what a GPU cannot do, and edits the text where
// CUDA C++ would refuse it or read it differently.

#ifndef ACC2CUDA_EMIT_DECLARATIONS_DEVICEWALKER_H
#define ACC2CUDA_EMIT_DECLARATIONS_DEVICEWALKER_H

#include "DeviceUnit.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace acc2cuda {

/// What both languages share. CWalker.cpp and CxxWalker.cpp add the rest.
class DeviceWalker : public clang::ConstDynamicRecursiveASTVisitor {
public:
  using Base = clang::ConstDynamicRecursiveASTVisitor;

  static std::unique_ptr<DeviceWalker>
  create(DeviceUnit &Device, TokenEdits &Changes, Editing Mode);
  DeviceWalker(DeviceUnit &Device, TokenEdits &Changes, Editing Mode);

  /// A declaration that is brought along. Of a class it takes only the head,
  /// and of a field not its default value.
  void walkRoot(const clang::Decl *D);
  /// All of a lambda but its captures.
  void walkLambda(const clang::LambdaExpr *Lambda);

  bool TraverseStmt(const clang::Stmt *S) override;
  bool TraverseDecl(const clang::Decl *D) override;
  bool TraverseTypeLoc(clang::TypeLoc Type, bool Qualifier = true) override;
  bool TraverseCallExpr(const clang::CallExpr *Call) override;
  bool TraverseUnaryExprOrTypeTraitExpr(
      const clang::UnaryExprOrTypeTraitExpr *Size) override;
  bool VisitExpr(const clang::Expr *E) override;
  bool VisitCallExpr(const clang::CallExpr *Call) override;
  bool VisitDeclRefExpr(const clang::DeclRefExpr *Name) override;
  bool VisitPredefinedExpr(const clang::PredefinedExpr *Name) override;
  bool VisitAttributedStmt(const clang::AttributedStmt *Loop) override;
  bool VisitDeclStmt(const clang::DeclStmt *Declarations) override;
  bool VisitAddrLabelExpr(const clang::AddrLabelExpr *Address) override;
  bool VisitAsmStmt(const clang::AsmStmt *Assembly) override;
  bool VisitNamedDecl(const clang::NamedDecl *D) override;
  bool VisitVarDecl(const clang::VarDecl *V) override;
  bool VisitTypedefType(const clang::TypedefType *Type) override;
  bool VisitTagType(const clang::TagType *Type) override;

protected:
  /// The edits below do nothing unless the walk may make that \p Kind.
  void replace(clang::SourceRange Range, std::string Text,
               Editing Kind = Editing::All);
  void wrap(clang::SourceRange Range, std::string Before, std::string After);
  /// Converts \p E as the source's language did implicitly.
  void convert(const clang::Expr *E, clang::QualType To);
  /// Walks \p E and returns its edited text.
  std::string capture(const clang::Expr *E);
  void walkUnwritten(const clang::Stmt *S);
  bool isReplaced(clang::SourceRange Range) const;
  bool isLifted() const {
    return Device.Here->Is != TextPlace::Kind::Declaration;
  }

  /// Takes care of a name, with its qualifier, that means \p D.
  void reference(const clang::NamedDecl *D, clang::SourceRange Written);
  /// Whether the text keeps a using-declaration that stands in \p Scope.
  bool keepsUsingIn(const clang::DeclContext *Scope) const;
  void referenceVariable(const clang::VarDecl *V,
                         const clang::DeclRefExpr *Name);
  /// Whether the text of \p E would need a variable only for its type.
  bool namesOutsideVariable(const clang::Expr *E) const;
  /// Whether `sizeof` must be given the type of \p E in place of \p E.
  virtual bool hasOtherTypeInCuda(const clang::Expr *E) const {
    return namesOutsideVariable(E);
  }

  DeviceUnit &Device;
  const clang::ASTContext &Context;
  const TokenLog &Log;
  TokenEdits &Changes;
  Editing Mode;
  const clang::Decl *Root = nullptr;

private:
  bool restoreLibraryCall(const clang::Stmt *S);
  void writeAtomic(const Directive &Atomic);
  bool foldLongDouble(const clang::Stmt *S);
  bool rewriteType(clang::TypeLoc Type);
  bool referenceOwnVersion(const clang::NamedDecl *D,
                           clang::SourceRange Written);
  bool isDeclaredByUsing(const clang::NamedDecl *D) const;
  void referenceBuiltin(const clang::DeclRefExpr *Name);
  void rewriteFormat(const clang::CallExpr *Call);
  bool dropHostOnlyCode(const clang::Stmt *S);

  // LoopHints.cpp
  void keepNamedCount(const clang::Stmt *Loop);

  // FunctionPointers.cpp
  void followFunctionPointers(const clang::Stmt *S);
  void followCall(const clang::CallExpr *Call);
  void translatePointer(const clang::Expr *Pointer, llvm::StringRef Helper);
  void keepOnDevice(const clang::Expr *Value);

  /// Names of functions that stay as they are, or were translated already.
  llvm::DenseSet<const clang::Expr *> KeptOnDevice;
  /// The call whose callee is being visited.
  const clang::CallExpr *CurrentCall = nullptr;
  /// The array whose decay to a pointer is being visited.
  const clang::Expr *Decayed = nullptr;
};

std::unique_ptr<DeviceWalker> createCWalker(DeviceUnit &Device,
                                            TokenEdits &Changes, Editing Mode);
std::unique_ptr<DeviceWalker>
createCxxWalker(DeviceUnit &Device, TokenEdits &Changes, Editing Mode);

} // namespace acc2cuda

#endif
