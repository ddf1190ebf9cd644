// -gpu=nollvm: CUDA to PTX with nvcc. Files are linked by nvlink.

#include "Routes.h"

#include "Registers.h"
#include "SourceLines.h"
#include "ToolErrors.h"
#include "acc2cuda/Emit/Text/HeaderParts.h"
#include "acc2cuda/Toolchain/Toolkit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace acc2cuda {
namespace {

bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }
bool isNameCharacter(char C) { return isWordCharacter(C) || C == '$'; }

/// \p Text with each name replaced by what \p Replace gives for it.
std::string mapNames(StringRef Text,
                     function_ref<std::string(const std::string &)> Replace) {
  std::string Result;
  while (!Text.empty()) {
    // Neither `.global` nor `%tid` is a name.
    const StringRef Gap = Text.take_until(isNameCharacter);
    const std::string Name =
        Text.drop_front(Gap.size()).take_while(isNameCharacter).str();
    Result += Gap;
    Result += Gap.ends_with(".") || Gap.ends_with("%") ? Name : Replace(Name);
    Text = Text.drop_front(Gap.size() + Name.size());
  }
  return Result;
}

/// The name that a line such as `.visible .func (.param .b32 r) f(` declares.
std::string declaredName(StringRef Line) {
  if (auto [Before, After] = Line.split(".func");
      After.ltrim().starts_with("("))
    Line = After.split(')').second;
  SmallVector<StringRef> Words;
  SplitString(
      Line.take_until([](char C) { return StringRef("([=;").contains(C); }),
      Words);
  return Words.empty() ? "" : Words.back().str();
}

void listSymbols(CompiledUnit &Unit) {
  std::string Function;
  for (StringRef Line : split(Unit.Code, '\n')) {
    if (!Line.starts_with(".")) {
      mapNames(Line, [&](const std::string &Name) {
        if (auto Use = Unit.Needed.find(Name); Use != Unit.Needed.end())
          Use->second = Function;
        return "";
      });
      continue;
    }
    const std::string Name = declaredName(Line);
    const bool IsKernel = Line.contains(".entry ");
    const bool IsFunction = Line.contains(".func ");
    if (IsKernel || IsFunction)
      Function = Name;
    if (isBuiltIn(Name) || Line.contains(".shared ") ||
        Unit.Private.contains(Name))
      continue;
    if (Line.starts_with(".extern "))
      Unit.Needed[Name];
    else if (IsKernel)
      Unit.Private.insert(Name);
    else if (Line.starts_with(".visible ") ||
             (Line.starts_with(".weak ") && IsFunction))
      (IsFunction ? Unit.Functions : Unit.Variables).insert(Name);
  }
  std::erase_if(Unit.Needed,
                [](const auto &Use) { return Use.second.empty(); });
}

/// The unit's PTX, ready to meet other files' definitions of the same names.
std::string prepareForLink(StringRef Ptx, const CompiledUnit &Unit) {
  std::string Result;
  for (StringRef Line : split(Ptx, '\n')) {
    if (!Line.contains(".entry ") && !Line.contains('=') &&
        Line.consume_front(".visible "))
      Result += ".weak ";
    Result += Line.starts_with("\t.file\t")
                  ? Line.str()
                  : mapNames(Line, [&](const std::string &Name) {
                      return Unit.Private.contains(Name) ? Unit.linkedName(Name)
                                                         : Name;
                    });
    Result += '\n';
  }
  return Result;
}

void addLanguage(const CudaFile &Cuda, std::vector<std::string> &Arguments) {
  // nvcc takes a library's functions only where they are constexpr, and most
  // are so since C++20.
  const StringRef Standard = standardOf(Cuda);
  Arguments.emplace_back(Standard.ends_with("17") && !includesLibraries(Cuda)
                             ? "-std=c++17"
                             : "-std=c++20");
  if (!Standard.empty())
    Arguments.emplace_back("--expt-relaxed-constexpr");
  if (!includesLibraries(Cuda))
    return;
  // It drops the calls of these builtins; library.cuh has the functions.
  for (const StringRef Name : {"memmove", "memcmp", "strlen"})
    Arguments.push_back(("-D__builtin_" + Name + "=::" + Name).str());
  // It reads some standard headers before the file's first line.
  for (StringRef Line : split(Cuda.Text, '\n'))
    if (Line.consume_front("#define _GLIBCXX_")) {
      const auto [Name, Value] = Line.split(' ');
      Arguments.push_back(("-D_GLIBCXX_" + Name.take_while(isWordCharacter) +
                           "=" + Value.take_while(isDigit))
                              .str());
    }
}

} // namespace

Error compileWithNvcc(Session &S, StringRef Path, const CudaFile &Cuda,
                      CompiledUnit &Unit) {
  const DeviceSettings &Device = S.Options.Device;
  // Only Clang shows which functions of libm the code calls.
  if (CompiledUnit Probe; Device.UniformMath)
    if (Error Failure = compileWithClang(S, Path, Cuda, Probe))
      return Failure;
  // nvcc hands names to a shell, so it gets none that the user chose.
  Expected<std::string> Input = S.temporary("cu", Cuda.Text);
  if (!Input)
    return Input.takeError();
  Expected<std::string> Output = S.temporary("ptx");
  if (!Output)
    return Output.takeError();
  std::vector<std::string> Arguments{
      "-ptx",
      "-rdc=true",
      "-lineinfo",
      "-w",
      "-arch=compute_" + std::to_string(Unit.oldestArchitecture()),
      "-I",
      S.includeFolder(),
      *Input,
      "-o",
      *Output};
  addLanguage(Cuda, Arguments);
  for (const std::string &Flag : Device.LanguageFlags) {
    if (Flag == "-fwrapv" || Flag == "-fno-strict-overflow" ||
        Flag == "-funsigned-char" || Flag == "-fno-signed-char" ||
        Flag == "-mms-bitfields" ||
        (Flag == "-fshort-wchar" &&
         Regex("(^|[^_[:alnum:]])(wchar_t[^_]|L[\"'])").match(Cuda.Text)))
      return failure("nvcc ignores '" + Flag +
                     "' in device code; leave it out, or -gpu=nollvm");
    Arguments.push_back("-Xcompiler=" + Flag);
  }
  if (Device.FastMath)
    Arguments.emplace_back("-use_fast_math");
  if (Device.FlushToZero)
    Arguments.emplace_back("-ftz=true");
  if (!Device.FusedMultiplyAdd)
    Arguments.emplace_back("-fmad=false");
  std::string Complaint;
  if (Error Failure = runTool(S, "nvcc", Arguments, &Complaint).takeError())
    return explainNvcc(std::move(Failure), Complaint, *Input,
                       Cuda.Review.get());
  if (Cuda.Review)
    if (Error Failure = reviewWithClang(S, Path, Cuda, Unit))
      return Failure;

  Expected<std::string> Ptx = readFile(*Output);
  if (!Ptx)
    return Ptx.takeError();
  Unit.Code = useSourceLines(S.Options, *Ptx, *Input, Path, Cuda);
  listSymbols(Unit);
  return Error::success();
}

Expected<GpuCode> lowerPtx(Session &S, const GpuRequest &Request,
                           StageFiles &Files) {
  std::vector<std::string> Pieces;
  for (const CompiledUnit &Unit : Request.Units) {
    const std::string Ptx = withRegisterLimits(
        Request.ptxHasLines(S) ? Unit.Code : withoutLines(Unit.Code), Unit);
    Pieces.push_back(Request.Units.size() == 1 ? Ptx
                                               : prepareForLink(Ptx, Unit));
  }
  GpuCode Code;
  Code.Ptx = join(Pieces, "\n");
  if (Pieces.size() == 1)
    return assembleAll(S, Request, std::move(Code), Files);

  if (Error Failure = Files.offer(Stage::Ptx, Code.Ptx))
    return Failure;
  return linkAll(S, Request, Pieces, std::move(Code));
}

} // namespace acc2cuda
