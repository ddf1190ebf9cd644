#include "acc2cuda/CodeGen/CompiledUnit.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FormatVariadic.h"

#include <nlohmann/json.hpp>

using namespace llvm;
using Json = nlohmann::json;

namespace acc2cuda {

// CBOR keeps a string's bytes, whereas JSON text holds only UTF-8.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, File, Line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RemarkLine, Kind, Function, Where, Text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CudaFile, Text, Lines)
// An older object lacks the members that were added since.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(KernelSummary, Name, Function,
                                                Where, Directive, Mapping,
                                                Parameters, LastLine, Data)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(
    CompiledUnit, Fingerprint, Hashes, Remarks, Cuda, Compiler, Tag, Source,
    SourceFiles, Kernels, Code, Architectures, AssemblerFlags, Debug, LineInfo,
    RaceCheck, Managed, Functions, Variables, Private, Needed,
    DefaultArchitecture)

constexpr image::PartKind UnitPart = image::PartKind::FirstPrivate;

unsigned CompiledUnit::maxRegisters() const {
  unsigned Count = 0;
  for (StringRef Flag : AssemblerFlags)
    if (Flag.consume_front("--maxrregcount="))
      Flag.getAsInteger(10, Count);
  return Count;
}

bool isBuiltIn(StringRef Symbol) {
  return Symbol.starts_with("llvm.") || Symbol.starts_with("__nv") ||
         is_contained({"vprintf", "malloc", "free", "__assertfail"}, Symbol);
}

void ImageWriter::add(image::PartKind Kind, std::string Bytes,
                      unsigned Architecture) {
  if (!Bytes.empty())
    Parts.push_back(
        {Kind, Storage.emplace_back(std::move(Bytes)), Architecture});
}

void ImageWriter::add(const CompiledUnit &Unit) {
  std::string Bytes;
  Json::to_cbor(Unit, Bytes);
  add(image::PartKind::Tag, Unit.Tag);
  add(UnitPart, std::move(Bytes));
}

static Expected<std::vector<CompiledUnit>> readSection(StringRef Bytes) {
  const StringRef Damaged = "the device code in an object is damaged";
  std::vector<CompiledUnit> Units;
  // The linker, or a sanitizer, may leave zeros between two objects' images.
  while (!(Bytes = Bytes.ltrim('\0')).empty()) {
    if (const std::optional<image::Header> Head = image::readHeader(Bytes);
        Head && Head->Version != image::Version)
      return failure(
          formatv("an object holds device code of version {0}, but "
                  "this compiler reads version {1}; compile it again",
                  Head->Version, image::Version));
    const std::optional<image::Image> Image = image::read(Bytes);
    if (!Image)
      return failure(Damaged);
    try {
      Units.push_back(Json::from_cbor(Image->find(UnitPart)));
    } catch (const Json::exception &) {
      return failure(Damaged);
    }
    Bytes = Bytes.drop_front(Image->Bytes);
  }
  return Units;
}

Expected<std::vector<CompiledUnit>> readUnits(StringRef Path) {
  auto File = object::ObjectFile::createObjectFile(Path);
  // A linker can also write formats that have no sections.
  if (errorToBool(File.takeError()))
    return readSection("");
  for (const object::SectionRef &Section : File->getBinary()->sections()) {
    if (expectedToOptional(Section.getName()) != StringRef(image::SectionName))
      continue;
    Expected<StringRef> Bytes = Section.getContents();
    if (!Bytes)
      return Bytes.takeError();
    return readSection(*Bytes);
  }
  return readSection("");
}

} // namespace acc2cuda
