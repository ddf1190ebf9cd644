// Writes the plan of a kernel or a routine as edits to the user's text. Each
// group of members is implemented in the file that its comment names.

#ifndef ACC2CUDA_EMIT_KERNEL_KERNELWRITER_H
#define ACC2CUDA_EMIT_KERNEL_KERNELWRITER_H

#include "acc2cuda/Emit/Declarations/DeviceSource.h"
#include "acc2cuda/Emit/Text/Arithmetic.h"
#include "acc2cuda/Plan/Kernel.h"
#include "llvm/ADT/StringSet.h"

namespace acc2cuda {

/// The host variable that holds the current directive's region.
constexpr llvm::StringLiteral HostRegion = "acc2cuda_here";

/// The host's half of a kernel's signature.
struct WrittenKernel {
  /// The calls that pass the arguments, in order.
  std::vector<std::string> Arguments;
  std::vector<std::string> ParameterNames;
};

class KernelWriter {
public:
  KernelWriter(const Unit &U, DeviceSource &Source, const Kernel &K);

  // KernelText.cpp
  WrittenKernel writeKernel();
  Edits editRoutine();

private:
  void visit(const clang::Stmt *S, bool InBlock);
  void visitChildren(const clang::Stmt *S);
  /// Puts statements at the start and at the end of a body.
  void surroundBody(const clang::Stmt *Body, const std::string &Start,
                    const std::string &End, bool Clashes);
  void dropBraces(const clang::CompoundStmt *Block);
  /// Whether the code declares a name that it also uses from outside.
  bool hidesOuterName() const;
  std::string heading() const;
  std::string uniqueName(llvm::StringRef Wanted, clang::SourceLocation Where);
  std::string text(const clang::Stmt *S) { return Source.text(S, Changes); }
  std::string name(const clang::NamedDecl *D) { return Source.name(D); }

  // BoundsChecks.cpp
  void checkBounds();

  // ParameterText.cpp
  void addParameter(const std::string &Name, std::string Declaration,
                    std::string Argument);
  void addVariable(const Parameter &Passed);
  /// A literal, or else a parameter that holds what the host computes.
  std::string fromHost(llvm::StringRef Wanted, clang::SourceLocation Where,
                       llvm::StringRef Type, const std::string &HostValue);
  std::string addScratch(llvm::StringRef Wanted, clang::SourceLocation Where,
                         clang::QualType Element, Team Owner,
                         const std::string &HostElements);
  /// Declares \p Name as a view of the scalars at \p Data, with \p V's extents.
  std::string declareView(const clang::VarDecl *V, const std::string &Name,
                          const std::string &Data);
  std::vector<std::string> hostExtents(const clang::VarDecl *V) const;
  std::string sectionStart(const Bound &Section, llvm::StringRef Owner);
  std::string sectionLength(const Bound &Section, llvm::StringRef Owner,
                            llvm::StringRef HostBase);

  // CounterText.cpp
  /// The text that counts one loop.
  struct Counted {
    /// Of the loop alone; where the index counts itself, the end.
    std::string Count;
    /// Of the loop and those folded into it.
    std::string Iteration, Iterations;
    std::string Offset, Round;
    llvm::DenseMap<const clang::VarDecl *, std::string> Starts, Steps;
  };
  /// `for (Type Name = First; Test; Name += Stride)`.
  struct Walk {
    clang::QualType Type;
    std::string Name, First, Test, Stride;
  };
  std::pair<std::string, std::string> position(Spread Over, bool Wide) const;
  std::string prepareCount(const Loop &L);
  Walk walkOf(const Loop &L);
  std::string coveredHeader();
  std::string loopHeader(const Loop &L);
  std::string iterationOf(const Loop &L);
  std::string inductionValue(const Loop &L, const Induction &Variable,
                             const std::string &Iteration);
  std::string declareIndices(const Loop &L);

  // LoopText.cpp
  void writeLoop(const Loop &L, const clang::Stmt *At, bool InBlock);
  void writeParallelBody(const Loop &L, const std::string &Copies,
                         const std::string &End);
  std::string declareOwnCopies(const Loop &L);
  std::string storeLastValues(const Loop &Top);
  std::string storeLastIndices(const Loop &Top);

  // PrivateText.cpp
  std::string declarePrivate(const Private &Copy);
  std::string declareStorage(const clang::VarDecl *V, const Bound *Section,
                             Home At);
  std::string redeclare(const clang::DeclStmt *Declaration);
  std::string initialize(const clang::VarDecl *V, Home At);

  // ReductionText.cpp
  std::string partialName(const Reduction &R);
  std::string declarePartial(const Reduction &R);
  std::string aliasPartial(const Reduction &R,
                           llvm::ArrayRef<const clang::Stmt *> Code);
  std::string combine(const Reduction &R);
  std::string openGridReduction(const Reduction &R);
  std::string identity(const Reduction &R);
  void wrapReductions(const Loop &L, std::string &Before, std::string &After);

  // TeamText.cpp
  /// Returns whether \p S may now be joined by further statements.
  bool writeStep(const TeamStep &Step, const clang::Stmt *S, bool InBlock);
  void writeAtomic(const clang::Stmt *S, const AtomicForm &Form);
  std::string leaderTest(Team By, bool Negated = false) const;
  static std::string barrier(Team By);
  static llvm::StringRef teamName(Team By);

  const Unit &U;
  DeviceSource &Source;
  const Kernel &K;
  Speller Device;
  Edits Changes;
  WrittenKernel Result;
  std::vector<std::string> Parameters;
  std::string Prologue;
  llvm::StringSet<> Names;
  llvm::StringMap<std::string> HostValues;
  llvm::DenseMap<const clang::VarDecl *, std::string> Initials, Lasts;
  std::map<const Reduction *, std::string> Partials;
  std::map<const Loop *, Counted> Counts;
  /// Loops that leave it to an inner body to declare their indices.
  std::vector<const Loop *> AwaitingIndices;
};

} // namespace acc2cuda

#endif
