// When two accesses can be to the same bytes.

#ifndef ACC2CUDA_LIB_ANALYSIS_ALIASING_H
#define ACC2CUDA_LIB_ANALYSIS_ALIASING_H

#include "Accesses.h"
#include "acc2cuda/Analysis/Effects.h"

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
  /// \p IsSheltered is as in LoopSetting.
  Aliasing(const Unit &U, SymbolTable &Symbols, const Effects &Region,
           std::function<bool(const clang::VarDecl *)> IsSheltered)
      : U(U), Symbols(Symbols), Region(Region),
        IsSheltered(std::move(IsSheltered)) {}

  Overlap overlapOf(const MemoryAccess &A, const MemoryAccess &B);
  /// Accesses with the same number overlap those from other variables alike,
  /// and whatever their subscripts. Not every access has one.
  std::optional<unsigned> kindOf(const MemoryAccess &Access);

  /// An element of an array that a loop runs through, which no lone scalar is.
  bool isSwept(const Place &Where) const;

private:
  /// \p Typed: the rules of strict aliasing hold for both.
  Overlap overlapOf(const Place &A, const Place &B, bool Typed);
  bool excludes(const Place &Restricted, const Place &Other);

  bool mayLeadTo(const clang::VarDecl *Scalar, const Place &Pointer) const;

  const Unit &U;
  SymbolTable &Symbols;
  const Effects &Region;
  std::function<bool(const clang::VarDecl *)> IsSheltered;
  std::map<std::tuple<const void *, const void *, size_t, unsigned>, unsigned>
      Kinds;
};

} // namespace acc2cuda

#endif
