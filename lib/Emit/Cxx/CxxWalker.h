// What C++ adds to the walk over the user's code.

#ifndef ACC2CUDA_EMIT_CXX_CXXWALKER_H
#define ACC2CUDA_EMIT_CXX_CXXWALKER_H

#include "C/ExtensionWalker.h"

namespace acc2cuda {

class CxxWalker : public ExtensionWalker {
public:
  using ExtensionWalker::ExtensionWalker;

  bool TraverseTypeLoc(clang::TypeLoc Type, bool Qualifier = true) override;
  bool TraverseNestedNameSpecifierLoc(
      clang::NestedNameSpecifierLoc Qualifier) override;
  bool TraverseInitListExpr(const clang::InitListExpr *List) override;
  bool TraverseCXXRecordDecl(const clang::CXXRecordDecl *Class) override;
  bool
  TraverseCXXOperatorCallExpr(const clang::CXXOperatorCallExpr *Call) override;
  bool TraverseSubstNonTypeTemplateParmExpr(
      const clang::SubstNonTypeTemplateParmExpr *Value) override;
  bool TraverseConstantExpr(const clang::ConstantExpr *Constant) override;
  bool TraverseUsingDecl(const clang::UsingDecl *Using) override;
  bool
  TraverseUsingDirectiveDecl(const clang::UsingDirectiveDecl *Using) override;
  bool
  TraverseNamespaceAliasDecl(const clang::NamespaceAliasDecl *Alias) override;
  bool VisitStmt(const clang::Stmt *S) override;
  bool VisitCastExpr(const clang::CastExpr *Cast) override;
  bool VisitIfStmt(const clang::IfStmt *If) override;
  bool VisitCXXThisExpr(const clang::CXXThisExpr *This) override;
  bool
  TraverseUserDefinedLiteral(const clang::UserDefinedLiteral *Literal) override;
  bool VisitMemberExpr(const clang::MemberExpr *Member) override;
  bool VisitOverloadExpr(const clang::OverloadExpr *Name) override;
  bool
  VisitCXXConstructExpr(const clang::CXXConstructExpr *Construction) override;
  bool VisitCXXNewExpr(const clang::CXXNewExpr *New) override;
  bool VisitCXXDeleteExpr(const clang::CXXDeleteExpr *Delete) override;
  bool VisitVarDecl(const clang::VarDecl *V) override;
  bool VisitFunctionDecl(const clang::FunctionDecl *F) override;
  bool VisitTemplateSpecializationType(
      const clang::TemplateSpecializationType *Type) override;
  bool VisitConceptReference(const clang::ConceptReference *Concept) override;

  // LambdaCaptures.cpp
  bool TraverseLambdaExpr(const clang::LambdaExpr *Lambda) override;
  // RangeLoops.cpp
  bool VisitCXXForRangeStmt(const clang::CXXForRangeStmt *Loop) override;

private:
  /// Whether `this` is the object of the function that the text has left.
  bool hasLeftObject() const {
    return isLifted() && LocalClassDepth == 0 && !isInLiftedClass();
  }
  bool isInLiftedClass() const;
  bool becomesReference(const clang::Expr *Object) const;
  void referenceTemplate(clang::TemplateName Name,
                         clang::NestedNameSpecifierLoc Qualifier,
                         clang::SourceLocation Where);
  void needArgumentAt(clang::SourceLocation Where);
  void writeDefaultArguments(const clang::CallExpr *Call);
  void replaceStaticMember(const clang::MemberExpr *Member,
                           const std::string &Name);
  void needAllocator(const clang::FunctionDecl *Operator);

  // LambdaCaptures.cpp
  void captureSelf(const clang::LambdaExpr *Lambda,
                   const clang::LambdaCapture &Capture);
  void captureGlobals(const clang::LambdaExpr *Lambda);

  unsigned LocalClassDepth = 0;
};

} // namespace acc2cuda

#endif
