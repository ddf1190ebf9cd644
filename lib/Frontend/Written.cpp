#include "Written.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace acc2cuda {

StringRef wordOf(const Token &Tok) {
  if (Tok.isAnnotation() || !Tok.getIdentifierInfo())
    return "";
  return Tok.getIdentifierInfo()->getName();
}

size_t findOutermost(ArrayRef<Token> List, tok::TokenKind Wanted) {
  unsigned Depth = 0, Conditionals = 0;
  for (auto [Index, Tok] : llvm::enumerate(List)) {
    if (Depth == 0 && Conditionals > 0 && Tok.is(tok::colon))
      --Conditionals;
    else if (Depth == 0 && Tok.is(Wanted))
      return Index;
    else if (Depth == 0 && Tok.is(tok::question))
      ++Conditionals;
    else if (Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
      ++Depth;
    else if (Depth > 0 &&
             Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace))
      --Depth;
  }
  return List.size();
}

std::vector<ArrayRef<Token>> splitAtCommas(ArrayRef<Token> List) {
  std::vector<ArrayRef<Token>> Items;
  if (List.empty())
    return Items;
  for (size_t Comma; (Comma = findOutermost(List, tok::comma)) < List.size();
       List = List.drop_front(Comma + 1))
    Items.push_back(List.take_front(Comma));
  Items.push_back(List);
  return Items;
}

bool WrittenDirective::has(std::initializer_list<StringRef> Words) const {
  return llvm::any_of(Clauses, [&](const WrittenClause &Clause) {
    return Clause.isOneOf(Words);
  });
}

Tokens WrittenDirective::tokens() const {
  Tokens Line;
  for (const WrittenClause &Part :
       llvm::concat<const WrittenClause>(Head, Clauses)) {
    Line.push_back(Part.Name);
    if (!Part.HasParentheses)
      continue;
    Line.push_back(Part.Open);
    llvm::append_range(Line, Part.Argument);
    Line.push_back(Part.Close);
  }
  return Line;
}

static OpenACCDirectiveKind kindNamed(StringRef Name) {
  using enum OpenACCDirectiveKind;
  return llvm::StringSwitch<OpenACCDirectiveKind>(Name)
      .Case("parallel", Parallel)
      .Case("serial", Serial)
      .Case("kernels", Kernels)
      .Case("parallel loop", ParallelLoop)
      .Case("serial loop", SerialLoop)
      .Case("kernels loop", KernelsLoop)
      .Case("data", Data)
      .Case("enter data", EnterData)
      .Case("exit data", ExitData)
      .Case("host_data", HostData)
      .Case("loop", Loop)
      .Case("cache", Cache)
      .Case("atomic", Atomic)
      .Cases({"atomic read", "atomic write", "atomic update", "atomic capture"},
             Atomic)
      .Case("declare", Declare)
      .Case("init", Init)
      .Case("shutdown", Shutdown)
      .Case("set", Set)
      .Case("update", Update)
      .Case("wait", Wait)
      .Case("routine", Routine)
      .Default(Invalid);
}

std::optional<WrittenDirective> splitDirective(ArrayRef<Token> Line) {
  std::vector<WrittenClause> Parts;
  while (!Line.empty()) {
    if (!Parts.empty() && Line.front().is(tok::comma) && Line.size() > 1)
      Line = Line.drop_front();
    WrittenClause &Part = Parts.emplace_back();
    Part.Name = Line.consume_front();
    if (Part.word().empty())
      return std::nullopt;
    if (Line.empty() || Line.front().isNot(tok::l_paren))
      continue;
    Part.HasParentheses = true;
    Part.Open = Line.consume_front();
    size_t Close = findOutermost(Line, tok::r_paren);
    if (Close == Line.size())
      return std::nullopt;
    Part.Argument = Line.take_front(Close).vec();
    Part.Close = Line[Close];
    Line = Line.drop_front(Close + 1);
  }

  for (size_t Words = std::min<size_t>(Parts.size(), 2); Words > 0; --Words) {
    std::string Name = Parts[0].word().str();
    if (Words == 2)
      Name += " " + Parts[1].word().str();
    OpenACCDirectiveKind Kind = kindNamed(Name);
    if (Kind != OpenACCDirectiveKind::Invalid)
      return WrittenDirective{Kind, ArrayRef(Parts).take_front(Words).vec(),
                              ArrayRef(Parts).drop_front(Words).vec()};
  }
  return std::nullopt;
}

} // namespace acc2cuda
