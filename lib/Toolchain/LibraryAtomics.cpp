// A library is included in the .cu as it stands, so its `atomic` constructs are
// translated while Clang reads them, on tokens:
//
//   #pragma acc atomic capture
//   { old = *p; *p += n; }
//   =>  old = acc::library::fetch(acc::add(), *p, n);
//
// Clang has checked their forms in the source. One that is not recognised here
// calls a function with no body, which is an error if device code reaches it.

#include "LibraryAtomics.h"

#include "acc2cuda/Frontend/AtomicOperator.h"
#include "acc2cuda/Frontend/PragmaHandler.h"
#include "clang/Frontend/Utils.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Tokens = ArrayRef<Token>;

/// The first token that no bracket encloses and that \p Wanted accepts.
size_t findOutermost(Tokens List,
                     llvm::function_ref<bool(const Token &)> Wanted) {
  int Depth = 0;
  for (auto [Index, Tok] : llvm::enumerate(List)) {
    Depth += Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
             Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
    if (Depth == 0 && Wanted(Tok))
      return Index;
  }
  return List.size();
}

StringRef punctuatorOf(const Token &Tok) {
  return tok::getPunctuatorSpelling(Tok.getKind());
}

bool isAssignment(const Token &Tok) {
  StringRef Spelling = punctuatorOf(Tok);
  return Spelling.consume_back("=") &&
         (Spelling.empty() || !atomicOperator(Spelling).empty());
}

/// The sides of `left = right`; both are empty for anything else.
std::pair<Tokens, Tokens> splitAssignment(Tokens List) {
  const size_t At = findOutermost(List, isAssignment);
  if (At == List.size() || List[At].isNot(tok::equal))
    return {};
  return {List.take_front(At), List.drop_front(At + 1)};
}

struct Form {
  /// A function of <acc2cuda/device/library.cuh>.
  StringRef Call = "update";
  /// Empty in a read, a write and an exchange.
  StringRef Operator;
  bool Reversed = false;
  /// Operand is empty for `++` and `--`.
  Tokens Capture, Target, Operand;
};

class AtomicHandler : public PragmaHandler {
public:
  explicit AtomicHandler(Preprocessor &PP) : PragmaHandler("acc"), PP(PP) {}
  void HandlePragma(Preprocessor &, PragmaIntroducer Introducer,
                    Token &) override;

private:
  bool isSame(Tokens A, Tokens B) const;
  std::optional<Form> readUpdate(Tokens List) const;
  std::optional<Form> readBlock(Tokens List) const;
  std::optional<Form> read(StringRef Kind, Tokens Statement) const;
  std::vector<Token> spell(const std::optional<Form> &Read,
                           SourceLocation Where) const;

  Preprocessor &PP;
};

bool AtomicHandler::isSame(Tokens A, Tokens B) const {
  return !A.empty() &&
         std::ranges::equal(A, B, [&](const Token &One, const Token &Other) {
           return !One.isAnnotation() && !Other.isAnnotation() &&
                  PP.getSpelling(One) == PP.getSpelling(Other);
         });
}

/// Also takes `x = value`, as an exchange.
std::optional<Form> AtomicHandler::readUpdate(Tokens List) const {
  if (List.size() < 2)
    return std::nullopt;
  const size_t At = findOutermost(List, isAssignment);
  if (At == List.size()) {
    const bool Prefix = List[0].isOneOf(tok::plusplus, tok::minusminus);
    const Token &Step = Prefix ? List.front() : List.back();
    if (!Step.isOneOf(tok::plusplus, tok::minusminus))
      return std::nullopt;
    return Form{.Call = Prefix ? "update" : "fetch",
                .Operator = atomicOperator(punctuatorOf(Step).drop_back()),
                .Target = Prefix ? List.drop_front() : List.drop_back()};
  }
  const Tokens X = List.take_front(At), Value = List.drop_front(At + 1);
  if (List[At].isNot(tok::equal))
    return Form{.Operator = atomicOperator(punctuatorOf(List[At]).drop_back()),
                .Target = X,
                .Operand = Value};
  for (const bool Reversed : {false, true}) {
    if (Value.size() < X.size() + 2)
      break;
    const Tokens Rest = Reversed ? Value.drop_back(At) : Value.drop_front(At);
    const StringRef Operator =
        atomicOperator(punctuatorOf(Reversed ? Rest.back() : Rest.front()));
    if (!Operator.empty() &&
        isSame(X, Reversed ? Value.take_back(At) : Value.take_front(At)))
      return Form{.Operator = Operator,
                  .Reversed = Reversed,
                  .Target = X,
                  .Operand = Reversed ? Rest.drop_back() : Rest.drop_front()};
  }
  // As in `x = (x) + 1`. Parentheses around `x` on the left hide it as well.
  for (Tokens Rest = Value; !Rest.empty(); Rest = Rest.drop_front())
    if (X.empty() || X[0].is(tok::l_paren) || isSame(X, Rest.take_front(At)))
      return std::nullopt;
  return Form{.Call = "exchange", .Target = X, .Operand = Value};
}

/// `v = x; update` or `update; v = x`.
std::optional<Form> AtomicHandler::readBlock(Tokens List) const {
  const size_t End =
      findOutermost(List, [](const Token &Tok) { return Tok.is(tok::semi); });
  if (End + 1 >= List.size())
    return std::nullopt;
  const Tokens First = List.take_front(End),
               Second = List.drop_front(End + 1).drop_back();
  for (const bool Old : {true, false}) {
    const auto [Capture, X] = splitAssignment(Old ? First : Second);
    std::optional<Form> Update = readUpdate(Old ? Second : First);
    if (!Update || !isSame(X, Update->Target) ||
        (!Old && Update->Operator.empty()))
      continue;
    Update->Capture = Capture;
    if (!Update->Operator.empty())
      Update->Call = Old ? "fetch" : "update";
    return Update;
  }
  return std::nullopt;
}

std::optional<Form> AtomicHandler::read(StringRef Kind,
                                        Tokens Statement) const {
  if (Statement.front().is(tok::l_brace))
    return readBlock(Statement.drop_front().drop_back());
  const auto [Left, Right] = splitAssignment(Statement.drop_back());
  if (Kind == "read" && !Left.empty())
    return Form{.Call = "read", .Capture = Left, .Target = Right};
  if (Kind == "write" && !Left.empty())
    return Form{.Call = "exchange", .Target = Left, .Operand = Right};
  std::optional<Form> Update =
      readUpdate(Kind == "capture" ? Right : Statement.drop_back());
  if (!Update || Update->Operator.empty())
    return std::nullopt;
  if (Kind == "capture")
    Update->Capture = Left;
  return Update;
}

std::vector<Token> AtomicHandler::spell(const std::optional<Form> &Read,
                                        SourceLocation Where) const {
  std::vector<Token> Out;
  auto Add = [&](tok::TokenKind Kind) -> Token & {
    Token &Tok = Out.emplace_back();
    Tok.startToken();
    Tok.setKind(Kind);
    Tok.setLocation(Where);
    return Tok;
  };
  auto Open = [&](std::initializer_list<StringRef> Name) {
    for (const StringRef Word : Name) {
      Add(tok::coloncolon);
      Add(tok::identifier).setIdentifierInfo(PP.getIdentifierInfo(Word));
    }
    Add(tok::l_paren);
  };
  if (Read && !Read->Capture.empty()) {
    llvm::append_range(Out, Read->Capture);
    Add(tok::equal);
  }
  Open({"acc", "library", Read ? Read->Call : "unreadable_atomic"});
  if (Read && !Read->Operator.empty()) {
    if (Read->Reversed)
      Open({"acc", "library", "reverse"});
    Open({"acc", Read->Operator});
    Add(tok::r_paren);
    if (Read->Reversed)
      Add(tok::r_paren);
    Add(tok::comma);
  }
  if (Read)
    llvm::append_range(Out, Read->Target);
  if (Read && !Read->Operand.empty()) {
    Add(tok::comma);
    llvm::append_range(Out, Read->Operand);
  }
  Add(tok::r_paren);
  Add(tok::semi);
  return Out;
}

void AtomicHandler::HandlePragma(Preprocessor &, PragmaIntroducer Introducer,
                                 Token &) {
  SmallVector<StringRef> Words;
  Token Tok;
  for (PP.LexUnexpandedToken(Tok); !Tok.isOneOf(tok::eod, tok::eof);
       PP.LexUnexpandedToken(Tok))
    if (Tok.is(tok::identifier))
      Words.push_back(Tok.getIdentifierInfo()->getName());
  if (Words.empty() || Words[0] != "atomic")
    return;

  std::vector<Token> Statement;
  int Depth = 0;
  do {
    PP.Lex(Tok);
    Statement.push_back(Tok);
    Depth += Tok.isOneOf(tok::l_paren, tok::l_brace) -
             Tok.isOneOf(tok::r_paren, tok::r_brace);
  } while (Tok.isNot(tok::eof) &&
           (Depth > 0 || Tok.isNot(Statement[0].is(tok::l_brace) ? tok::r_brace
                                                                 : tok::semi)));
  if (Tok.isNot(tok::eof))
    Statement = spell(read(Words.size() > 1 ? Words[1] : "", Statement),
                      Introducer.Loc);
  PP.EnterTokenStream(Tokens(Statement).copy(PP.getPreprocessorAllocator()),
                      /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
}

/// Clang shows a collector the preprocessor, once it has made one.
struct Installer : DependencyCollector {
  void attachToPreprocessor(Preprocessor &PP) override {
    replacePragmaHandler(PP, Handler.emplace(PP));
  }
  std::optional<AtomicHandler> Handler;
};

} // namespace

void honourLibraryAtomics(CompilerInstance &Compiler) {
  Compiler.addDependencyCollector(std::make_shared<Installer>());
}

} // namespace acc2cuda
