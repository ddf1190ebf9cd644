// What the command line asks for.

#ifndef ACC2CUDA_DRIVER_SETTINGS_H
#define ACC2CUDA_DRIVER_SETTINGS_H

#include "acc2cuda/Frontend/Options.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace acc2cuda {

/// What compiles the generated CUDA.
enum class Route { Clang, Nvcc, Emulator };

/// A form of the translated file that `--emit` writes and `-keepgpu` keeps.
enum class Stage { Cuda, Host, Llvm, Ptx, Cubin, Sass, Listing, Html, Json };

struct DeviceSettings {
  Route Compiler = Route::Clang;
  /// 75 for `cc75`. Empty asks for the oldest that the toolkit supports.
  std::set<unsigned> Architectures;
  bool AllArchitectures = false;
  bool NativeArchitecture = false;
  /// `-g`: the program is to be run under a debugger.
  bool Debug = false;
  bool LineInfo = false;
  bool FastMath = false;
  bool FusedMultiplyAdd = true;
  bool FlushToZero = false;
  bool PrintResources = false;
  bool Managed = false;
  bool BoundsCheck = false;
  bool RaceCheck = false;
  bool AutoCompare = false;
  bool Time = false;
  unsigned MaxRegisters = 0;
  /// A user's edited copy of the generated CUDA.
  std::string Replacement;
};

struct Settings {
  /// Off under the names in compat/ until a flag turns it on.
  bool OpenAcc = true;
  bool LinkAsCxx = false;
  TranslateOptions Translate;
  DeviceSettings Device;

  std::optional<Stage> Emit;
  bool Keep = false;
  /// Empty keeps the files beside the output.
  std::string KeepFolder;
  std::string LinkedListing;
  bool AccelRemarks = false;
  bool PerfRemarks = false;

  std::string CudaPath;
  bool CudaRuntime = false;
  std::vector<std::string> CudaLibraries;
  bool OpenMp = false;
  bool StaticRuntime = false;

  bool Verbose = false;
  bool PrintHelp = false;
  bool PrintVersion = false;
  bool PrintIncludeFolder = false;

  /// The rest of the command line, in Clang's spelling.
  std::vector<std::string> ClangArguments;
};

} // namespace acc2cuda

#endif
