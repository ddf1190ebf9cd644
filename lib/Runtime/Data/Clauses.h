// The data clauses of one directive, and the pieces of memory that they name.

#ifndef ACC2CUDA_RUNTIME_DATA_CLAUSES_H
#define ACC2CUDA_RUNTIME_DATA_CLAUSES_H

#include "Device/PresentTable.h"
#include "Exports.h"
#include "Tools/Events.h"

#include <span>

namespace acc2cuda::runtime {

using Bounds = std::span<const acc2cuda_bound>;

/// Memory that one mapping holds. A clause is one piece, followed by one for
/// each row if it goes through an array of pointers.
struct Piece {
  unsigned Action = 0;
  const char *Name = nullptr;
  /// From the first byte to the last, with any gaps between rows.
  HostRange Host;
  /// Element 0.
  HostPtr Base = 0;
  /// The pointer that holds Base, or 0.
  HostPtr Holder = 0;
  /// The bounds that leave gaps, in Clauses::Strides, and the bytes between
  /// two gaps.
  unsigned FirstStride = 0;
  unsigned StrideCount = 0;
  std::size_t RunBytes = 0;
  /// An array of pointers, which we fill in ourselves.
  bool IsRowTable = false;
  /// From acc2cuda_result.
  bool IsResult = false;

  /// What entering the directive found.
  Mapping *Mapped = nullptr;
  DevicePtr DeviceBase = 0;
  bool Created = false;
  bool Attached = false;

  [[nodiscard]] Subject subject() const {
    return {Name, (Action & ACC2CUDA_IMPLICIT) != 0};
  }
};

class Clauses {
public:
  void addObject(const Site &Where, unsigned Action, const char *Name,
                 HostPtr Object, std::size_t Bytes);
  void addSection(const Site &Where, unsigned Action, const char *Name,
                  HostPtr Base, HostPtr Holder, Bounds Shape);
  void clear();

  /// Calls `Visit` with each stretch of the piece that has no gap.
  template <class Visitor>
  void forEachRun(const Piece &P, Visitor Visit) const {
    forEachStart(P.Host.Begin,
                 Bounds(Strides).subspan(P.FirstStride, P.StrideCount),
                 [&](HostPtr Start) { Visit(rangeAt(Start, P.RunBytes)); });
  }

  std::vector<Piece> Pieces;
  /// The first piece of each clause.
  std::vector<unsigned> Heads;

private:
  template <class Visitor>
  static void forEachStart(HostPtr First, Bounds Shape, const Visitor &Visit) {
    if (Shape.empty()) {
      Visit(First);
      return;
    }
    for (long long I = 0; I < Shape[0].length; ++I)
      forEachStart(First + I * Shape[0].stride, Shape.subspan(1), Visit);
  }

  void addPieces(const Site &Where, Piece P, Bounds Shape);
  void measure(const Site &Where, Piece &P, Bounds Shape);
  void finishClause(const Site &Where, std::size_t Head);

  std::vector<acc2cuda_bound> Strides;
};

} // namespace acc2cuda::runtime

#endif
