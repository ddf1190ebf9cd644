#include "acc2cuda/Emit/Text/HeaderParts.h"

#include "CudaLibrary.h"
#include "CudaNames.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/LangStandard.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace clang;

namespace acc2cuda {

/// The headers of reshaped kernels, which include all that they need.
static bool standsAlone(StringRef Header) {
  static const WordSet Names("bins packs scans strips tiles");
  return Header == "acc2cuda/device.cuh" ||
         (Header.consume_front("acc2cuda/device/") &&
          Header.consume_back(".cuh") && Names.contains(Header));
}

static bool includesOthers(StringRef Text) {
  return any_of(drop_begin(split(Text, "#include")), [](StringRef Rest) {
    return !Rest.consume_front(" <") || !standsAlone(Rest.split('>').first);
  });
}

/// The part that has `acc::Name`. `HELPERS` is all of them.
static StringRef partWithHelper(StringRef Name) {
  static const WordSet InOwnHeader(R"(
    bins cache line pack packs progress reach scan strip striped_packs take_turn
    tile)");
  static const WordSet Loops(R"(
    block broadcast sync trips_above trips_below trips_down_to trips_up_to
    vector warp)");
  static const WordSet Reductions(R"(
    add bit_and bit_or bit_xor identity logical_and logical_or max min multiply
    reduce reduce_grid reduction)");
  return InOwnHeader.contains(Name)  ? ""
         : Loops.contains(Name)      ? "LOOPS"
         : Reductions.contains(Name) ? "REDUCTIONS"
                                     : "HELPERS";
}

/// The part that may have a global \p Name, if any.
static StringRef partWithGlobal(StringRef Name) {
  static const WordSet Instructions(R"(
    ceil copysign fabs floor fma fmax fmin nan nearbyint rint sqrt trunc)");
  static const WordSet OtherMath(R"(
    abs min max signbit isnan isinf isfinite HUGE_VAL HUGE_VALF INFINITY NAN)");
  static const WordSet Language(R"(
    __align__ __constant__ __device__ __forceinline__ __global__
    __grid_constant__ __host__ __launch_bounds__ __restrict__ __shared__
    __syncthreads)");
  if (isMathFunction(Name))
    return Instructions.contains(Name) ||
                   Instructions.contains(Name.drop_back())
               ? "MATH"
               : "LIBDEVICE";
  if (OtherMath.contains(Name) || Name.starts_with("M_") ||
      Name.starts_with("FP_"))
    return "MATH";
  if (Name.starts_with("__") && Name.ends_with("f"))
    return "LIBDEVICE";
  if (Name.starts_with("atomic") ||
      (Name.starts_with("__") && !Language.contains(Name)))
    return "INTRINSICS";
  return Name.contains('_') && isDeviceMacro(Name) ? "LIMITS" : "";
}

std::vector<std::string> unusedHeaderParts(const CudaFile &File) {
  const StringRef Text = File.Text;
  // An edited file, another header or a pasted name could use anything.
  if (File.Lines.empty() || includesOthers(Text) || Text.contains("##"))
    return {};
  auto InWord = [](char C) { return isAsciiIdentifierContinue(C); };
  std::set<StringRef> Unused{"HELPERS", "INTRINSICS", "LIBDEVICE", "LIMITS",
                             "LOOPS",   "MATH",       "REDUCTIONS"};
  for (StringRef Rest = Text; !Rest.empty();
       Rest = Rest.drop_while(InWord).drop_until(InWord)) {
    if (Rest.consume_front("acc::"))
      Unused.erase(partWithHelper(Rest.take_while(InWord)));
    // `acc::max` calls `fmax`, which the global `max` brings.
    Unused.erase(partWithGlobal(Rest.take_while(InWord)));
  }
  std::vector<std::string> Flags;
  for (const StringRef Part : Unused)
    Flags.push_back(("-DACC2CUDA_WITHOUT_" + Part).str());
  return Flags;
}

constexpr StringRef LanguageStart = "// Compiled with -std=";
constexpr StringRef NoAccessControl = " -fno-access-control";

std::string languageLine(StringRef Standard, bool IgnoresAccess) {
  return (LanguageStart + Standard + (IgnoresAccess ? NoAccessControl : "") +
          "\n")
      .str();
}

static StringRef languageOf(const CudaFile &File) {
  return StringRef(File.Text).split(LanguageStart).second.split('\n').first;
}

StringRef standardOf(const CudaFile &File) {
  const StringRef Name = languageOf(File).take_until(isWhitespace);
  return LangStandard::getLangStandardForName(Name) ? Name : "";
}

bool includesLibraries(const CudaFile &File) {
  return StringRef(File.Text).contains(("<" + LibraryHeader + ">").str());
}

std::vector<std::string> languageFlags(const CudaFile &File) {
  const StringRef Standard = standardOf(File);
  std::vector<std::string> Flags{
      "-std=" + (Standard.empty() ? "gnu++20" : Standard).str()};
  // This lets device code call host functions, as a library's are, and has
  // Clang compile those that it reaches. They keep the meaning that they have
  // on the host, since no overload differs by where it runs.
  if (!Standard.empty() || includesLibraries(File))
    llvm::append_values(Flags, "-Xclang", "--hipstdpar");
  if (languageOf(File).contains(NoAccessControl))
    Flags.emplace_back("-fno-access-control");
  // As device functions, constexpr ones could not hold `try` or `throw`.
  if (includesLibraries(File))
    llvm::append_values(Flags, "-DACC2CUDA_WITH_LIBRARIES", "-Xclang",
                        "-fno-cuda-host-device-constexpr",
                        "-fcomplex-arithmetic=improved");
  return Flags;
}

bool isInLibdevice(StringRef Name) {
  return isMathFunction(Name) && !Name.starts_with("nan") &&
         !Name.starts_with("scalbln");
}

} // namespace acc2cuda
