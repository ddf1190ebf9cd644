// launch X,Y,Z X,Y,Z KERNEL...: runs kernels in turn, on that grid and block.
// Each may take as many of these parameters as it needs:
//   4096 bytes of device memory, which last from one kernel to the next
//   a host pointer
//   an acc::reduction into the device memory
//   1024 bytes of scratch memory for each thread
#include <acc2cuda/runtime.h>
#include <stdio.h>

ACC2CUDA_MODULE("launch.c");

int main(int argc, char **argv) {
  static char memory[4096];
  static acc2cuda_kernel kernels[32];
  int grid[3] = {1, 1, 1}, block[3] = {1, 1, 1};
  sscanf(argv[1], "%d,%d,%d", grid, grid + 1, grid + 2);
  sscanf(argv[2], "%d,%d,%d", block, block + 1, block + 2);

  ACC2CUDA_REGION(r, "launch.c", 1);
  acc2cuda_object(r, ACC2CUDA_CREATE, "memory", memory, sizeof memory);
  acc2cuda_enter(r);
  for (int i = 3; i < argc; ++i) {
    if (block[0] > 1)
      acc2cuda_block(r, block[0], block[1], block[2]);
    for (int axis = 0; axis < 3; ++axis)
      acc2cuda_gangs(r, axis, grid[axis]);
    acc2cuda_arg_address(r, "memory", memory, 0);
    ACC2CUDA_ARG(r, int *, &argc);
    acc2cuda_arg_reduction(r, "memory", memory, 1024);
    acc2cuda_arg_scratch(r, ACC2CUDA_PER_THREAD, 1024);
    kernels[i] = (acc2cuda_kernel){&acc2cuda_this_module, argv[i], 1};
    acc2cuda_launch(r, &kernels[i]);
  }
}
