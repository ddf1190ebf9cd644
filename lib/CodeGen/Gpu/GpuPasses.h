// What nvcc does to kernels, and LLVM's own pipeline leaves undone.

#ifndef ACC2CUDA_LIB_CODEGEN_GPU_GPUPASSES_H
#define ACC2CUDA_LIB_CODEGEN_GPU_GPUPASSES_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace acc2cuda {

void addGpuPasses(llvm::PassBuilder &Builder);

} // namespace acc2cuda

#endif
