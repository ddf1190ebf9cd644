// The control characters that say, in unformatted text, where each part of it
// came from.

#ifndef ACC2CUDA_EMIT_TEXT_CUDAMARKS_H
#define ACC2CUDA_EMIT_TEXT_CUDAMARKS_H

#include "llvm/ADT/StringRef.h"

namespace acc2cuda {

// A mark is one of these, then for the first two a number and MarkEnd.
inline constexpr char OriginMark = '\x01', UseMark = '\x03', UseEnd = '\x04';
inline constexpr char MarkEnd = '\x02';
/// Stands, with a number, before a token that is a copy of the user's.
inline constexpr char CopyMark = '\x06';

/// The user's characters, with none that would read as a mark.
std::string cleaned(llvm::StringRef Text);

} // namespace acc2cuda

#endif
