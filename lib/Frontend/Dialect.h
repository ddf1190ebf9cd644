// The PGI dialect, on tokens. Clang drops what it rejects, so a directive is
// rewritten into one that Clang takes, and a Reading says what was meant.

#ifndef ACC2CUDA_LIB_FRONTEND_DIALECT_H
#define ACC2CUDA_LIB_FRONTEND_DIALECT_H

#include "Written.h"
#include "acc2cuda/Frontend/NonStandard.h"
#include "llvm/ADT/MapVector.h"

namespace acc2cuda {

/// Clang resolves an expression, in templates too, if it stands in
/// `private(__acc2cuda_argument[expression])`.
inline constexpr llvm::StringLiteral CarrierName = "__acc2cuda_argument";

/// What the expression in a carrier is.
enum class Carried {
  GangCount,
  GangDim,
  GangChunk,
  WorkerCount,
  VectorCount,
  TileSize,
  /// `*` in `tile`.
  AnyTileSize,
  /// The carrier only stands in for a clause that Clang insists on.
  Nothing
};

/// A list of variables that travels under another clause's name.
struct Renamed {
  enum { Reduction, Private, FirstPrivate, Data } Meant;
  ReductionOp Op = ReductionOp::Add;
  DataClause Clause = DataClause::Copy;
};

struct Reading {
  /// The kind, and all that was taken out of the tokens.
  Directive Known;
  /// The location of every token that we made up.
  clang::SourceLocation MadeUp;
  /// In the order of their carriers.
  std::vector<Carried> Arguments;
  llvm::DenseMap<clang::SourceLocation, Renamed> RenamedClauses;
  /// Each must come back from Clang.
  std::vector<clang::SourceLocation> ClausesGiven;
  /// The name in `routine(name)`, qualified as written.
  std::string RoutineName;
  /// A `cache` directive that Clang is not given, as it would take it for the
  /// statement that it only precedes.
  bool Withheld = false;
  /// The form of an `atomic` that Clang is given as `data`.
  std::optional<clang::OpenACCAtomicKind> DeferredAtomic;
};

/// By the location of the directive, in the order read.
using Readings = llvm::MapVector<clang::SourceLocation, Reading>;

/// Relaxes those checks of Clang's that drop nothing from the AST.
void relaxClangChecks(const Unit &U);

/// Edits \p Written, which is no `routine`, into what Clang accepts.
void rewriteDialect(const Unit &U, WrittenDirective &Written, Reading &Result);

/// Clang refuses overloads and misses declarations, so it never sees `routine`.
void readRoutine(const Unit &U, const WrittenDirective &Written,
                 Reading &Result);

} // namespace acc2cuda

#endif
