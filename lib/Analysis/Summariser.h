// Works out Effects. Each expression is visited with what its context does to
// the object that it names or, if it is a pointer, to the one that it points
// to:
//
//   f(&s.x, p + 1)     s: what f does through its first parameter
//                      the target of p: what f does through its second

#ifndef ACC2CUDA_LIB_ANALYSIS_SUMMARISER_H
#define ACC2CUDA_LIB_ANALYSIS_SUMMARISER_H

#include "Operations.h"
#include "acc2cuda/Analysis/Effects.h"
#include "clang/AST/ExprCXX.h"

#include <map>

namespace acc2cuda {

struct AccessList;
struct StaticData;
struct Stride;

/// The answers for one unit.
struct KnownEffects {
  using Statements = llvm::ArrayRef<const clang::Stmt *>;
  /// A statement, a function or a directive.
  llvm::DenseMap<const void *, std::unique_ptr<Effects>> OfNode;
  /// By the code and what is skipped of it.
  llvm::DenseMap<std::pair<Statements, Statements>, std::unique_ptr<Effects>>
      OfList;
  llvm::BumpPtrAllocator Keys;

  /// The functions being summarised, and the outermost that was called again.
  std::vector<const clang::FunctionDecl *> Open;
  std::optional<size_t> Cycle;
  /// Answers that lack that function's effects, to be dropped when it is done.
  std::vector<const void *> Provisional;

  /// The statement around each declaration of the functions in Scanned.
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Scopes;
  llvm::DenseSet<const clang::Stmt *> Scanned;

  std::map<const clang::Stmt *, BlockIndex> Blocks;
  std::map<const clang::Stmt *, std::shared_ptr<AccessList>> Traces, LoopTraces;
  std::map<const clang::Stmt *, std::shared_ptr<std::vector<Stride>>> Strides;
  /// By the construct or the routine.
  std::map<const void *, std::shared_ptr<StaticData>> Statics;
};
KnownEffects &knownEffects(const Unit &U);

class Summariser {
public:
  explicit Summariser(const Unit &U,
                      llvm::ArrayRef<const clang::Stmt *> Skip = {})
      : U(U), Skip(Skip.begin(), Skip.end()) {}

  // SummariseStatements.cpp
  /// Takes a known answer for \p S where it can.
  void include(const clang::Stmt *S);
  void run(const clang::Stmt *S);
  void runFunction(const clang::FunctionDecl *Definition);
  void runClauses(const Directive &D);
  void unknown();
  Effects finish();

private:
  /// Whether the code that is merged in stands in the text being summarised.
  enum class Naming { Named, Unnamed };
  void merge(const Effects &Other, Naming How);
  void mergeFlags(const Effects &Other);
  void declare(const clang::DeclStmt *Group);
  void declare(const clang::VarDecl *V, Touches Initial);
  Touches touchesThrough(const clang::VarDecl *Alias,
                         const clang::DeclStmt *Group);
  void runDirective(const Directive &D);
  void runUnknown(const clang::Stmt *S);

  // SummariseExpressions.cpp
  void visit(const clang::Expr *E, Touches How);
  void evaluate(const clang::Expr *E);
  /// For a value that is stored, or an object that is bound to a member.
  void store(const clang::Expr *E);
  void mention(const clang::Stmt *S);
  VariableUse &use(const clang::VarDecl *V, clang::SourceLocation Where,
                   Touches Itself, Touches Target = 0);
  void touchMemory(Touches How);
  void touchElsewhere(Touches How);
  void load(const clang::Expr *Pointer, Touches ToPointer, Touches ToTarget);
  void visitName(const clang::ValueDecl *Named, const clang::Expr *E,
                 Touches How);
  void visitMember(const clang::MemberExpr *Member, Touches How);
  void visitCast(const clang::CastExpr *Cast, Touches How);
  void visitUnary(const clang::UnaryOperator *Unary, Touches How);
  void visitBinary(const clang::BinaryOperator *Binary, Touches How);
  void visitUnnamedObject(const clang::Expr *E, const clang::Expr *Value,
                          Touches How);
  bool visitRare(const clang::Expr *E, Touches How);

  // SummariseCalls.cpp
  void call(const Invocation &Call, Touches How);
  void callLibrary(const Invocation &Call, Library Kind, Touches How);
  void callUnknown(const Invocation &Call);
  void followOwnPointers(const clang::FunctionDecl *Definition);
  const Effects *enter(const clang::FunctionDecl *Callee);
  void construct(const clang::CXXConstructExpr *Construction);
  Touches destroy(clang::QualType T);
  Touches cleanUp(const clang::FunctionDecl *Function);
  void makeClosure(const clang::LambdaExpr *Lambda);
  void noteRoutine(const clang::FunctionDecl *Callee, const Effects *Inside);

  const Unit &U;
  llvm::SmallPtrSet<const clang::Stmt *, 4> Skip;
  Effects Result;
  bool InAtomic = false;
  /// What constructors do with the objects that they are making.
  Touches Constructed = 0;
};

} // namespace acc2cuda

#endif
