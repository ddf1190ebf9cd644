add_executable(FrontendTests DirectiveTest.cpp DependenceTest.cpp ExtentTest.cpp
               Parse.cpp)
target_link_libraries(FrontendTests PRIVATE Acc2CudaAnalysis GTest::gtest_main)
target_precompile_headers(FrontendTests REUSE_FROM Acc2CudaPrecompiled)
# The precompiled header was made as position-independent code.
target_compile_options(FrontendTests PRIVATE -fPIC)
set_source_files_properties(Parse.cpp PROPERTIES COMPILE_DEFINITIONS
                            ACC2CUDA_CLANG="${ACC2CUDA_LLVM_ROOT}/bin/clang")
