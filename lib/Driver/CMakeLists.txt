add_custom_command(OUTPUT Options.inc DEPENDS Options.td
  COMMAND ${ACC2CUDA_LLVM_ROOT}/bin/llvm-tblgen -gen-opt-parser-defs
          -I ${ACC2CUDA_LLVM_ROOT}/include ${CMAKE_CURRENT_SOURCE_DIR}/Options.td
          -o Options.inc)

add_clang_layer(Acc2CudaDriver Acc2CudaTranslate Acc2CudaCodeGen)
target_sources(Acc2CudaDriver PRIVATE Options.inc)
target_include_directories(Acc2CudaDriver SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
