# Part of the runtime library. Boost.Context is linked statically, so that
# programs need nothing else.

find_library(ACC2CUDA_BOOST_CONTEXT libboost_context.a REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(Acc2CudaEmulator OBJECT ${sources})
target_include_directories(Acc2CudaEmulator PUBLIC ${PROJECT_SOURCE_DIR}/include
                           PRIVATE .)
target_compile_options(Acc2CudaEmulator PRIVATE -O2)
set_target_properties(Acc2CudaEmulator PROPERTIES CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON)

# As objects they also become members of the static runtime library.
set(ACC2CUDA_FIBER_OBJECTS make_x86_64_sysv_elf_gas.o jump_x86_64_sysv_elf_gas.o)
execute_process(COMMAND ${CMAKE_AR} x ${ACC2CUDA_BOOST_CONTEXT} ${ACC2CUDA_FIBER_OBJECTS}
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
list(TRANSFORM ACC2CUDA_FIBER_OBJECTS PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
target_sources(Acc2CudaEmulator INTERFACE ${ACC2CUDA_FIBER_OBJECTS})
