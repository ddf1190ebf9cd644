// Every stage of some device code, with the user's line for each of its lines.
// The JSON file, the listing, the page and the advice are all drawn from this.

#ifndef ACC2CUDA_INSPECT_SOURCEMAP_H
#define ACC2CUDA_INSPECT_SOURCEMAP_H

#include "acc2cuda/Emit/Translation.h"
#include "llvm/ADT/StringRef.h"

#include <compare>
#include <map>
#include <optional>

namespace acc2cuda {

/// A line of one of the map's files; line 0 means none.
struct Origin {
  unsigned File = 0;
  unsigned Line = 0;
  friend auto operator<=>(const Origin &, const Origin &) = default;
};

/// An instruction, label or other line worth showing.
struct StageLine {
  /// Counted from 1 in the stage's own text.
  unsigned Number = 0;
  std::string Text;
  Origin From;
  /// The kernel or routine whose body it is in. Not known for CUDA.
  std::string Function;
};

/// What ptxas says that a kernel uses.
struct Resources {
  unsigned Registers = 0;
  unsigned SharedBytes = 0;
  unsigned StackBytes = 0;
  unsigned SpillStoreBytes = 0;
  unsigned SpillLoadBytes = 0;
};

struct SourceMap {
  struct File {
    std::string Name;
    /// Empty if the file can no longer be read.
    std::vector<std::string> Lines;
  };

  std::vector<File> Files;
  std::vector<KernelSummary> Kernels;
  std::vector<RemarkLine> Remarks;
  std::map<std::string, Resources> Used;
  std::vector<StageLine> Cuda, Llvm, Ptx, Sass;
  /// Of the SASS and the resources: 90 for sm_90.
  unsigned Architecture = 0;
  /// Why there is no SASS, if there is none.
  std::string SassMissing;

  /// The index of a file, which is added and read if it is new. A name from
  /// plainPath() finds the file that it was made from.
  unsigned file(llvm::StringRef Name);
  Origin origin(const SourceLine &Where) const;
  llvm::StringRef text(Origin Where) const;
  const KernelSummary *kernel(llvm::StringRef Name) const;

private:
  std::map<std::string, unsigned> Indices;
};

/// The finished texts of the stages. Any may be empty.
struct StageTexts {
  const CudaFile &Cuda;
  /// What locations call the CUDA file, if it has no lines of the user's.
  llvm::StringRef CudaPath;
  llvm::StringRef Llvm, Ptx, Sass;
  /// The output of `ptxas -v`.
  llvm::StringRef Assembler;
};

/// Adds the stages to \p Map, which has its kernels and remarks.
void readStages(SourceMap &Map, const StageTexts &Texts);

/// The absolute \p Path as PTX can hold it, in ASCII and with no escapes.
std::string plainPath(llvm::StringRef Path);

} // namespace acc2cuda

#endif
