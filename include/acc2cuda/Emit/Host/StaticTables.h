#ifndef ACC2CUDA_EMIT_HOST_STATICTABLES_H
#define ACC2CUDA_EMIT_HOST_STATICTABLES_H

#include "acc2cuda/Analysis/StaticData.h"
#include "acc2cuda/Analysis/StaticEscapes.h"

namespace acc2cuda {

/// The host code that tells the runtime of pointers between static objects.
class StaticTables {
public:
  explicit StaticTables(const Unit &U) : U(U) {}

  /// For a region, before it is entered.
  std::string call(const StaticData &Data);
  /// Those that take two files to see, for the runtime to warn of.
  std::string escapes(llvm::ArrayRef<StaticEscape> All, bool InRegion);

  /// What those calls need at the top of the file, and in its constructor.
  std::string Declarations, Registrations;

private:
  void includeHeader();
  std::string addressOf(const StaticData &Data, unsigned Position);

  const Unit &U;
  llvm::DenseMap<const void *, std::string> Addresses;
};

} // namespace acc2cuda

#endif
