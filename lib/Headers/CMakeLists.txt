# The headers that programs include, copied to where the compiler looks.

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM headers CMakeLists.txt)
foreach(header IN LISTS headers)
  set(copy ${PROJECT_BINARY_DIR}/lib/acc2cuda/include/${header})
  add_custom_command(OUTPUT ${copy} DEPENDS ${header}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${header} ${copy})
  list(APPEND copies ${copy})
endforeach()
add_custom_target(Acc2CudaHeaders ALL DEPENDS ${copies})
