// The .cu while it is put together: the kernels, and the declarations of the
// user's that they need. Its members are grouped by the file that holds them.

#ifndef ACC2CUDA_EMIT_DECLARATIONS_DEVICEUNIT_H
#define ACC2CUDA_EMIT_DECLARATIONS_DEVICEUNIT_H

#include "Cxx/Libraries.h"
#include "Text/CudaLibrary.h"
#include "Text/CudaText.h"
#include "acc2cuda/Emit/Declarations/DeviceSource.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda {

/// What a walk over the AST may change in the text.
enum class Editing {
  /// Nothing: the code is implicit, or its text is elsewhere.
  None,
  /// Only names: the text is a template's, and serves other instantiations.
  Names,
  All
};

/// A declaration at namespace scope in the `.cu`.
struct Chunk {
  const clang::Decl *Root = nullptr;
  /// The user's text, which stands between Prefix and Suffix, if any does.
  std::optional<TokenRange> Tokens;
  std::string Prefix, Suffix;
  /// Assertions that the layout is the host's.
  std::string Checks;
  TokenEdits Changes;
  /// Chunks are written in order of the token that ends them.
  unsigned Order = 0;
  const clang::DeclContext *Namespace = nullptr;
};

/// The namespace for what kernels need of one C++ function: its template
/// arguments and its local declarations.
struct FunctionScope {
  struct Argument {
    const clang::NamedDecl *Parameter;
    clang::TemplateArgument Value;
    bool Defined = false;
  };
  const clang::FunctionDecl *Function = nullptr;
  std::string Name;
  std::vector<Argument> Arguments;
  std::vector<Chunk *> Chunks;
  /// The free functions that its kernels and closures call.
  llvm::DenseSet<clang::DeclarationName> Called;
  llvm::StringSet<> LocalNames;
  llvm::SetVector<FunctionScope *> Uses;
  bool Written = false;
};

/// How device code came to need a function.
struct CallChain {
  const clang::FunctionDecl *Callee;
  clang::SourceLocation Where;
  const CallChain *Caller;
  /// The `.cu` includes the callee's text, and does not copy it.
  bool InLibrary = false;
};

/// Where the text that is being made will stand.
struct TextPlace {
  enum class Kind {
    /// In the same surroundings as in the source.
    Declaration,
    /// Taken out of its function: a local type, a constant or a closure.
    Lifted,
    Kernel
  };
  Kind Is = Kind::Declaration;
  const clang::FunctionDecl *Function = nullptr;
  const CallChain *Chain = nullptr;
  /// The first token of the chunk, before which all that it uses must be known.
  unsigned Start = ~0U;
  /// Declarations for the top of the body.
  std::string Prologue;
  llvm::StringMap<std::string> FreshNames;
  /// The using-declarations that the prologue has.
  llvm::SmallPtrSet<const clang::Decl *, 2> Usings;
  /// The text may run across a barrier.
  bool DropsRestrict = false;
};

/// Code that the device never reaches; see HostOnlyCode.h.
struct HostOnlyPart {
  TokenRange Tokens;
  bool IsOperand;
  /// Of several statements in a row.
  bool IsFirst;
};

/// What calls that are chosen at run time need.
struct PointerNeeds {
  bool AreFollowed = false;
  std::vector<const clang::FunctionDecl *> Exported, Possible;
  std::vector<PointerTarget> Targets;
  /// With the place of the first call.
  llvm::MapVector<const clang::CXXMethodDecl *, clang::SourceLocation>
      VirtualCalls;
  std::vector<const clang::CXXRecordDecl *> PolymorphicClasses;
};

class DeviceUnit {
public:
  DeviceUnit(const Unit &U, DeviceSource::RoutineEditor EditRoutine);

  // DeviceUnit.cpp
  void beginKernel(const clang::FunctionDecl *Function);
  void endKernel(llvm::StringRef Head, llvm::StringRef Body);
  std::string text(llvm::ArrayRef<const clang::Stmt *> Code,
                   TokenEdits Changes);
  std::string write(TokenRange Range, TokenEdits &Changes);
  void dropRestrict();
  std::string freshName(llvm::StringRef Wanted);
  void include(llvm::StringRef Header);
  /// Reports at \p Where, or else at the code last visited, with the calls that
  /// led there.
  void error(clang::SourceLocation Where, const llvm::Twine &Message);
  CudaFile finish();

  // DeviceTypes.cpp
  std::string declare(clang::QualType Type, llvm::StringRef Declarator = "",
                      const clang::NamedDecl *Origin = nullptr);
  std::string name(const clang::NamedDecl *D);
  /// A name for \p D that holds anywhere.
  std::string qualifiedName(const clang::NamedDecl *D);
  std::string argumentText(const clang::TemplateArgument &Argument);
  std::string valueText(const clang::APValue &Value, clang::QualType Type);
  void reportType(clang::QualType Type);

  // DeviceDeclarations.cpp
  /// Brings \p D along, unless its text is already part of the device code.
  void need(const clang::NamedDecl *D);
  /// Whether the `.cu` gets \p D by including a library's header.
  bool isIncluded(const clang::Decl *D) const;

  // DeviceGlobals.cpp
  /// The expression for a variable that the `.cu` defines, where that is not
  /// what the source calls it.
  std::optional<std::string> replacementFor(const clang::VarDecl *V);
  /// `a_x` for `a::x`, or `a_x_link` if the `.cu` has a pointer to it.
  std::string flatName(const clang::VarDecl *V) const;
  /// That name, made unique, for a variable in a `declare` or such a pointer.
  std::string symbol(const clang::VarDecl *V);
  /// Gives a constant an address. Returns false if it keeps the user's text.
  bool giveStorage(const clang::VarDecl *V);

  // DeviceFunctions.cpp
  void needFunction(const clang::FunctionDecl *F,
                    const clang::CallExpr *Call = nullptr);
  /// Makes the declaration \p F that of a device function.
  void markForDevice(const clang::FunctionDecl *F, TokenEdits &Changes);
  void needDestructor(clang::QualType Type);
  void needLifetime(clang::QualType Type, const clang::Expr *Value);
  /// The name that `bind` gives to calls of \p F.
  std::optional<std::string> boundName(const clang::FunctionDecl *F);
  /// The instantiations of a template share the name of a callee, so it cannot
  /// be both the program's own function and respelled for the library's.
  void noteSharedCallee(clang::SourceLocation Name, bool IsOwn);
  /// The declaration of a routine's parameter in C.
  std::string parameterText(const clang::ParmVarDecl *Parameter);

  // DeviceClasses.cpp
  void needInitializer(const clang::FieldDecl *Field);

  // Cxx/Access.cpp
  /// Lets code outside its class name \p Member.
  void expose(const clang::Decl *Member);
  void expose(const clang::CXXBaseSpecifier &Base);

  // Cxx/LibraryCode.cpp
  /// What stands in for the standard library's \p D, if the route cannot take
  /// it.
  std::optional<LibraryName> twinOf(const clang::NamedDecl *D) const;

  // DeviceLocals.cpp
  /// Whether the local \p D is declared by device code itself.
  bool staysInPlace(const clang::Decl *D) const;
  /// Whether the kernel gets \p V from its caller.
  bool isKernelInput(const clang::VarDecl *V) const;
  /// Defines the current function's template parameter \p Name, if it has one.
  void needArgument(llvm::StringRef Name);

  // HostOnlyCode.cpp
  void findHostOnlyCode(const clang::FunctionDecl *F);

  // Cxx/VirtualTables.cpp
  /// Brings along what a call of \p Method may run.
  void needVirtual(const clang::CXXMethodDecl *Method,
                   clang::SourceLocation Where);

  const Unit &U;
  const TokenLog &Log;
  const bool IsCxx;
  Libraries Libs;
  CudaNames Names;
  CudaText Text;
  TextPlace *Here;
  clang::SourceLocation LastVisited;
  bool UsesHeapForArrays = false;
  PointerNeeds Pointers;
  std::vector<HostOnlyPart> HostOnly;
  std::vector<std::string> FileLocalVariables;
  LinkNames Links;
  llvm::DenseSet<const clang::VarDecl *> Redeclared;
  /// The code being walked never runs on the device: its functions need only be
  /// declared. These wait in Unevaluated.
  bool IsUnevaluated = false;
  llvm::SmallVector<const clang::Decl *> Unevaluated;

private:
  struct Kernel {
    const clang::FunctionDecl *Function;
    std::string Head, Body;
    /// Its first token, by which the using-directives around it are found.
    unsigned Start;
  };
  class NamespaceWriter;
  class ContextBuilder;

  /// Makes \p Target the place of the text for as long as it lives.
  class Inside {
  public:
    Inside(DeviceUnit &Device, const Chunk &Target,
           const clang::FunctionDecl *Function = nullptr);

  private:
    TextPlace Own;
    llvm::SaveAndRestore<TextPlace *> Previous;
  };

  // DeviceUnit.cpp
  void addLoopHints(TokenRange Range, TokenEdits &Changes) const;
  void finishPending();

  // DeviceFile.cpp
  bool hasNamespace(const clang::NamespaceDecl *Namespace) const;
  std::string directivesAround(const clang::FunctionDecl *Function,
                               unsigned Token) const;
  std::string commentsAbove(unsigned Token) const;
  void writeChunks(llvm::ArrayRef<Chunk *> List, const FunctionScope *Scope,
                   NamespaceWriter &Out);
  void writeScope(FunctionScope &Scope, NamespaceWriter &Out);
  unsigned placeOf(const FunctionScope &Scope) const;
  std::string writeBody();
  std::string writeHead() const;

  // DeviceTypes.cpp
  std::string extentText(const clang::ConstantArrayType *Array,
                         const clang::NamedDecl *Origin);
  bool meansTheSameHere(const clang::Expr *Constant,
                        const clang::NamedDecl *Origin) const;
  std::string specifier(const clang::Type *Type);
  std::string tagName(const clang::TagDecl *Tag);
  std::string argumentList(llvm::ArrayRef<clang::TemplateArgument> Arguments);
  bool keepsName(const clang::Type *Sugar);

  // DeviceDeclarations.cpp
  Chunk &addChunk(const clang::Decl *Root, unsigned Order);
  Chunk &addText(const clang::Decl *Root, std::string Declaration);
  Chunk &chunkOf(const clang::Decl *D);
  /// Adds the text of \p D, which is no instantiation.
  void copy(const clang::Decl *D);
  void walk(const clang::Decl *D, Chunk &Target, Editing Mode);
  void needTypedef(const clang::TypedefNameDecl *Typedef);
  void needEnum(const clang::EnumDecl *Enum);
  void needFromLibrary(const clang::NamedDecl *D);
  void needUsing(const clang::UsingDecl *Using);
  bool isFirstNeed(const clang::Decl *D) {
    return Needed.insert(D->getCanonicalDecl()).second;
  }

  // DeviceGlobals.cpp
  void needVariable(const clang::VarDecl *V);
  void defineDeclared(const clang::VarDecl *V, DataClause Clause);
  void defineConstant(const clang::VarDecl *V);
  std::string initializerText(const clang::VarDecl *V);

  // DeviceFunctions.cpp
  void bringFunction(const clang::FunctionDecl *F);
  void defineCFunction(const clang::FunctionDecl *F);
  void declareCFunction(const clang::FunctionDecl *F,
                        const clang::CallExpr *Call);
  std::string prototype(const clang::FunctionDecl *F, llvm::StringRef Name,
                        const clang::CallExpr *Call);
  void editRoutine(const clang::FunctionDecl *F, Chunk &Target);
  void walkImplicitCode(const clang::FunctionDecl *F);
  void dropExtern(const clang::FunctionDecl *F, TokenEdits &Changes) const;
  void dropVirtual(const clang::FunctionDecl *F, TokenEdits &Changes) const;

  // DeviceClasses.cpp
  void needRecord(const clang::RecordDecl *Record);
  void editFields(const clang::RecordDecl *Record, Editing Mode);
  void editHead(const clang::CXXRecordDecl *Class, Editing Mode);
  void assertLayout(const clang::RecordDecl *Record);
  void needMembersForClauses(const clang::FunctionDecl *Function);

  // Cxx/Access.cpp, Cxx/Context.cpp and Cxx/LibraryCode.cpp
  void openSections(const clang::CXXRecordDecl *Class, TokenEdits &Changes);
  void addContext();
  void needLibraryFunction(const clang::FunctionDecl *F);
  void followLibraryFunction(const CallChain &Call);

  // Cxx/Packs.cpp
  llvm::StringMap<unsigned> packsAround();
  void expandPacks(TokenRange Range, TokenEdits &Changes);

  // DeviceLocals.cpp
  FunctionScope &scopeOf(const clang::FunctionDecl *Function);
  FunctionScope *currentScope();
  std::string localName(const clang::NamedDecl *D);
  void defineArgument(const FunctionScope::Argument &Argument, std::string Name,
                      const clang::TemplateArgument &Value);
  std::string inputName(const clang::VarDecl *V);
  void needClosure(const clang::CXXRecordDecl *Closure);
  void defineClosure(const clang::LambdaExpr *Lambda);
  const clang::NamedDecl *instantiated(const clang::NamedDecl *D) const;
  bool isInCompute(const clang::Decl *D) const;

  // FunctionPointers.cpp and Cxx/VirtualTables.cpp
  void finishPointers();
  void findPointerTargets();
  void writePointerTargets();
  std::string addPointerTarget(llvm::StringRef HostSymbol, llvm::StringRef Name,
                               bool IsTable);
  void needOverriders();
  void writeVirtualTables();
  std::string addThunk(const clang::CXXMethodDecl *Method, int64_t Offset);

  DeviceSource::RoutineEditor EditRoutine;
  llvm::DenseSet<const clang::Decl *> SearchedForHostOnly;
  TextPlace FilePlace, KernelPlace;
  std::vector<Kernel> Kernels;
  std::set<std::pair<clang::FileID, unsigned>> FaultyLines;
  /// The type of a kernel's variable that the device lacks. The code that uses
  /// the variable is a better place to say so.
  clang::QualType RefusedType;
  bool IsInText = false;
  /// Device code is complete, and what is added now stays host code.
  bool IsHostText = false;
  /// A body that stays host code may call a device function.
  bool HasHostCode = false;
  /// A kernel names a private member of a library's, whose text we cannot edit.
  bool IgnoresAccess = false;
  std::set<std::string> Includes;
  /// Assertions on types that are complete only at the end.
  std::string LateChecks;

  std::deque<Chunk> Chunks;
  std::vector<Chunk *> FileChunks;
  llvm::DenseMap<const clang::Decl *, Chunk *> ChunkByRoot;
  /// Declarations ahead of their definitions, or without one.
  llvm::DenseMap<const clang::Decl *, Chunk *> Prototypes;
  llvm::DenseSet<const clang::Decl *> Needed, Copied, ClausesSeen;
  /// Functions whose bodies are device code as a whole.
  llvm::DenseSet<const clang::Decl *> Routines;
  /// The patterns of the functions that have barriers, and of those that hold
  /// a kernel with barriers.
  llvm::DenseSet<const clang::Decl *> WithBarriers;
  /// What the first instantiation of each routine made of its directives.
  llvm::DenseMap<const clang::Decl *, std::string> RoutineEdits;
  /// Whether the call at that place is to a function of the program's own.
  llvm::DenseMap<clang::SourceLocation, bool> SharedCallees;
  std::deque<CallChain> Calls;
  size_t CallsDone = 0;
  /// Templates wait for their instantiations, which know what is unusable.
  std::deque<const clang::RecordDecl *> PendingPatterns;
  llvm::DenseSet<clang::SourceLocation> UsedInitializers, PaddedBases;
  /// Declarations of one function must agree on where it runs, and so must its
  /// overriders. A friend does not always say which function it declares.
  llvm::DenseSet<clang::DeclarationName> DeviceNames;
  /// The members and bases that must become public.
  llvm::DenseSet<clang::SourceLocation> Exposed;
  /// Namespaces that are named, perhaps without any of their members.
  std::vector<const clang::NamespaceDecl *> Mentioned;
  llvm::DenseSet<const clang::Decl *> FollowedInLibraries, WithStorage;

  std::map<const clang::FunctionDecl *, FunctionScope> Scopes;
  std::vector<FunctionScope *> ScopeOrder;
  llvm::DenseMap<const clang::DeclContext *, const clang::LambdaExpr *>
      Closures;
  /// Of namespaces, closures and lifted declarations that we have named.
  llvm::StringSet<> GivenNames;
  llvm::DenseMap<const clang::VarDecl *, std::string> Symbols;
  /// Null for a name that is set aside.
  llvm::StringMap<const clang::VarDecl *> SymbolOwners;
  llvm::DenseMap<const clang::Decl *, std::string> LocalNames;
  llvm::DenseMap<const clang::FunctionDecl *, llvm::StringSet<>> Identifiers;
  llvm::DenseMap<const clang::FunctionDecl *,
                 llvm::StringMap<llvm::SmallPtrSet<const clang::Decl *, 1>>>
      VariablesByName;
  /// From the first token of each compute construct to its last.
  std::map<unsigned, unsigned> ComputeExtents;
  /// What the kernel names of the declarations in its construct, and the text
  /// that it has: `kernels` may leave a declaration between two kernels.
  llvm::SetVector<const clang::NamedDecl *> NamedInConstruct;
  std::vector<TokenRange> KernelRanges;
  llvm::DenseSet<const clang::Decl *> LiftedFromConstruct;
};

/// The function that holds \p D, and is itself inside none; null if there is
/// none.
const clang::FunctionDecl *outermostFunction(const clang::Decl *D);

/// The declaration whose text \p D was instantiated from, or \p D.
const clang::Decl *patternOf(const clang::Decl *D);

/// Whether \p F is the declaration that Clang makes at a template's place, of
/// what is specialised later.
bool isDeduced(const clang::FunctionDecl *F);

/// From the first token of a declaration to its `;` or the end of its body.
TokenRange declarationTokens(const TokenLog &Log, const clang::Decl *D);

/// The most alignment that `#pragma pack` or `-fpack-struct` leaves the members
/// of \p D; 0 if there is no limit, or it defines no struct.
unsigned packingOf(const clang::Decl *D);

/// The number of subscripts that a pointer to variable-length arrays takes; 0
/// for any other type.
unsigned vlaRank(const clang::ASTContext &Context, clang::QualType Type);

} // namespace acc2cuda

#endif
