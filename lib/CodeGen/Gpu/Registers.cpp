#include "Registers.h"

#include "acc2cuda/Runtime/GpuLimits.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace acc2cuda {

/// What `.maxnreg`, `.maxntid` or `.reqntid` allows, if \p Line is one.
static unsigned limitIn(StringRef Line) {
  const auto [Directive, Rest] = getToken(Line);
  unsigned Product = 1;
  for (StringRef Number : split(Rest, ','))
    if (unsigned Factor = 0; to_integer(Number.trim(), Factor) && Factor)
      Product *= Factor;
  if (Directive == ".maxntid" || Directive == ".reqntid")
    return gpu::registersThatFit(
        std::clamp<unsigned>(Product, 1, gpu::MostThreads));
  return Directive == ".maxnreg" ? Product : gpu::MostRegisters;
}

/// The kernel that \p Line starts, if any.
static StringRef kernelIn(StringRef Line) {
  return Line.starts_with(".") ? Line.split(".entry ").second.split('(').first
                               : "";
}

std::string withRegisterLimits(StringRef Ptx, ArrayRef<CompiledUnit> Units) {
  std::string Result;
  // Not 0 from the start of a kernel that has a limit to its body.
  unsigned Limit = 0;
  for (StringRef Line : split(Ptx.rtrim(), '\n')) {
    if (const StringRef Name = kernelIn(Line); !Name.empty())
      for (const CompiledUnit &Unit : Units)
        if (Units.size() == 1 || Name.ends_with(Unit.linkedName("")))
          Limit = Unit.maxRegisters();
    if (Limit)
      Limit = std::min(Limit, limitIn(Line));
    if (Limit && Line.starts_with(".maxnreg"))
      continue;
    if (Limit && Line == "{")
      Result += ".maxnreg " + std::to_string(Limit) + '\n';
    if (Line == "{" || Line.ends_with(";"))
      Limit = 0;
    Result += Line.str() + '\n';
  }
  return Result;
}

unsigned registersForCallees(StringRef Ptx) {
  unsigned Least = gpu::MostRegisters, OfKernel = gpu::MostRegisters;
  for (StringRef Line : split(Ptx, '\n')) {
    if (Line.starts_with(".") &&
        (Line.contains(".entry ") || Line.contains(".func ")))
      OfKernel = gpu::MostRegisters;
    else if (Line.starts_with("."))
      OfKernel = std::min(OfKernel, limitIn(Line));
    else if (Line.ltrim().starts_with("call"))
      Least = std::min(Least, OfKernel);
  }
  return Least;
}

} // namespace acc2cuda
