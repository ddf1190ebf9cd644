// Just enough reading of PTX to count and follow its memory accesses.

#ifndef ACC2CUDA_LIB_INSPECT_PTX_H
#define ACC2CUDA_LIB_INSPECT_PTX_H

#include "acc2cuda/Inspect/SourceMap.h"
#include "llvm/ADT/SmallVector.h"

namespace acc2cuda {

struct PtxInstruction {
  explicit PtxInstruction(llvm::StringRef Text);

  /// `ld.global.f32`.
  llvm::StringRef Opcode;
  bool Predicated = false;
  /// The registers that it writes, and those that it reads.
  llvm::SmallVector<llvm::StringRef> Results, Operands;
  /// What stands in brackets: `%rd4+8`.
  llvm::StringRef Address;

  bool loadsGlobal() const { return accessesGlobal("ld."); }
  bool storesGlobal() const { return accessesGlobal("st."); }
  /// The user's name for the parameter of \p Kernel that it loads, if any.
  llvm::StringRef parameter(const KernelSummary *Kernel) const;

private:
  bool accessesGlobal(llvm::StringRef Prefix) const;
};

struct AccessCount {
  unsigned Loads = 0;
  unsigned Stores = 0;
  void add(const StageLine &Ptx);
};

} // namespace acc2cuda

#endif
