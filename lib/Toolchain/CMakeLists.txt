file(CONFIGURE OUTPUT Configuration.h CONTENT [[
#pragma once
#define ACC2CUDA_VERSION "@PROJECT_VERSION@"
#define ACC2CUDA_CLANG "@ACC2CUDA_LLVM_ROOT@/bin/clang"
]] @ONLY)

add_clang_layer(Acc2CudaToolchain Acc2CudaFrontend)
target_include_directories(Acc2CudaToolchain SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
