// An edited kernel is called with the arguments, the grid and the block of the
// kernel that it replaces. Its heading says what those were when it was
// written:
//
//   // Runs as gang, vector(128). Launch: grid(i/x) block(128)
//
// The first release wrote only the first sentence. A launch that ends in
// `reshaped` is not the one that -gpu=plain gives; a file with none such is
// planned as by that flag, whichever release wrote it. One that ends in
// `reshaped v2` needs the second edition of the rules, and a file is planned by
// the last edition that it names.

#include "acc2cuda/CodeGen/Replacement.h"

#include "acc2cuda/Toolchain/Session.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace acc2cuda {

namespace {

struct KernelHead {
  /// Less the qualifiers that tuning may change.
  std::string Parameters;
  /// Empty if the heading does not say.
  std::string Mapping, Launch;
  /// Of the rules that reshaped it, or 0.
  int Edition = 0;
  /// From `__launch_bounds__`; 0 if that is no number.
  unsigned MostThreads = 0;
  bool IsDefined = false;
};

std::vector<StringRef> tokensOf(const std::string &Text) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.LineComment = true;
  clang::Lexer Lexer({}, Language, Text.data(), Text.data(),
                     Text.data() + Text.size());
  Lexer.SetCommentRetentionState(true);
  std::vector<StringRef> Tokens;
  clang::Token Next;
  for (bool Last = false; !Last;) {
    Last = Lexer.LexFromRawLexer(Next);
    Tokens.emplace_back(Lexer.getBufferLocation() - Next.getLength(),
                        Next.getLength());
  }
  return Tokens;
}

/// \p Comment holds all lines of a heading, which a formatter may have
/// reflowed.
void readHeading(StringRef Comment, KernelHead &Head) {
  const size_t Runs = Comment.rfind("Runs as ");
  static const Regex Mapping(
      "^(seq|gang|worker|vector|a [123]-D grid of gangs)[^.]*\\.");
  if (SmallVector<StringRef, 2> Parts;
      Runs != StringRef::npos &&
      Mapping.match(Comment.substr(Runs + strlen("Runs as ")), &Parts))
    Head.Mapping = Parts[0].drop_back();
  const size_t Mark = Comment.rfind("Launch: grid(");
  const size_t End = Comment.find(')', Comment.find("block(", Mark));
  if (Mark == StringRef::npos || End == StringRef::npos)
    return;
  Head.Launch = Comment.slice(Mark + strlen("Launch: "), End + 1);
  static const Regex Reshaped("^ reshaped( v([0-9]+))?");
  if (SmallVector<StringRef, 3> Parts;
      Reshaped.match(Comment.substr(End + 1), &Parts)) {
    Head.Launch += Parts[0];
    Head.Edition = 1;
    to_integer(Parts[2], Head.Edition);
  }
}

std::map<std::string, KernelHead> kernelsOf(const std::string &Text) {
  std::map<std::string, KernelHead> Result;
  KernelHead Head;
  bool InHead = false;
  int Depth = 0;
  StringRef Name;
  std::string Comment;
  std::vector<StringRef> Parameters;
  for (StringRef Token : tokensOf(Text)) {
    if (Token.consume_front("//") || Token.consume_front("/*")) {
      Comment += " " + Token.trim().str();
    } else if (!InHead) {
      // Helpers may have been put between a kernel and its heading.
      InHead = Token == "__global__";
      if (InHead)
        readHeading(std::exchange(Comment, ""), Head = {});
    } else if (Token == "(" && Depth++ == 0) {
      Parameters.clear();
    } else if (Token == ")" && --Depth == 0) {
      if (Name == "__launch_bounds__" && !Parameters.empty())
        to_integer(Parameters.front(), Head.MostThreads);
    } else if (Depth > 0) {
      // Whether a value is copied before it is used is the kernel's own affair.
      Token.consume_back("_initial");
      if (!is_contained({"const", "__restrict__", "__restrict"}, Token))
        Parameters.push_back(Token);
      // The twins in acc::std have the layout of the standard's classes.
      if (Parameters.size() > 2 && ArrayRef(Parameters).take_back(3) ==
                                       ArrayRef<StringRef>{"acc", "::", "std"})
        Parameters.erase(Parameters.end() - 3, Parameters.end() - 1);
    } else if (Token == "{" || Token == ";") {
      InHead = false;
      Head.Parameters = join(Parameters, " ");
      // A heading may stand above a declaration.
      KernelHead &Known = Result[Name.str()];
      Head.Mapping = Head.Mapping.empty() ? Known.Mapping : Head.Mapping;
      Head.Launch = Head.Launch.empty() ? Known.Launch : Head.Launch;
      Head.Edition = std::max(Head.Edition, Known.Edition);
      Head.IsDefined = Known.IsDefined || Token == "{";
      Known = Head;
    } else {
      Name = Token;
    }
  }
  return Result;
}

bool lacksMarks(const std::map<std::string, KernelHead> &Kernels) {
  return all_of(make_second_range(Kernels),
                [](const KernelHead &Head) { return Head.Launch.empty(); });
}

bool isNarrower(const KernelHead &Edited, const KernelHead &Planned) {
  return Edited.MostThreads && Edited.MostThreads < Planned.MostThreads &&
         !StringRef(Planned.Launch).split("block").second.contains("any");
}

/// How \p Edited expects to be launched and how it would be, if those differ.
std::optional<std::pair<std::string, std::string>>
findMismatch(const KernelHead &Edited, const KernelHead &Planned) {
  if (!Edited.Launch.empty() && Edited.Launch != Planned.Launch)
    return {{Edited.Launch, Planned.Launch}};
  if (!Edited.Launch.empty() && isNarrower(Edited, Planned))
    return {
        {formatv("at most {0} threads", Edited.MostThreads), Planned.Launch}};
  if (!Edited.Launch.empty())
    return std::nullopt;
  if (!Edited.Mapping.empty() && Edited.Mapping != Planned.Mapping)
    return {{Edited.Mapping, Planned.Mapping}};
  if (Edited.Mapping.empty() && Edited.MostThreads > 1 &&
      Planned.MostThreads == 1)
    return {{formatv("blocks of {0} threads", Edited.MostThreads),
             "blocks of one"}};
  return std::nullopt;
}

} // namespace

Error planForEditedFile(StringRef Path, TranslateOptions &Options) {
  Expected<std::string> Edited = readFile(Path);
  if (!Edited)
    return Edited.takeError();
  const std::map<std::string, KernelHead> Kernels = kernelsOf(*Edited);
  Options.FirstReleaseLaunches = lacksMarks(Kernels);
  Options.ReshapingEdition = 0;
  for (const auto &[Name, Head] : Kernels) {
    Options.ReshapingEdition = std::max(Options.ReshapingEdition, Head.Edition);
    std::vector<std::string> &Tokens = Options.EditedParameters[Name];
    for (StringRef Token : split(Head.Parameters, ' '))
      Tokens.push_back(Token.str());
  }
  Options.Reshapes = Options.ReshapingEdition > 0;
  return Error::success();
}

Error replaceCuda(CudaFile &Cuda, StringRef Path) {
  Expected<std::string> Edited = readFile(Path);
  if (!Edited)
    return Edited.takeError();
  const std::map<std::string, KernelHead> Found = kernelsOf(*Edited);
  for (const auto &[Name, Planned] : kernelsOf(Cuda.Text)) {
    const auto Kernel = Found.find(Name);
    if (Kernel == Found.end() || !Kernel->second.IsDefined) {
      // It may be new since the file was written, and most runs never launch
      // it.
      if (!lacksMarks(Found) || !is_contained(Cuda.Fallbacks, Name))
        return failure("'" + Path + "' does not define the kernel " + Name);
      warn("'" + Path + "' does not define the kernel " + Name +
           ", so the program will stop if it needs that in-order version");
      continue;
    }
    if (Kernel->second.Parameters != Planned.Parameters)
      return failure(formatv("'{0}' changes the signature of the kernel {1}\n"
                             "  it has     ({2})\n  instead of ({3})",
                             Path, Name, Kernel->second.Parameters,
                             Planned.Parameters));
    if (const auto Shapes = findMismatch(Kernel->second, Planned))
      return failure(
          formatv("'{0}' has the kernel {1} for another launch\n"
                  "  it was written for {2}\n  and would get      {3}\n"
                  "  make the edits again in the output of --emit=cuda",
                  Path, Name, Shapes->first, Shapes->second));
    if (isNarrower(Kernel->second, Planned))
      warn(formatv("the kernel {0} in '{1}' takes at most {2} threads, so its "
                   "block shrinks from {3}",
                   Name, Path, Kernel->second.MostThreads,
                   Planned.MostThreads));
  }
  Cuda.Text = std::move(*Edited);
  Cuda.Lines.clear();
  return Error::success();
}

} // namespace acc2cuda
