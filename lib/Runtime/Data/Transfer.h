// Moves the data of a clause, and the values of attached pointers.

#ifndef ACC2CUDA_RUNTIME_DATA_TRANSFER_H
#define ACC2CUDA_RUNTIME_DATA_TRANSFER_H

#include "Clauses.h"
#include "Device/Work.h"

namespace acc2cuda::runtime {

enum class Direction : unsigned char { ToDevice, ToHost };

bool isWritable(HostPtr Address);

/// Copies what `P` shares with `M`. Attached pointers keep their values on
/// both sides, and read-only host memory is left alone.
void transfer(Work &W, const Clauses &Data, const Piece &P, const Mapping &M,
              Direction Way);

/// The attach and detach actions of OpenACC 2.7.2. Neighbouring pointers are
/// written by one copy.
class PointerUpdates {
public:
  explicit PointerUpdates(Work &W) : W(W) {}

  /// False if the pointer is not present.
  bool attach(HostPtr Holder, DevicePtr Target);
  void detach(HostPtr Holder, bool Finalize);
  void flush();

private:
  void write(const Mapping &In, HostPtr Holder, DevicePtr Value);

  Work &W;
  const Mapping *Pending = nullptr;
  DevicePtr Start = 0;
  std::vector<DevicePtr> Values;
};

} // namespace acc2cuda::runtime

#endif
