// The model of effects: what a piece of code may read, write and let escape.
// Every analysis asks it, here for a summary and in Strides.h, Dependence.h and
// Extent.h for subscripts. What it does not recognise may do anything.

#ifndef ACC2CUDA_ANALYSIS_EFFECTS_H
#define ACC2CUDA_ANALYSIS_EFFECTS_H

#include "acc2cuda/Analysis/Syntax.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace acc2cuda {

/// What may be done with an object, as a set of these bits.
using Touches = unsigned;
namespace touch {
enum : Touches {
  Read = 1 << 0,
  Write = 1 << 1,
  /// A function that is handed its address writes it.
  Change = 1 << 2,
  /// It may be written later, through an address that is taken now.
  Lend = 1 << 3,
  /// A local pointer or reference, whose uses are known, holds its address.
  Hold = 1 << 4,
  /// A closure holds its address.
  Capture = 1 << 5,
  /// Its address goes out of sight, where `const` may be cast away.
  Lose = 1 << 6,
  /// Its address is the function's result.
  Return = 1 << 7,
  /// Its address is given a type that is not `const`.
  Expose = 1 << 8,
  /// It is named by `*`, `[]` or `->`, so the pointer must be valid.
  Reach = 1 << 9,

  Writes = Write | Change | Lend,
  Keeps = Hold | Capture | Lose | Return,
  Anything = Read | Change | Lose | Reach
};
} // namespace touch

/// An access to an element or a member counts for the whole variable. A
/// reference stands for the object that it names.
struct VariableUse {
  bool Read = false;
  /// By its name.
  bool Written = false;
  /// It may be written by other means: through its address, by an atomic, or in
  /// a function or lambda that is called.
  bool Escapes = false;
  /// Its address outlives the expression that takes it, `const` or not.
  bool AddressKept = false;
  /// A pointer through which something is read or written.
  bool Dereferenced = false;
  /// A pointer through which something may be written.
  bool WrittenThrough = false;
  /// A pointer whose value goes where writes through it cannot be ruled out.
  bool Copied = false;
  bool Atomic = false;
  /// An array that is needed as one, by `sizeof` or a reference.
  bool WholeArray = false;
  clang::SourceLocation First;
  /// The facts behind the flags: for the variable, and for what it points to.
  Touches Itself = 0, Target = 0;

  bool mayChange() const { return Written || Escapes; }
  /// Whether another pointer may be based on this one after the code.
  bool isPassedOn() const { return AddressKept || (Target & touch::Keeps); }
  /// Adds to the facts, and sets the flags that follow.
  void add(Touches ToItself, Touches ToTarget);
  void add(const VariableUse &Other);
};

/// Variables are keyed by their canonical declaration.
struct Effects {
  using VariableMap = llvm::MapVector<const clang::VarDecl *, VariableUse>;
  /// Those that the text names, in order of first use. That includes what it
  /// declares, and what the bodies of its lambdas name.
  VariableMap Variables;
  /// Those that only clauses, default arguments, called functions and called
  /// lambdas name.
  VariableMap Unnamed;
  llvm::SmallSetVector<const clang::VarDecl *, 4> Declared;
  bool This = false;
  /// `this`, as a pointer variable.
  VariableUse Self;

  /// Through a pointer, `this` included, or in a function that is called.
  bool ReadsMemory = false;
  /// Likewise. Output and atomics count as writes. To make a lambda runs none
  /// of its body. A declaration counts its destructor too.
  bool WritesMemory = false;
  /// Memory is reached through something other than a pointer variable.
  bool Indirect = false;
  /// Of anything but pure arithmetic, constructors and destructors included.
  bool Calls = false;
  /// The part of ReadsMemory and WritesMemory that is not accounted for by a
  /// variable's use, or by Self.
  bool ReadsElsewhere = false, WritesElsewhere = false;
  /// It may reach what no variable leads to: a stream, the heap, or an address
  /// that is made from a number or from bytes.
  bool Roams = false;
  /// An address may be stored somewhere other than in a named variable.
  bool StoresPointer = false;
  bool ReadsVolatile = false;
  /// Code that cannot be seen or is not understood: it may do all the above.
  bool Unknown = false;
  /// There is an `atomic` construct, here or in a function that is called.
  bool Atomics = false;
  /// A destructor or `cleanup` function of a variable that the code declares
  /// may read or write memory, when its scope ends.
  bool ReadsAtEnd = false, WritesAtEnd = false;
  /// The address of a string literal or a function is taken. It is not the same
  /// on the host and the device.
  bool TakesConstantAddress = false;
  /// It divides by an integer that may be zero.
  bool MayTrap = false;
  /// It has a loop or a `goto`.
  bool Repeats = false;
  /// Control may come in halfway: at a label, or at a `case` of an outer
  /// switch.
  bool HasLabel = false, HasCase = false;
  /// Compound literals and temporaries whose address outlives their expression.
  llvm::SmallVector<const clang::Expr *, 0> KeptTemporaries;
  /// The directives of the gang, worker and vector routines that it calls,
  /// directly or by way of functions and lambdas that are no such routines.
  llvm::SmallSetVector<const Directive *, 2> ParallelRoutines;

  /// All that is done with \p V, named or not.
  VariableUse of(const clang::VarDecl *V) const;
  /// Whether the text names \p V.
  bool mentions(const clang::VarDecl *V) const {
    return Variables.contains(V->getCanonicalDecl());
  }
  bool touches(const clang::VarDecl *V) const {
    return mentions(V) || Unnamed.contains(V->getCanonicalDecl());
  }
  bool declares(const clang::VarDecl *V) const {
    return Declared.contains(V->getCanonicalDecl());
  }
};

/// The code that \p Skip stands for is left out. The answer is worked out once,
/// and lives as long as \p U.
const Effects &effectsOf(const Unit &U,
                         llvm::ArrayRef<const clang::Stmt *> Code,
                         llvm::ArrayRef<const clang::Stmt *> Skip = {});

/// Of a call of \p F: its body, member initialisers and implicit destructors.
const Effects &effectsOfFunction(const Unit &U, const clang::FunctionDecl *F);

/// Of the expressions in the clauses of \p D, without its body.
const Effects &effectsOfClauses(const Unit &U, const Directive &D);

/// Lets a question about one variable pass over the statements of a long block
/// that have nothing to do with it. All lists hold positions, in order.
struct BlockIndex {
  llvm::DenseMap<const clang::VarDecl *, llvm::SmallVector<unsigned, 2>>
      Touching;
  /// The statements that may jump out of themselves, and those that control may
  /// jump into.
  std::vector<unsigned> Jumps, Entries;

  llvm::ArrayRef<unsigned> of(const clang::VarDecl *V) const {
    const auto Found = Touching.find(V->getCanonicalDecl());
    return Found == Touching.end() ? llvm::ArrayRef<unsigned>() : Found->second;
  }
};
const BlockIndex &indexOf(const Unit &U, const clang::CompoundStmt *Block);

/// Whether a pointer or a reference with another name may lead to \p V.
bool mayBeAliased(const Unit &U, const clang::VarDecl *V);

/// Whether \p Other, or any pointer if that is null, may have been computed
/// from \p Pointer. What \p Ignored does with the pointer is left out.
bool mayBeBasedOn(const Unit &U, const clang::VarDecl *Other,
                  const clang::VarDecl *Pointer,
                  llvm::ArrayRef<const clang::Stmt *> Ignored = {});

/// What the function that declares the local \p V does with it.
VariableUse useInFunction(const Unit &U, const clang::VarDecl *V);

/// Whether no valid program changes an object of type \p T: it is `const`, and
/// has no `mutable` member.
bool isImmutable(const Unit &U, clang::QualType T);

/// Whether \p F only computes a value from its arguments, like most of libm.
bool isArithmetic(const clang::FunctionDecl *F);

} // namespace acc2cuda

#endif
