find_package(GTest REQUIRED)

file(GLOB unit_lists CONFIGURE_DEPENDS Unit/*/CMakeLists.txt)
foreach(list ${unit_lists})
  cmake_path(GET list PARENT_PATH folder)
  # lit runs every executable that it finds here whose name ends in Tests.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Unit)
  add_subdirectory(${folder})
endforeach()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)

add_custom_target(check
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}
  COMMAND ${ACC2CUDA_LLVM_ROOT}/bin/lit -sv ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL)
