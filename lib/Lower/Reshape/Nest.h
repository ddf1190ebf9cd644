// The loops that a pass may cut into strips, with what every such pass must ask
// of them, and the parts from which it builds the new tree. Nothing in the
// kernel changes until commit().

#ifndef ACC2CUDA_LIB_LOWER_RESHAPE_NEST_H
#define ACC2CUDA_LIB_LOWER_RESHAPE_NEST_H

#include "acc2cuda/Analysis/Footprint.h"
#include "acc2cuda/Plan/Reshaping.h"

namespace acc2cuda {

using Statements = llvm::SmallVector<const clang::Stmt *, 4>;
/// Loops of a Nest, a bit for each.
using LoopSet = unsigned;

/// Those of a block, or else \p Body itself.
Statements statementsOf(const clang::Stmt *Body);
/// It only computes a value.
bool isPure(const Unit &U, const clang::Stmt *S);
/// The statements and expressions in \p Code.
llvm::DenseSet<const clang::Stmt *>
partsOf(llvm::ArrayRef<const clang::Stmt *> Code);
std::string spelling(const Unit &U, const clang::Expr *E);
/// Whether \p L is known to have fewer iterations than \p Trips.
bool isShorter(const Loop &L, int64_t Trips);

class Nest {
public:
  /// Takes the independent loops that are the kernel, if any.
  Nest(const Unit &U, Kernel &K);
  /// Takes a loop that the pass will make parallel.
  Nest(const Unit &U, Kernel &K, const Loop &L) : U(U), K(K), Parallel{&L} {
    adopt(L);
  }

  const Unit &U;
  Kernel &K;
  /// Outermost first.
  std::vector<const Loop *> Parallel;

  const clang::Stmt *body() const { return Parallel.back()->Body; }
  /// Counts \p L among the loops whose indices the new tree declares. With
  /// \p Twin it shares that loop's iterations.
  void adopt(const Loop &L, const Loop *Twin = nullptr);
  LoopSet bitOf(const Loop &L) const;
  /// Notes the variables that \p Code sets once, to a value that can be worked
  /// out again elsewhere, as in `const int row = i * n`.
  void findDefinitions(llvm::ArrayRef<const clang::Stmt *> Code);
  bool isDefinition(const clang::VarDecl *V) const {
    return Definitions.contains(V);
  }
  /// Whether \p S declares such variables, and no others.
  bool onlyDefines(const clang::Stmt *S) const;
  /// The value of a variable that findDefinitions() has noted, or null.
  const clang::Expr *definitionOf(const clang::VarDecl *V) const {
    return Definitions.lookup(V).Value;
  }
  /// The loops on whose indices \p S depends, if it depends on nothing else but
  /// memory and on what keeps its value throughout the kernel.
  std::optional<LoopSet> dependsOn(const clang::Stmt *S) const;
  /// Each iteration has its own: it is declared in the kernel, or private.
  bool isOwn(const clang::VarDecl *V) const;
  bool isIndex(const clang::VarDecl *V) const { return Indices.contains(V); }

  /// Whether a rule of that edition may apply. The new tree will count on it.
  bool needsEdition(int Needed);

  /// These return false, and leave the reason for decline().
  bool refuse(const llvm::Twine &Reason);
  /// Whether the adopted loops can be counted by strips, and the user's clauses
  /// and variables allow it. \p OwnBlock: the pass chooses the block's size.
  bool canBeCut(bool OwnBlock);
  /// Whether each write is apart from each access for which that \p Matters, or
  /// the host can test it.
  bool keepsApart(
      llvm::function_ref<bool(const Touch &Write, const Touch &Other)> Matters);
  /// Says, for `-Minfo`, what was not done and why.
  void decline(llvm::StringRef What) const;

  /// Of an iteration of the last of Parallel.
  const Footprint &footprint();

  Strip &cut(const Loop &L, Strip::Layout How, int Size, int Own = 1,
             Spread Over = {});
  /// Gives a strip of one to each of Parallel that has none, and to the last of
  /// them the grid's axes from \p Axis on.
  void cutOthers(unsigned Axis);
  Operand &hold(Operand New) { return Operands.emplace_back(std::move(New)); }

  /// \p Code on one thread, after the declarations that it needs. The variables
  /// of \p Held come from there, and its sites need nothing.
  Nodes run(llvm::ArrayRef<Statements> Code,
            llvm::ArrayRef<const Operand *> Held = {}, Nodes Before = {},
            Nodes After = {}) const;
  /// What \p Code needs declared.
  Nodes prepare(llvm::ArrayRef<const clang::Stmt *> Code,
                llvm::ArrayRef<const Operand *> Held = {}) const;
  /// For a thread with one iteration, whose later steps all stand in the scope
  /// of \p First. Declares the private variables for them.
  Nodes openScope(llvm::ArrayRef<const clang::Stmt *> First);
  /// The definitions that \p E needs, whether in scope or not.
  Nodes definitionsFor(const clang::Expr *E) const;
  /// Fills the tile \p Held.
  Node load(const Operand &Held) const;

  /// Makes \p Body, inside the strips of Parallel, the kernel's code.
  void commit(Nodes Body, std::array<int64_t, 2> Block, std::string Done);

private:
  struct Definition {
    const clang::Expr *Value = nullptr;
    const clang::Stmt *Statement = nullptr;
    LoopSet Depends = 0;
  };
  void define(const clang::VarDecl *V, const clang::Expr *Value,
              const clang::Stmt *Statement);
  const Strip *stripOf(const Loop &L) const;
  bool obeysClauses(bool OwnBlock);
  bool canCount(const Loop &L);
  bool hasPlainVariables();
  bool hasDistinctNames();
  bool areInSiblingLoops(const clang::VarDecl *A,
                         const clang::VarDecl *B) const;

  /// With the loop whose iterations each takes, which is itself unless fused.
  llvm::MapVector<const Loop *, const Loop *> Adopted;
  llvm::DenseMap<const clang::VarDecl *, const Loop *> Indices;
  llvm::SmallSetVector<const clang::VarDecl *, 8> Privates;
  llvm::DenseMap<const clang::VarDecl *, Definition> Definitions;
  std::optional<Statements> InScope;
  std::unique_ptr<Footprint> Memory;
  std::vector<AliasPair> Tests;
  std::string Why;
  int Edition = 1;
  std::deque<Strip> Strips;
  std::deque<Operand> Operands;
};

/// A node that all threads of the block reach, or one for a thread alone.
Node blockNode(Node::Kind Is, Nodes Children = {});
Node threadNode(Node::Kind Is, Nodes Children = {});
Node operandNode(Node::Kind Is, const Operand &Held);
Node indexNode(const Strip &Cut);
Node stripsNode(const Strip &Cut, Nodes Body);
/// \p Body for each of a thread's own iterations of \p Cuts, outermost first.
Node ownNode(llvm::ArrayRef<const Strip *> Cuts, Nodes Body,
             bool ReadsTiles = false);
/// \p Body only for iterations that exist.
Nodes within(Nodes Body);
Node stageNode(Nodes Loads);
/// For a tile of \p T that is written across and read down.
int paddingToTurn(const Unit &U, clang::QualType T);

} // namespace acc2cuda

#endif
