#include "acc2cuda/Emit/Text/HeaderParts.h"

#include "CudaLibrary.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace acc2cuda {

static bool isFromMathHeader(StringRef Word) {
  static const WordSet Others(R"(
    abs min max signbit isnan isinf isfinite HUGE_VAL HUGE_VALF INFINITY NAN)");
  return isMathFunction(Word) || Others.contains(Word) ||
         Word.starts_with("M_") || Word.starts_with("FP_") ||
         (Word.starts_with("__") && Word.ends_with("f"));
}

std::vector<std::string> unusedHeaderParts(const CudaFile &File) {
  const StringRef Text = File.Text;
  // An edited file, another header or a pasted name could use anything.
  if (File.Lines.empty() || Text.count("#include") > 1 || Text.contains("##"))
    return {};
  auto InWord = [](char C) { return isAsciiIdentifierContinue(C); };
  bool Math = false;
  for (StringRef Rest = Text; !Rest.empty() && !Math;
       Rest = Rest.drop_while(InWord).drop_until(InWord))
    Math = isFromMathHeader(Rest.take_while(InWord));

  std::vector<std::string> Flags;
  if (!Math)
    Flags.emplace_back("-DACC2CUDA_WITHOUT_MATH");
  if (!Text.contains("acc::"))
    Flags.emplace_back("-DACC2CUDA_WITHOUT_HELPERS");
  return Flags;
}

} // namespace acc2cuda
