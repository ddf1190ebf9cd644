// The calls that lead to the emulator and the simulator.

#include "Device/Driver.h"
#include "Exports.h"
#include "Settings.h"

void acc2cuda_use_emulator() {
  acc2cuda::runtime::chooseDriver(acc2cuda::cuda::emulatorTable(),
                                  /*Emulated=*/true);
}

const void *acc2cuda_simulator() {
  return acc2cuda::runtime::settings().Simulate
             ? &acc2cuda::cuda::simulatorTable()
             : nullptr;
}
