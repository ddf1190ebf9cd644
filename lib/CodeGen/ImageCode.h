// What one file's image and the device link both do. See DeviceImage.cpp.

#ifndef ACC2CUDA_LIB_CODEGEN_IMAGECODE_H
#define ACC2CUDA_LIB_CODEGEN_IMAGECODE_H

#include "Routes.h"

namespace acc2cuda {

bool isPointerTarget(llvm::StringRef Symbol);

/// \p Viewed asks for what a listing needs too.
llvm::Expected<GpuCode>
buildGpuCode(Session &S, llvm::ArrayRef<CompiledUnit> Units, bool Viewed,
             StageFiles &Files, llvm::ArrayRef<std::string> NvccObjects = {});

/// Adds what the runtime loads, in the order in which it is to try.
llvm::Error addCode(Session &S, llvm::ArrayRef<CompiledUnit> Units,
                    const GpuCode &Code, ImageWriter &Image);

} // namespace acc2cuda

#endif
