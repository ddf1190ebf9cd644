// Where device code may leave the value of a static pointer that it follows.
// That is a device address, and only in static objects is it turned back.

#ifndef ACC2CUDA_ANALYSIS_STATICESCAPES_H
#define ACC2CUDA_ANALYSIS_STATICESCAPES_H

#include "acc2cuda/Frontend/Unit.h"

namespace acc2cuda {

struct StaticEscape {
  /// The static variable that leads to the pointer. Null if a routine of
  /// another file gave it, and so may have such a variable.
  const clang::VarDecl *From = nullptr;
  /// What leads to the memory that gets it, or `this`. Empty for the caller of
  /// a routine, who gets it as the result or by way of an argument.
  llvm::StringRef To;
  /// The store, if the region's own text shows it, and else the region.
  clang::SourceLocation Where;
};

std::vector<StaticEscape> findStaticEscapes(const Unit &U,
                                            const Directive &Construct);
/// For a routine that regions of other files call.
std::vector<StaticEscape> findStaticEscapes(const Unit &U,
                                            const clang::FunctionDecl *Routine);

} // namespace acc2cuda

#endif
