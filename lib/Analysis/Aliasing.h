// When two accesses can be to the same bytes.

#ifndef ACC2CUDA_LIB_ANALYSIS_ALIASING_H
#define ACC2CUDA_LIB_ANALYSIS_ALIASING_H

#include "Accesses.h"

namespace acc2cuda {

struct Overlap {
  bool Possible = true;
  /// They overlap only if each pair of subscripts is equal.
  std::vector<std::pair<Polynomial, Polynomial>> Subscripts;
  /// They go through different pointers or arrays, which may be apart.
  bool DifferentBases = false;
};

class Aliasing {
public:
  explicit Aliasing(const Unit &U) : U(U) {}

  Overlap overlapOf(const MemoryAccess &A, const MemoryAccess &B);

private:
  /// \p Typed: the rules of strict aliasing hold for both.
  Overlap overlapOf(const Place &A, const Place &B, bool Typed);
  bool excludes(const Place &Restricted, const Place &Other);

  const Unit &U;
};

} // namespace acc2cuda

#endif
