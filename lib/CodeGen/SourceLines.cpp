#include "SourceLines.h"

#include "acc2cuda/Inspect/SourceMap.h"
#include "acc2cuda/Runtime/PtxPath.h"
#include "acc2cuda/Toolchain/PrefixMap.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

#include <map>

using namespace llvm;

namespace acc2cuda {

/// The user's line for a line of the CUDA file, or else the nearest before it.
static const SourceLine *sourceOf(const CudaFile &Cuda, unsigned Line) {
  for (const SourceLine &Where : reverse(ArrayRef(Cuda.Lines).take_front(Line)))
    if (Where.Line != 0)
      return &Where;
  return nullptr;
}

static DIFile *fileOf(const SourceLine &Where, const DISubprogram &Scope) {
  return DIFile::get(Scope.getContext(), Where.File,
                     Scope.getUnit()->getDirectory());
}

static void moveInstructions(Function &F, const CudaFile &Cuda) {
  LLVMContext &Context = F.getContext();
  const DISubprogram &Own = *F.getSubprogram();
  const auto Moved = [&](DILocation *Old) {
    const SourceLine *Where = Old && Old->getFile() == Own.getFile()
                                  ? sourceOf(Cuda, Old->getLine())
                                  : nullptr;
    return !Where ? Old
                  : DILocation::get(
                        Context, Where->Line, 0,
                        DILexicalBlockFile::get(Context, Old->getScope(),
                                                fileOf(*Where, Own), 0),
                        Old->getInlinedAt());
  };
  for (Instruction &I : instructions(F)) {
    I.setDebugLoc(Moved(I.getDebugLoc()));
    // The code that LLVM adds to a loop gets the loop's own location.
    updateLoopMetadataDebugLocations(I, [&](Metadata *Part) -> Metadata * {
      auto *Old = dyn_cast_or_null<DILocation>(Part);
      return Old ? Moved(Old) : Part;
    });
  }
}

/// A function's first line cannot be changed, so this makes a copy.
static DISubprogram *movedTo(const SourceLine &Where, const DISubprogram &Old) {
  return DISubprogram::getDistinct(
      Old.getContext(), Old.getScope(), Old.getName(), Old.getLinkageName(),
      fileOf(Where, Old), Where.Line, Old.getType(), Where.Line,
      Old.getContainingType(), Old.getVirtualIndex(), Old.getThisAdjustment(),
      Old.getFlags(), Old.getSPFlags(), Old.getUnit(), Old.getTemplateParams(),
      Old.getDeclaration());
}

void useSourceLines(Module &M, StringRef Path, const CudaFile &Cuda,
                    bool KeepHeaderLines) {
  ValueToValueMapTy Moved;
  for (Function &F : M) {
    const DISubprogram *Own = F.getSubprogram();
    if (!Own)
      continue;
    if (sys::path::filename(Own->getFilename()) == sys::path::filename(Path)) {
      moveInstructions(F, Cuda);
      if (const SourceLine *Where = sourceOf(Cuda, Own->getLine()))
        Moved.MD()[Own].reset(movedTo(*Where, *Own));
    } else if (!KeepHeaderLines) {
      // Once inlined, a helper with no lines takes that of its call.
      stripDebugInfo(F);
    }
  }
  ValueMapper Mapper(Moved,
                     RF_IgnoreMissingLocals | RF_ReuseAndMutateDistinctMDs);
  for (Function &F : M)
    if (F.getSubprogram())
      Mapper.remapFunction(F);
}

/// \p Ptx with each `.loc` replaced by what \p Replace gives for its operands,
/// and without the tables that the old ones referred to.
static std::string mapLocations(StringRef Ptx,
                                function_ref<std::string(StringRef)> Replace) {
  std::string Result;
  for (StringRef Line :
       split(Ptx.split("\t.section\t.debug_str").first, '\n')) {
    if (Line.consume_front("\t.loc\t"))
      Result += Replace(Line);
    else if (!Line.starts_with("\t.file\t"))
      Result += Line.str() + '\n';
  }
  return Result;
}

std::string useSourceLines(const Settings &Options, StringRef Ptx,
                           StringRef Compiled, StringRef Path,
                           const CudaFile &Cuda) {
  const StringRef Own = Ptx.split(sys::path::filename(Compiled).str() + '"')
                            .first.rsplit("\t.file\t")
                            .second.take_while(isDigit);
  std::vector<std::string> Files;
  // A place in a header stands for the last call that it was inlined at, which
  // may be in a header too.
  std::map<StringRef, unsigned> CudaLines;
  std::string Result = mapLocations(Ptx, [&](StringRef Operands) {
    const StringRef Place = Operands.split(',').first.trim();
    SourceLine Where{Path.str()};
    if (StringRef Line = Place; !Line.consume_front(Own) ||
                                !Line.consume_front(" ") ||
                                Line.consumeInteger(10, Where.Line))
      Where.Line = CudaLines[Operands.split("inlined_at ").second.trim()];
    CudaLines[Place] = Where.Line;
    // Line 0 is for code that several lines share.
    if (Where.Line == 0)
      return std::string();
    if (const SourceLine *Source = sourceOf(Cuda, Where.Line))
      Where = *Source;
    if (!is_contained(Files, Where.File))
      Files.push_back(Where.File);
    return formatv("\t.loc\t{0} {1} 0\n",
                   find(Files, Where.File) - Files.begin() + 1, Where.Line)
        .str();
  });
  for (auto [Index, File] : enumerate(Files))
    Result +=
        formatv("\t.file\t{0} \"{1}\"\n", Index + 1,
                encodePtxPath(sys::path::is_absolute(File)
                                  ? absolutePath(File)
                                  : mapPrefix(Options, absolutePath(File))));
  return Result;
}

std::string withoutLines(StringRef Ptx) {
  return mapLocations(Ptx, [](StringRef) { return ""; });
}

/// An escape of the assembler is one character or three octal digits.
static std::string unescape(StringRef Text) {
  std::string Bytes;
  while (Text.contains('\\')) {
    const auto [Before, Escape] = Text.split('\\');
    unsigned char Byte = Escape.front();
    const bool IsOctal = !Escape.take_front(3).getAsInteger(8, Byte);
    if (const size_t Control = StringRef("btnvfr").find(Escape.front());
        Control != StringRef::npos)
      Byte = '\b' + Control;
    Bytes += Before.str() + char(Byte);
    Text = Escape.substr(IsOctal ? 3 : 1);
  }
  return Bytes + Text.str();
}

std::string withPlainFileNames(StringRef Ptx) {
  std::string Result;
  for (const StringRef Line : split(Ptx.rtrim(), '\n'))
    if (const auto [Before, Quoted] = Line.split('"');
        Line.starts_with("\t.file\t"))
      Result += formatv("{0}\"{1}\"\n", Before,
                        encodePtxPath(unescape(Quoted.rsplit('"').first)));
    else
      Result += Line.str() + '\n';
  return Result;
}

} // namespace acc2cuda
