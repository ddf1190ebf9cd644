// What the driver's functions share.

#ifndef ACC2CUDA_LIB_EMULATOR_DRIVER_H
#define ACC2CUDA_LIB_EMULATOR_DRIVER_H

#include "Machine.h"

namespace acc2cuda::emulator {

using cuda::DevicePtr;

/// Made by init and never destroyed, since exit handlers call the driver.
extern Machine *System;

/// For the functions that give an attribute.
template <class Key>
Result
lookUp(Key Wanted,
       std::initializer_list<std::pair<std::type_identity_t<Key>, int>> All,
       int *Value) {
  for (const auto &[Known, Its] : All) {
    if (Known == Wanted) {
      *Value = Its;
      return Result::Success;
    }
  }
  return Result::InvalidValue;
}

} // namespace acc2cuda::emulator

#endif
