#include "acc2cuda/CodeGen/Replacement.h"

#include "acc2cuda/Toolchain/Session.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace acc2cuda {

static std::vector<StringRef> tokensOf(const std::string &Text) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.LineComment = true;
  clang::Lexer Lexer({}, Language, Text.data(), Text.data(),
                     Text.data() + Text.size());
  std::vector<StringRef> Tokens;
  clang::Token Next;
  for (bool Last = false; !Last;) {
    Last = Lexer.LexFromRawLexer(Next);
    Tokens.emplace_back(Lexer.getBufferLocation() - Next.getLength(),
                        Next.getLength());
  }
  return Tokens;
}

/// The parameters of each kernel, less the qualifiers that tuning may change.
static std::map<std::string, std::string> signatures(const std::string &Text) {
  std::map<std::string, std::string> Result;
  bool InHead = false;
  int Depth = 0;
  StringRef Name;
  std::vector<StringRef> Parameters;
  for (const StringRef Token : tokensOf(Text)) {
    if (!InHead) {
      InHead = Token == "__global__";
    } else if (Token == "(" && Depth++ == 0) {
      Parameters.clear();
    } else if (Token == ")" && --Depth == 0) {
      continue;
    } else if (Depth > 0) {
      if (!is_contained({"const", "__restrict__", "__restrict"}, Token))
        Parameters.push_back(Token);
    } else if (Token == "{" || Token == ";") {
      InHead = false;
      if (Token == "{")
        Result[Name.str()] = join(Parameters, " ");
    } else {
      Name = Token;
    }
  }
  return Result;
}

Error replaceCuda(CudaFile &Cuda, StringRef Path) {
  Expected<std::string> Edited = readFile(Path);
  if (!Edited)
    return Edited.takeError();
  const std::map<std::string, std::string> Found = signatures(*Edited);
  for (const auto &[Name, Parameters] : signatures(Cuda.Text)) {
    const auto Kernel = Found.find(Name);
    if (Kernel == Found.end())
      return failure("'" + Path + "' does not define the kernel " + Name);
    if (Kernel->second != Parameters)
      return failure(formatv("'{0}' changes the signature of the kernel {1}\n"
                             "  it has     ({2})\n  instead of ({3})",
                             Path, Name, Kernel->second, Parameters));
  }
  Cuda.Text = std::move(*Edited);
  Cuda.Lines.clear();
  return Error::success();
}

} // namespace acc2cuda
