// The lane that `shfl.sync` reads, as the PTX manual computes it.

#ifndef ACC2CUDA_LIB_EMULATOR_SHUFFLE_H
#define ACC2CUDA_LIB_EMULATOR_SHUFFLE_H

#include "acc2cuda/Emulator/Program.h"
#include "acc2cuda/Runtime/GpuLimits.h"

#include <optional>

namespace acc2cuda::emulator {

/// Nothing if it is out of range; a lane then keeps its own value.
inline std::optional<unsigned> sourceLane(WarpOperation Operation, int Self,
                                          std::uint32_t Operand,
                                          std::uint32_t Segment) {
  const int Lane = int(Operand % gpu::WarpSize);
  const int SegmentMask = int((Segment >> 8) % gpu::WarpSize);
  const int First = Self & SegmentMask;
  const int Last = First | (int(Segment % gpu::WarpSize) & ~SegmentMask);
  const bool IsUp = Operation == WarpOperation::ShuffleUp;
  const int Source = IsUp                                      ? Self - Lane
                     : Operation == WarpOperation::ShuffleDown ? Self + Lane
                     : Operation == WarpOperation::ShuffleXor
                         ? Self ^ Lane
                         : First | (Lane & ~SegmentMask);
  if (IsUp ? Source < Last : Source > Last)
    return std::nullopt;
  return Source;
}

} // namespace acc2cuda::emulator

#endif
