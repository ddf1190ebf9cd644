// What the text of a .cu says about how to compile it.

#ifndef ACC2CUDA_EMIT_TEXT_HEADERPARTS_H
#define ACC2CUDA_EMIT_TEXT_HEADERPARTS_H

#include "acc2cuda/Emit/Translation.h"
#include "llvm/ADT/StringRef.h"

namespace acc2cuda {

/// Parsing all of device.cuh takes a third of a small file's compile time.
/// Gives the `-D` flags that leave out what \p File cannot need.
std::vector<std::string> unusedHeaderParts(const CudaFile &File);

/// The first line of a `.cu` that comes from C++.
std::string languageLine(llvm::StringRef Standard, bool IgnoresAccess);
/// The standard that this line names, as `gnu++17`; empty if there is none.
llvm::StringRef standardOf(const CudaFile &File);
bool includesLibraries(const CudaFile &File);
/// Clang's flags for the language of \p File and for its libraries.
std::vector<std::string> languageFlags(const CudaFile &File);

/// Whether libdevice has the C library's function \p Name.
bool isInLibdevice(llvm::StringRef Name);

} // namespace acc2cuda

#endif
