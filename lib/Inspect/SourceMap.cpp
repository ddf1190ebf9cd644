#include "acc2cuda/Inspect/SourceMap.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace acc2cuda {

std::string plainPath(StringRef Path) {
  SmallString<128> Whole(Path);
  std::ignore = sys::fs::make_absolute(Whole);
  sys::path::remove_dots(Whole);
  for (char &C : Whole)
    if (!isPrint(C) || C == '"' || C == '\\')
      C = '?';
  return std::string(Whole);
}

unsigned SourceMap::file(StringRef Name) {
  if (const auto Known = Indices.find(Name.str()); Known != Indices.end())
    return Known->second;
  const auto [Entry, IsNew] = Indices.emplace(plainPath(Name), Files.size());
  Indices.emplace(Name, Entry->second);
  if (!IsNew)
    return Entry->second;
  File &Added = Files.emplace_back(Name.str());
  if (!sys::fs::is_regular_file(Name))
    return Entry->second;
  if (const auto Buffer = MemoryBuffer::getFile(Name)) {
    StringRef Text = (*Buffer)->getBuffer();
    Text.consume_front("\xEF\xBB\xBF");
    for (const StringRef Line : split(Text.rtrim(), '\n'))
      Added.Lines.emplace_back(Line.rtrim());
  }
  return Entry->second;
}

Origin SourceMap::origin(const SourceLine &Where) const {
  const auto Known = Indices.find(Where.File);
  return Known == Indices.end() ? Origin() : Origin{Known->second, Where.Line};
}

StringRef SourceMap::text(Origin Where) const {
  if (Where.Line == 0 || Where.Line > Files[Where.File].Lines.size())
    return "";
  return Files[Where.File].Lines[Where.Line - 1];
}

const KernelSummary *SourceMap::kernel(StringRef Name) const {
  const auto Found = find_if(
      Kernels, [&](const KernelSummary &Each) { return Each.Name == Name; });
  return Found == Kernels.end() ? nullptr : &*Found;
}

} // namespace acc2cuda
