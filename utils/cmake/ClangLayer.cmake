# The layers of the translator. All of them read Clang's AST, whose headers
# take most of their compile time, so they share one precompiled header.

set(ACC2CUDA_LLVM_ROOT /usr/lib/llvm-22 CACHE PATH "Where LLVM and Clang 22 are")
set(ACC2CUDA_LAYER_OPTIMIZATION -O1 CACHE STRING
    "Optimisation of the translator, which spends its time inside Clang")
find_library(ACC2CUDA_CLANG_CPP clang-cpp PATHS ${ACC2CUDA_LLVM_ROOT}/lib
             NO_DEFAULT_PATH REQUIRED)
find_library(ACC2CUDA_LLVM LLVM PATHS ${ACC2CUDA_LLVM_ROOT}/lib
             NO_DEFAULT_PATH REQUIRED)

add_library(Acc2CudaClang INTERFACE)
target_include_directories(Acc2CudaClang INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(Acc2CudaClang SYSTEM INTERFACE
                           ${ACC2CUDA_LLVM_ROOT}/include)
target_compile_options(Acc2CudaClang INTERFACE ${ACC2CUDA_LAYER_OPTIMIZATION})
target_link_libraries(Acc2CudaClang INTERFACE ${ACC2CUDA_CLANG_CPP} ${ACC2CUDA_LLVM})

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(Acc2CudaPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(Acc2CudaPrecompiled PRIVATE Acc2CudaClang)
target_precompile_headers(Acc2CudaPrecompiled PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclOpenACC.h>
  <clang/AST/DeclTemplate.h> <clang/AST/DynamicRecursiveASTVisitor.h>
  <clang/AST/ExprCXX.h> <clang/AST/OpenACCClause.h> <clang/AST/StmtCXX.h>
  <clang/AST/StmtOpenACC.h> <clang/AST/TypeLoc.h> <clang/Basic/SourceManager.h>
  <clang/Lex/Preprocessor.h> <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h>
  <llvm/ADT/StringExtras.h> <llvm/Support/FormatVariadic.h> <deque> <map> <set>)

# add_clang_layer(name [layers it uses...]): the .cpp files under the current folder.
function(add_clang_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN} Acc2CudaClang)
  target_precompile_headers(${name} REUSE_FROM Acc2CudaPrecompiled)
endfunction()
