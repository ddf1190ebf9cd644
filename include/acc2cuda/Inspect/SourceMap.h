// Every stage of some device code, with the user's line for each of its lines.
// The JSON file, the listing, the page and the advice are all drawn from this.

#ifndef ACC2CUDA_INSPECT_SOURCEMAP_H
#define ACC2CUDA_INSPECT_SOURCEMAP_H

#include "acc2cuda/Emit/Translation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <compare>
#include <map>
#include <optional>
#include <set>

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

/// The runs of lines that are in one function, or in none.
std::vector<llvm::MutableArrayRef<StageLine>>
splitByFunction(llvm::MutableArrayRef<StageLine> Lines);

/// What ptxas says that a kernel uses.
struct Resources {
  unsigned Registers = 0;
  unsigned SharedBytes = 0;
  unsigned StackBytes = 0;
  unsigned SpillStoreBytes = 0;
  unsigned SpillLoadBytes = 0;
};

/// The simulator's counts, by their names in a profile.
struct Counts : std::map<std::string, uint64_t> {
  using map::map;
  uint64_t of(const std::string &Name) const {
    return contains(Name) ? at(Name) : 0;
  }
  Counts &operator+=(const Counts &More) {
    for (const auto &[Name, Count] : More)
      (*this)[Name] += Count;
    return *this;
  }
};

struct KernelCounts {
  Counts Total;
  std::map<Origin, Counts> Lines;
  /// The lines on which the simulator remarked.
  std::set<Origin> Wasteful;
};

/// A remark, and the kernels that it is about.
struct KernelRemark : RemarkLine {
  KernelRemark(RemarkLine Line, std::set<std::string> Kernels = {})
      : RemarkLine(std::move(Line)), Kernels(std::move(Kernels)) {}
  /// One from the source has none until addAdvice.
  std::set<std::string> Kernels;
};

/// What a kernel was compiled from, which a profile must agree with.
struct Compilation {
  /// The file that the compiler was given, without its folder.
  std::string Source;
  /// See fingerprintOf. Empty for an older object.
  std::string Fingerprint;
};

struct SourceMap {
  struct File {
    std::string Name;
    /// Empty if the file can no longer be read.
    std::vector<std::string> Lines;
    std::string Hash;
  };

  /// The file or the program.
  std::string Name;
  std::vector<File> Files;
  std::vector<KernelSummary> Kernels;
  std::vector<KernelRemark> Remarks;
  /// By the kernel's name, as are the next two.
  std::map<std::string, Compilation> Compiled;
  std::map<std::string, Resources> Used;
  /// Only of those that ran.
  std::map<std::string, KernelCounts> Profile;
  std::vector<StageLine> Cuda, Llvm, Ptx, Sass;
  /// Of the SASS and the resources: 90 for sm_90.
  unsigned Architecture = 0;
  /// Why there is no SASS, if there is none.
  std::string SassMissing;

  /// The index of a file, which is added and read if it is new.
  unsigned file(llvm::StringRef Name) { return file(Name, Name); }
  /// For a file that a prefix map has renamed.
  unsigned file(llvm::StringRef Name, llvm::StringRef RealName);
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

/// A kernel's name without what a link of several files adds to it.
llvm::StringRef withoutTag(llvm::StringRef Kernel);

/// \p Path from the root, with no `.` in it.
std::string absolutePath(llvm::StringRef Path);

/// Tells one text of a file from another. Empty if it cannot be read.
std::string hashOfFile(llvm::StringRef Path);

/// A hash of the device code of \p Source and of its lines. It changes with any
/// header, macro or flag that changes the CUDA, but not with the folder.
std::string fingerprintOf(llvm::StringRef Source, const CudaFile &Cuda);

} // namespace acc2cuda

#endif
