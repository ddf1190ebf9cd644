add_executable(EmulatorTests DriverTest.cpp)
target_include_directories(EmulatorTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Emulator)
target_link_libraries(EmulatorTests PRIVATE Acc2CudaEmulator GTest::gtest_main)
