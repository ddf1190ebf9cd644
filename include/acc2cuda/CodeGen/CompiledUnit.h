// One file's device code, compiled but not yet linked. An object carries it in
// its image, so that a later link can resolve calls between files.

#ifndef ACC2CUDA_CODEGEN_COMPILEDUNIT_H
#define ACC2CUDA_CODEGEN_COMPILEDUNIT_H

#include "acc2cuda/Emit/Translation.h"
#include "acc2cuda/Runtime/Image.h"
#include "acc2cuda/Toolchain/Toolkit.h"

#include <deque>
#include <map>

namespace acc2cuda {

struct CompiledUnit {
  Route Compiler = Route::Clang;
  std::string Tag;
  std::string Source;
  std::vector<std::string> SourceFiles;
  /// Of each of those. Older objects have neither these nor the remarks.
  std::vector<std::string> Hashes;
  /// Of its CUDA; see fingerprintOf.
  std::string Fingerprint;
  std::vector<KernelSummary> Kernels;
  std::vector<RemarkLine> Remarks;
  /// Only with `-keepgpu` or `-g`, since it shows the source.
  CudaFile Cuda;
  /// Unoptimised bitcode, or PTX from nvcc, with the user's lines.
  std::string Code;

  /// As the command line gave them when the file was compiled.
  std::set<unsigned> Architectures;
  /// What it was compiled for if that named none.
  unsigned DefaultArchitecture = OldestArchitecture;
  /// In ptxas's spelling, though only `--fmad` is passed to it as it is.
  std::vector<std::string> AssemblerFlags;
  bool Debug = false;
  bool LineInfo = false;
  bool RaceCheck = false;
  bool Managed = false;

  /// Symbols that other files may use.
  std::set<std::string> Functions;
  std::set<std::string> Variables;
  /// Kernels and `static` variables: another file's may have the same name.
  std::set<std::string> Private;
  /// Symbols that another file must define, each with a function that uses it.
  std::map<std::string, std::string> Needed;

  unsigned oldestArchitecture() const {
    return Architectures.empty() ? DefaultArchitecture : *Architectures.begin();
  }
  /// From `maxregcount`; 0 without.
  unsigned maxRegisters() const;
  /// The name of a private symbol once files are linked together.
  std::string linkedName(llvm::StringRef Name) const {
    return Name.str() + image::TagSeparator + Tag;
  }
};

/// Whether every GPU program may use \p Symbol without defining it.
bool isBuiltIn(llvm::StringRef Symbol);

/// Collects an image's parts, and owns their bytes.
class ImageWriter {
public:
  void add(image::PartKind Kind, std::string Bytes, unsigned Architecture = 0);
  void add(const CompiledUnit &Unit);
  std::string write() const { return image::write(Parts); }

private:
  std::deque<std::string> Storage;
  std::vector<image::Part> Parts;
};

/// The units of all objects that went into the linked file \p Path.
llvm::Expected<std::vector<CompiledUnit>> readUnits(llvm::StringRef Path);

} // namespace acc2cuda

#endif
