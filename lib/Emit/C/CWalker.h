// The walk over C. CWalker.cpp has expressions and declarations,
// and the other files that start with C what their names say.

#ifndef ACC2CUDA_EMIT_C_CWALKER_H
#define ACC2CUDA_EMIT_C_CWALKER_H

#include "ExtensionWalker.h"

namespace acc2cuda {

class CWalker : public ExtensionWalker {
public:
  using ExtensionWalker::ExtensionWalker;

  bool TraverseDecl(const clang::Decl *D) override;
  bool TraverseTypeLoc(clang::TypeLoc Type, bool Qualifier = true) override;
  bool TraverseVarDecl(const clang::VarDecl *V) override;
  bool TraverseParmVarDecl(const clang::ParmVarDecl *Parameter) override;
  bool TraverseFunctionDecl(const clang::FunctionDecl *F) override;
  bool TraverseCallExpr(const clang::CallExpr *Call) override;
  bool TraverseChooseExpr(const clang::ChooseExpr *Choice) override;
  bool TraverseGenericSelectionExpr(
      const clang::GenericSelectionExpr *Choice) override;
  bool VisitImplicitCastExpr(const clang::ImplicitCastExpr *Cast) override;

  bool VisitUnaryOperator(const clang::UnaryOperator *Operation) override;
  bool VisitBinaryOperator(const clang::BinaryOperator *Operation) override;
  bool
  VisitConditionalOperator(const clang::ConditionalOperator *Choice) override;
  bool VisitDeclStmt(const clang::DeclStmt *Declarations) override;

  bool TraverseInitListExpr(const clang::InitListExpr *List) override;
  bool TraverseCompoundLiteralExpr(
      const clang::CompoundLiteralExpr *Literal) override;
  bool TraverseParenExpr(const clang::ParenExpr *Parentheses) override;
  bool VisitStringLiteral(const clang::StringLiteral *String) override;
  bool VisitCastExpr(const clang::CastExpr *Cast) override;
  bool VisitCompoundStmt(const clang::CompoundStmt *Block) override;

  bool VisitCallExpr(const clang::CallExpr *Call) override;
  bool VisitDeclRefExpr(const clang::DeclRefExpr *Name) override;
  bool VisitSwitchStmt(const clang::SwitchStmt *Switch) override;

  bool VisitRecordDecl(const clang::RecordDecl *Record) override;
  bool VisitFieldDecl(const clang::FieldDecl *Field) override;
  bool VisitMemberExpr(const clang::MemberExpr *Member) override;

  bool VisitReturnStmt(const clang::ReturnStmt *Return) override;
  bool VisitForStmt(const clang::ForStmt *Loop) override;

  bool TraverseUnaryExprOrTypeTraitExpr(
      const clang::UnaryExprOrTypeTraitExpr *Size) override;

private:
  bool hasOtherTypeInCuda(const clang::Expr *E) const override;
  bool keepOnly(const clang::Expr *Whole, const clang::Expr *Chosen);
  void dropExternals(const clang::DeclStmt *Declarations);
  void supplyInt(const clang::DeclaratorDecl *D);

  bool lacksRoomForEnd(const clang::Stmt *Value) const;
  std::string characters(const clang::StringLiteral *String) const;
  bool narrows(const clang::Expr *Value) const;
  std::string initializer(const clang::Expr *Value);
  unsigned firstJumpTo(const clang::LabelStmt *Label) const;
  void splitInitializers(const clang::DeclStmt *Declarations);

  void keepWritable(const clang::Expr *Value);
  void widenAddress(const clang::CastExpr *Cast);
  void readVolatile(const clang::Expr *Object);
  void writeVolatile(const clang::BinaryOperator *Assignment);
  void widenBitField(const clang::Expr *Operand, clang::QualType Result);
  static bool isWideString(const clang::Stmt *S);

  void dropQualifiers(const clang::FieldDecl *Field);
  void avoidMemberNames(const clang::FieldDecl *Field);
  void moveAlignment(const clang::Decl *D);
  void spellInferredType(const clang::VarDecl *V);
  void supplyValue(const clang::VarDecl *V);

  void supplyReturn(const clang::FunctionDecl *F);

  /// Compound literals of which only the value is used.
  llvm::DenseSet<const clang::Expr *> ReadLiterals;
  /// A range designator uses one expression for many elements.
  std::map<const clang::Expr *, std::string> Elements;
};

} // namespace acc2cuda

#endif
