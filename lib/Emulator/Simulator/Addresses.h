// The address spaces of a thread, and where the bytes of an access really are.
//
// Global and constant memory have the device's addresses. The other spaces
// start at zero, and appear among generic addresses in a window each.

#ifndef ACC2CUDA_LIB_EMULATOR_SIMULATOR_ADDRESSES_H
#define ACC2CUDA_LIB_EMULATOR_SIMULATOR_ADDRESSES_H

#include "Code.h"

namespace acc2cuda::simulator {

constexpr Word SharedWindow = Word(0xf1) << 56, ParamWindow = Word(0xf2) << 56,
               LocalWindow = Word(0xf3) << 56, CodeWindow = Word(0xf4) << 56;

/// Each thread of a block has a window, so that a stray pointer shows.
inline Word localWindowOf(unsigned Rank) {
  return LocalWindow + (Word(Rank) << 32);
}
/// Local memory starts here, so that no variable is at null.
constexpr Word FirstLocalAddress = 256;

/// Shared variables lie far apart, so that an overrun misses them all. Each
/// starts in the first bank.
constexpr unsigned SharedSpacingBits = 18;
constexpr Word SharedMargin = 1 << 15;
inline Word sharedAddressOf(unsigned Variable) {
  return (Word(Variable) << SharedSpacingBits) + SharedMargin;
}

/// The space that a generic address is in; Global for constant memory too.
inline Space spaceOf(Word Generic) {
  switch (Generic >> 56 << 56) {
  case SharedWindow:
    return Space::Shared;
  case ParamWindow:
    return Space::Param;
  case LocalWindow:
    return Space::Local;
  default:
    return Space::Global;
  }
}

enum class Use { Read, Write, Update };

/// Checks and counts the access that \p S makes.
void locate(Warp &W, const Step &S, Mask Lanes, Use How,
            PerLane<char *> &Bytes);
/// Checks a read at a generic address that the driver makes for a thread.
const char *locateRead(Warp &W, unsigned Lane, Word Address, Word Bytes);

} // namespace acc2cuda::simulator

#endif
