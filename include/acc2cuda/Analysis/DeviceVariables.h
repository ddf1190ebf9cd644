// Which variables from outside a kernel are part of the device code itself.

#ifndef ACC2CUDA_ANALYSIS_DEVICEVARIABLES_H
#define ACC2CUDA_ANALYSIS_DEVICEVARIABLES_H

#include "acc2cuda/Frontend/Unit.h"

namespace acc2cuda {

/// Whether the `.cu` defines \p V, so that no kernel takes it as a parameter:
/// a variable in a `declare` at file scope, or a compile-time constant of C++
/// (`constexpr int N`), which code may need as one.
bool providesVariable(const Unit &U, const clang::VarDecl *V);

} // namespace acc2cuda

#endif
