add_custom_command(OUTPUT Options.inc DEPENDS Options.td
  COMMAND ${ACC2CUDA_LLVM_ROOT}/bin/llvm-tblgen -gen-opt-parser-defs
          -I ${ACC2CUDA_LLVM_ROOT}/include ${CMAKE_CURRENT_SOURCE_DIR}/Options.td
          -o Options.inc)
file(CONFIGURE OUTPUT Configuration.h CONTENT [[
#pragma once
#define ACC2CUDA_VERSION "@PROJECT_VERSION@"
#define ACC2CUDA_CLANG "@ACC2CUDA_LLVM_ROOT@/bin/clang"
]] @ONLY)

add_clang_layer(Acc2CudaDriver Acc2CudaTranslate Acc2CudaInspect)
target_sources(Acc2CudaDriver PRIVATE Options.inc)
target_include_directories(Acc2CudaDriver SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
