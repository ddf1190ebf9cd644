/* Linked into a program under -ta=time. */
#include <acc2cuda/module.h>

__attribute__((constructor(101))) static void useTiming(void) {
  acc2cuda_use_timing();
}
