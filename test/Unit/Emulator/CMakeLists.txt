add_executable(EmulatorTests DriverTest.cpp)
target_include_directories(EmulatorTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Emulator)
target_link_libraries(EmulatorTests PRIVATE Acc2CudaEmulator GTest::gtest_main)

# A process has the emulator or the simulator.
add_executable(SimulatorTests InstructionTest.cpp PtxTest.cpp)
target_include_directories(SimulatorTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Emulator)
target_link_libraries(SimulatorTests PRIVATE Acc2CudaEmulator GTest::gtest_main)
