add_clang_layer(Acc2CudaEmit Acc2CudaPlan)
target_include_directories(Acc2CudaEmit PRIVATE .)
target_include_directories(Acc2CudaEmit SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/lib/Headers)
