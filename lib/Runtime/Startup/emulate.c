/* Linked into a program under -gpu=emulate, whatever its files hold. */
#include <acc2cuda/module.h>

__attribute__((constructor(101))) static void useEmulator(void) {
  acc2cuda_use_emulator();
}
