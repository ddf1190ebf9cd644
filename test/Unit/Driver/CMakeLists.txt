add_executable(DriverTests FuzzTest.cpp)
target_link_libraries(DriverTests PRIVATE Acc2CudaDriver GTest::gtest_main)
