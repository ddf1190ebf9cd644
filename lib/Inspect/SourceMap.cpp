#include "acc2cuda/Inspect/SourceMap.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace acc2cuda {

StringRef withoutTag(StringRef Kernel) { return Kernel.split('$').first; }

std::string absolutePath(StringRef Path) {
  SmallString<128> Whole(Path);
  std::ignore = sys::fs::make_absolute(Whole);
  sys::path::remove_dots(Whole);
  return std::string(Whole);
}

static std::unique_ptr<MemoryBuffer> contentsOf(StringRef Path) {
  // To read a pipe again would hang.
  if (!sys::fs::is_regular_file(Path))
    return nullptr;
  auto Buffer = MemoryBuffer::getFile(Path);
  return Buffer ? std::move(*Buffer) : nullptr;
}

static std::string hashOf(const MemoryBuffer &Contents) {
  return utohexstr(xxh3_64bits(Contents.getBuffer()));
}

std::string hashOfFile(StringRef Path) {
  const std::unique_ptr<MemoryBuffer> Buffer = contentsOf(Path);
  return Buffer ? hashOf(*Buffer) : "";
}

/// \p Text with no folder in the strings that name \p File, as `__FILE__` does.
static std::string withoutFolderOf(StringRef File, StringRef Text) {
  const std::string End = '/' + File.str() + '"';
  std::string Result;
  while (Text.contains(End)) {
    const auto [Before, After] = Text.split(End);
    Result += Before.take_front(Before.rfind('"') + 1).str() + End.substr(1);
    Text = After;
  }
  return Result + Text.str();
}

std::string fingerprintOf(StringRef Source, const CudaFile &Cuda) {
  std::string Text = sys::path::filename(Source).str() + '\n' + Cuda.Text;
  std::set<StringRef> Files;
  for (const SourceLine &Where : Cuda.Lines)
    if (Where.Line != 0) {
      Text += utostr(Where.Line) + ' ';
      Files.insert(sys::path::filename(Where.File));
    }
  for (const StringRef File : Files)
    Text = withoutFolderOf(File, Text);
  return utohexstr(xxh3_64bits(Text));
}

unsigned SourceMap::file(StringRef Name, StringRef RealName) {
  if (const auto Known = Indices.find(Name.str()); Known != Indices.end())
    return Known->second;
  const auto [Entry, IsNew] =
      Indices.emplace(absolutePath(RealName), Files.size());
  Indices.emplace(absolutePath(Name), Entry->second);
  Indices.emplace(Name, Entry->second);
  if (!IsNew)
    return Entry->second;
  File &Added = Files.emplace_back(Name.str());
  if (const std::unique_ptr<MemoryBuffer> Buffer = contentsOf(RealName)) {
    Added.Hash = hashOf(*Buffer);
    StringRef Text = Buffer->getBuffer();
    Text.consume_front("\xEF\xBB\xBF");
    while (!Text.empty()) {
      Added.Lines.emplace_back(Text.substr(0, Text.find_first_of("\r\n")));
      Text = Text.drop_front(Added.Lines.back().size());
      Text = Text.substr(Text.starts_with("\r\n") ? 2 : 1);
    }
  }
  return Entry->second;
}

std::vector<MutableArrayRef<StageLine>>
splitByFunction(MutableArrayRef<StageLine> Lines) {
  std::vector<MutableArrayRef<StageLine>> Bodies;
  while (!Lines.empty()) {
    Bodies.push_back(Lines.take_while([&](const StageLine &Line) {
      return Line.Function == Lines.front().Function;
    }));
    Lines = Lines.drop_front(Bodies.back().size());
  }
  return Bodies;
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
