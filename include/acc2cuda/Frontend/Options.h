// What the command line tells the translator.

#ifndef ACC2CUDA_FRONTEND_OPTIONS_H
#define ACC2CUDA_FRONTEND_OPTIONS_H

#include <map>
#include <string>
#include <vector>

namespace acc2cuda {

/// What becomes of a form that only PGI and NVHPC accept.
enum class Strictness { Accept, Warn, Refuse };

enum class DefaultClause { Unspecified, None, Present };

struct TranslateOptions {
  Strictness Dialect = Strictness::Accept;
  /// Compute regions become kernels. Off for `-acc=host` and `-acc=multicore`.
  bool Gpu = true;
  /// The host version of a region spreads its gangs over OpenMP threads.
  bool Multicore = false;
  /// `-mp`: the program's own OpenMP directives count.
  bool OpenMp = false;
  /// Loops not known to be independent are analysed. Off for `-acc=noautopar`.
  bool AutoParallel = true;
  /// `-acc=defnone`, `-acc=defpresent`: what stands for a missing `default`.
  DefaultClause Default = DefaultClause::Unspecified;
  /// `-gpu=tripcount:host`: a kernel's outer loops must be counted on the host.
  bool HostTripCounts = false;
  /// `-Msafeptr`: different pointers never reach the same memory.
  bool SafePointers = false;
  /// Off for `-fno-strict-aliasing`. Taken from Clang's own options.
  bool StrictAliasing = true;
  /// `-gpu=boundscheck`: kernels check subscripts against the mapped sections.
  bool BoundsCheck = false;
  /// `-gpu=autocompare`: each region also runs on the host.
  bool AutoCompare = false;
  /// Off for `-gpu=plain`, and for an edited file that has no reshaped kernel.
  bool Reshapes = true;
  /// Of the rules for reshaping; an earlier one for a file edited under it.
  int ReshapingEdition = 2;
  /// `-gpu=fastmath`: scans and bins may add floats in another order.
  bool ReordersFloats = false;
  /// `-gpu=nollvm`: nvcc compiles the `.cu`, and takes less of a library.
  bool Nvcc = false;
  /// `--emit=plan`.
  bool DumpsPlan = false;
  /// `-gpu=use:` names a file from the first release, which did not record its
  /// launches. The kernels are the file's; the host must call them as it did.
  bool FirstReleaseLaunches = false;
  /// The tokens of the parameters of each kernel in any edited file.
  std::map<std::string, std::vector<std::string>> EditedParameters;
};

} // namespace acc2cuda

#endif
