// The characters of the .cu: the user's tokens with their comments and macros,
// the marks that say where each came from, and the final formatting.

#ifndef ACC2CUDA_EMIT_TEXT_CUDATEXT_H
#define ACC2CUDA_EMIT_TEXT_CUDATEXT_H

#include "CudaNames.h"
#include "TokenEdits.h"
#include "acc2cuda/Emit/Translation.h"

namespace acc2cuda {

/// A macro's invocation that is kept as the user wrote it.
struct MacroUse {
  /// The definitions that must be in force.
  std::vector<TokenLog::Expansion> Macros;
  /// The identifiers that it expands to, which must not be macros.
  std::vector<const clang::IdentifierInfo *> Identifiers;
  /// The tokens that it gave and that no edit replaces.
  std::vector<unsigned> Tokens;
};

/// Unformatted text with its marks taken out.
struct MarkedText {
  struct Invocation {
    unsigned Begin, End;
    const MacroUse *Use;
  };
  std::string Text;
  /// In order of their offsets.
  std::vector<std::pair<unsigned, clang::SourceLocation>> Origins;
  /// The same for each token that is a copy.
  std::vector<std::pair<unsigned, clang::SourceLocation>> Copies;
  std::vector<Invocation> Invocations;
};

class CudaText {
public:
  CudaText(const Unit &U, const CudaNames &Names) : U(U), Names(Names) {}

  /// Stands for `__device__`, with `__host__` if the file turns out to need it.
  static constexpr char ExecutionSpace = '\x05';

  /// A macro stays unless an edit falls inside its definition's tokens.
  std::string write(TokenRange Range, const TokenEdits &Changes);
  /// The comments above the token. With \p Adjacent, only those that no blank
  /// line parts from it.
  std::string commentsBefore(unsigned Token, bool Adjacent) const;
  /// The comment that ends the token's line, or all before a closing brace.
  std::string commentsAfter(unsigned Token) const;
  /// An invalid location ends the attribution to the user's code.
  static std::string mark(clang::SourceLocation Where);

  /// \p Text, to count as part of whatever line it is put in.
  static std::string withoutOrigins(llvm::StringRef Text);

  MarkedText unmark(llvm::StringRef Text) const;
  /// Defines the macros of \p Body below \p Includes, formats it and maps it.
  CudaFile finish(llvm::StringRef Includes, llvm::StringRef Body) const;

private:
  class Writer;

  const Unit &U;
  const CudaNames &Names;
  std::deque<MacroUse> Uses;
};

/// Whether the `.cu` can define the macro as the source did, or gets it from
/// device.cuh.
bool isPortable(const Unit &U, const TokenLog::Expansion &Macro);

/// The `#define` line of \p Macro.
std::string definitionOf(const Unit &U, const TokenLog::Expansion &Macro);

/// The `#define` and `#undef` lines that \p Marked needs, by offset. Those that
/// hold from the start of the text are at offset 0. \p AfterLibraries says that
/// any macro of the source's may be defined there.
std::map<unsigned, std::string>
placeMacros(const Unit &U, const MarkedText &Marked, bool AfterLibraries);

} // namespace acc2cuda

#endif
