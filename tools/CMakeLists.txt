add_executable(acc2cuda acc2cuda.cpp)
target_link_libraries(acc2cuda PRIVATE Acc2CudaDriver)

add_library(Acc2CudaPlugin MODULE Plugin.cpp)
target_link_libraries(Acc2CudaPlugin PRIVATE Acc2CudaDriver)
target_precompile_headers(Acc2CudaPlugin REUSE_FROM Acc2CudaPrecompiled)
set_target_properties(Acc2CudaPlugin PROPERTIES DEFINE_SYMBOL "")

# The command acts by the name that it is called by.
set(compat ${PROJECT_BINARY_DIR}/libexec/acc2cuda/compat)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin ${compat})
file(CREATE_LINK acc2cuda ${PROJECT_BINARY_DIR}/bin/acc2cuda++ SYMBOLIC)
foreach(name pgcc pgc++ nvc nvc++)
  file(CREATE_LINK ../../../bin/acc2cuda ${compat}/${name} SYMBOLIC)
endforeach()
