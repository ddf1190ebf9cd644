add_executable(LowerTests VerifyTest.cpp)
target_link_libraries(LowerTests PRIVATE Acc2CudaLower GTest::gtest_main)
target_precompile_headers(LowerTests REUSE_FROM Acc2CudaPrecompiled)
# The precompiled header was made as position-independent code.
target_compile_options(LowerTests PRIVATE -fPIC)
