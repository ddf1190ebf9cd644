// In a file of its own, so that a static link takes the emulator only if the
// program asks for it.

#include "Device/Driver.h"
#include "Exports.h"

void acc2cuda_use_emulator() {
  acc2cuda::runtime::chooseDriver(acc2cuda::cuda::emulatorTable(),
                                  /*Emulated=*/true);
}
