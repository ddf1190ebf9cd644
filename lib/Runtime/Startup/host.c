/* Linked into a program that was built for the host or multicore alone. */
#include <acc2cuda/module.h>

__attribute__((constructor(101))) static void useHost(void) {
  acc2cuda_use_host();
}
