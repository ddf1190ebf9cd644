// The user's text as CUDA. Whatever is asked for here brings along the macros,
// types, constants and functions that it needs, and means what it meant in the
// source. What a GPU cannot do is reported at its line.
//
// The strings may hold marks of where they came from, which finish() takes
// out. Join them freely, but do not search or compare them. Names and types
// hold no marks.

#ifndef ACC2CUDA_EMIT_DECLARATIONS_DEVICESOURCE_H
#define ACC2CUDA_EMIT_DECLARATIONS_DEVICESOURCE_H

#include "acc2cuda/Emit/Text/Edits.h"
#include "acc2cuda/Emit/Translation.h"
#include "acc2cuda/Frontend/Unit.h"

namespace acc2cuda {

class DeviceUnit;

/// The pointer through which routines reach each global with no `declare`.
using LinkNames = llvm::DenseMap<const clang::VarDecl *, std::string>;

/// A function or virtual table whose address on the host the device can follow.
struct PointerTarget {
  /// Of the device variable that holds the function's address, or is the table.
  std::string Symbol;
  std::string HostSymbol;
  bool IsTable;
};

class DeviceSource {
public:
  /// Gives the edits for the directives in a device function's body. It is
  /// called for each definition that is brought along, and may call back.
  using RoutineEditor = std::function<Edits(const clang::FunctionDecl *)>;

  DeviceSource(const Unit &U, RoutineEditor EditRoutine);
  ~DeviceSource();

  /// Starts a kernel made of code from \p Function. The caller declares each
  /// variable that this code uses and does not itself declare, under name(),
  /// except those for which providesVariable() holds.
  void beginKernel(const clang::FunctionDecl *Function);
  /// \p Head is the comment and the signature, \p Body what stands between the
  /// braces. Declarations local to the function, and aliases for its template
  /// arguments, are put where both can use them.
  void endKernel(llvm::StringRef Head, llvm::StringRef Body);

  /// Says that the current kernel or routine has barriers. Compilers move an
  /// access through a `restrict` pointer across them, so from here on its text
  /// has no `restrict`, and nor have the file's types.
  void dropRestrict();

  /// A statement with its `;`, or an expression. OpenACC directives inside
  /// become comments, unless replaced. In a member function `this` is spelled
  /// `self`, which the caller declares, and members are reached through it.
  std::string text(const clang::Stmt *S, const Edits &Changes = {});
  /// Neighbouring statements of one block, with the comments between them.
  std::string text(llvm::ArrayRef<const clang::Stmt *> Statements,
                   const Edits &Changes = {});
  /// Brings along what the life of an object of type \p T runs, though no text
  /// shows it: the constructors and conversions in \p Value, or if that is null
  /// the default constructor, and the destructor.
  void needLifetime(clang::QualType T, const clang::Expr *Value);
  /// Says that \p V may now be a reference, which `decltype` must not show.
  void noteRedeclared(const clang::VarDecl *V);
  /// Brings \p F along, and gives its name.
  std::string callee(const clang::FunctionDecl *F);
  /// Adds one of our headers, such as `acc2cuda/device/tiles.cuh`, to the file.
  void include(llvm::StringRef Header);
  /// Attributes the generated text that follows to the user's line.
  std::string mark(clang::SourceLocation Where);

  /// The name in CUDA: `class_` for a C variable named `class`.
  std::string name(const clang::NamedDecl *D);
  /// \p Wanted, changed if the current kernel or routine could mean something
  /// else by it. The same request gives the same name.
  std::string freshName(llvm::StringRef Wanted);
  /// `double (*a)[N]`, or just the type if \p Name is empty. `restrict` becomes
  /// `__restrict__`. A pointer to variable-length arrays becomes
  /// `acc::vla<double, 2> a`, which is built from the address of the first
  /// scalar and each extent but the outermost: `a(a_data, a_extent1)`.
  /// Extents that \p Type shares with \p Origin are spelled as its declaration
  /// has them, and may hold marks.
  std::string declare(clang::QualType Type, llvm::StringRef Name = "",
                      const clang::VarDecl *Origin = nullptr);

  /// Defines a function or a `declare` variable for other files to use, even
  /// if no kernel here does.
  void exportDefinition(const clang::DeclaratorDecl *D);
  /// The symbol under which the runtime finds a `declare` variable.
  std::string symbol(const clang::VarDecl *V);

  CudaFile finish();
  /// After finish(): some routine declares a variable-length array.
  bool usesHeapForArrays() const;
  /// After finish(): device code may get or keep a pointer to a function.
  bool followsPointers() const;
  llvm::ArrayRef<PointerTarget> pointerTargets() const;
  /// After finish(). Code for the host is dropped, and its globals with it.
  const LinkNames &links() const;

private:
  std::unique_ptr<DeviceUnit> Self;
};

} // namespace acc2cuda

#endif
