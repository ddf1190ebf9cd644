// Parsing all of device.cuh takes a quarter of a small file's compile time, so
// the parts that generated code does not use are left out.

#ifndef ACC2CUDA_EMIT_TEXT_HEADERPARTS_H
#define ACC2CUDA_EMIT_TEXT_HEADERPARTS_H

#include "acc2cuda/Emit/Translation.h"

namespace acc2cuda {

/// The `-D` flags that leave out what \p File cannot need.
std::vector<std::string> unusedHeaderParts(const CudaFile &File);

} // namespace acc2cuda

#endif
