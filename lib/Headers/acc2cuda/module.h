/* How a translated file names its device code and its kernels. */
#ifndef ACC2CUDA_MODULE_H
#define ACC2CUDA_MODULE_H

/* Changes whenever objects and the runtime stop understanding each other. */
#define ACC2CUDA_ABI_VERSION 1

typedef struct acc2cuda_module {
  unsigned version;
  const char *source;
  void *state; /* the runtime's */
} acc2cuda_module;

typedef struct acc2cuda_kernel {
  acc2cuda_module *module;
  const char *name;
  int line;
  void *state; /* the runtime's */
} acc2cuda_kernel;

/* Once in each translated file that has device code, at file scope. */
#define ACC2CUDA_MODULE(source)                                                \
  static acc2cuda_module acc2cuda_this_module = {ACC2CUDA_ABI_VERSION, source, \
                                                 0}

#define ACC2CUDA_KERNEL(name, line)                                            \
  static acc2cuda_kernel name = {&acc2cuda_this_module, #name, line, 0}

#endif
