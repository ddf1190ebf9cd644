// Reads the grammar of the PTX manual's chapters "Syntax" and "Directives".

#include "Lexer.h"

#include <bit>
#include <charconv>

namespace acc2cuda::ptx {
namespace {

/// Bounds sizes, so that sums and products of a few cannot wrap.
constexpr std::uint64_t MostElements = 1ULL << 40;
constexpr std::uint64_t MostOfAnything = 0xffffffff;
constexpr unsigned MostNesting = 256;

class Parser {
public:
  explicit Parser(std::string_view Text) : In(Text) {}
  Module parseModule();

private:
  void parseHeader();
  void parseFile();
  void skipSection();
  void parseFunction(Linkage Link);
  std::vector<Variable> parseParameters();
  void parseTuning(Function &F);
  void parseBody(Function &F);
  void parseLocation();
  void parseLabel(std::string_view Name, Function &F);
  Operand parseOperand(bool IsPart = false);
  std::uint64_t parseOffset();
  void parsePragma();

  Variable parseAttributes(Linkage Link);
  void parseDeclarator(Variable &V);
  std::vector<Variable> parseVariables(Linkage Link);
  void parseInitializer(Variable &V, unsigned Depth = 0);
  void parseAddress(Initial &Value);

  /// Calls \p Each for the items between commas, up to \p Close.
  template <class Item> void parseList(std::string_view Close, Item Each) {
    if (In.takeIf(Close))
      return;
    do
      Each();
    while (In.takeIf(","));
    In.expect(Close);
  }
  std::string_view parseName() { return In.expect(Lexer::Name, "a name"); }

  Lexer In;
  Module Result;
  Place Source;
  /// For each file, line and column so far, where its outermost call is.
  std::map<std::array<std::uint64_t, 3>, Place> Outermost;
};

Module Parser::parseModule() {
  parseHeader();
  while (In.kind() != Lexer::End) {
    if (In.takeIf(".file")) {
      parseFile();
    } else if (In.takeIf(".section")) {
      skipSection();
    } else if (In.takeIf(".pragma")) {
      parsePragma();
    } else if (In.takeIf(".alias")) {
      const std::string_view Name = parseName();
      In.expect(",");
      Result.Aliases[Name] = parseName();
      In.expect(";");
    } else {
      const Linkage Link = In.takeIf(".visible")  ? Linkage::Visible
                           : In.takeIf(".extern") ? Linkage::External
                           : In.takeIf(".weak") || In.takeIf(".common")
                               ? Linkage::Weak
                               : Linkage::Internal;
      if (In.peek() == ".entry" || In.peek() == ".func")
        parseFunction(Link);
      else
        for (Variable &V : parseVariables(Link))
          Result.Variables.push_back(std::move(V));
    }
  }
  return std::move(Result);
}

void Parser::parseHeader() {
  In.expect(".version");
  In.takeNumber();
  In.expect(".target");
  do {
    if (const std::string_view Name = parseName(); Name.starts_with("sm_"))
      std::from_chars(Name.begin() + 3, Name.end(), Result.Architecture);
  } while (In.takeIf(","));
  In.expect(".address_size");
  In.expect("64");
}

void Parser::parseFile() {
  std::string &Path = Result.Files[In.takeCount(MostOfAnything)];
  // LLVM may give the folder first.
  do {
    const std::string_view Quoted = In.expect(Lexer::String, "a file's name");
    Path = Quoted.substr(1, Quoted.size() - 2);
  } while (In.kind() == Lexer::String);
  while (In.takeIf(","))
    In.takeNumber();
}

/// Sections hold only what debuggers read.
void Parser::skipSection() {
  In.expect(Lexer::Directive, "a section's name");
  In.expect("{");
  while (In.kind() != Lexer::End && In.peek() != "}")
    In.take();
  In.expect("}");
}

void Parser::parsePragma() {
  parseList(";", [&] { In.expect(Lexer::String, "a string"); });
}

// Functions

void Parser::parseFunction(Linkage Link) {
  Function F{.Link = Link, .Line = In.line()};
  F.IsKernel = In.take() == ".entry";
  if (!F.IsKernel)
    F.Results = parseParameters();
  F.Name = parseName();
  F.Parameters = parseParameters();
  parseTuning(F);
  if (!In.takeIf(";"))
    parseBody(F);
  Result.Functions.push_back(std::move(F));
}

std::vector<Variable> Parser::parseParameters() {
  std::vector<Variable> All;
  if (In.takeIf("("))
    parseList(")", [&] {
      parseDeclarator(All.emplace_back(parseAttributes(Linkage::Internal)));
    });
  return All;
}

void Parser::parseTuning(Function &F) {
  const auto Shape = [&] {
    std::array<std::uint64_t, 3> Threads{1, 1, 1};
    for (std::uint64_t &Axis : Threads)
      if (&Axis == Threads.data() || In.takeIf(","))
        Axis = In.takeCount(1 << 20);
    return Threads;
  };
  while (In.kind() == Lexer::Directive) {
    if (In.takeIf(".maxntid")) {
      const auto [X, Y, Z] = Shape();
      F.MaxThreads = X * Y * Z;
    } else if (In.takeIf(".reqntid")) {
      F.RequiredThreads = Shape();
    } else if (In.takeIf(".maxnreg") || In.takeIf(".minnctapersm") ||
               In.takeIf(".maxnctapersm")) {
      In.takeCount(MostOfAnything);
    } else if (In.takeIf(".pragma")) {
      parsePragma();
    } else if (!In.takeIf(".noreturn")) {
      In.failExpecting("a function's body");
    }
  }
}

void Parser::parseBody(Function &F) {
  if (In.peek() != "{")
    In.failExpecting("a function's body");
  Source = {};
  unsigned Depth = 0;
  do {
    if (In.takeIf("{")) {
      if (++Depth > MostNesting)
        throw Error{"blocks are nested too deeply", In.line()};
      F.Body.emplace_back(ScopeStart());
    } else if (In.takeIf("}")) {
      --Depth;
      F.Body.emplace_back(ScopeEnd());
    } else if (In.takeIf(".loc")) {
      parseLocation();
    } else if (In.takeIf(".pragma")) {
      parsePragma();
    } else if (In.kind() == Lexer::Directive) {
      for (Variable &V : parseVariables(Linkage::Internal))
        F.Body.emplace_back(std::move(V));
    } else if (!In.takeIf(";")) {
      Instruction I{.Source = Source, .Line = In.line()};
      if (In.takeIf("@"))
        I.Guard = parseOperand(/*IsPart=*/true);
      I.Opcode = In.expect(Lexer::Name, "an instruction");
      if (!I.Guard && In.takeIf(":")) {
        parseLabel(I.Opcode, F);
        continue;
      }
      parseList(";", [&] { I.Operands.push_back(parseOperand()); });
      F.Body.emplace_back(std::move(I));
    }
  } while (Depth > 0);
}

void Parser::parseLocation() {
  const auto Position = [&] {
    std::array<std::uint64_t, 3> Numbers{};
    for (std::uint64_t &Number : Numbers)
      Number = In.takeCount(MostOfAnything);
    return Numbers;
  };
  const auto Own = Position();
  Place Where{unsigned(Own[0]), unsigned(Own[1])};
  if (In.takeIf(",")) {
    In.expect("function_name");
    In.take();
    parseOffset();
    In.expect(",");
    In.expect("inlined_at");
    const auto Call = Position();
    Where =
        Outermost.try_emplace(Call, Place{unsigned(Call[0]), unsigned(Call[1])})
            .first->second;
  }
  Outermost[Own] = Where;
  // Line 0 is for code that several lines share. It stays with the one before.
  if (Where.Line != 0)
    Source = Where;
}

void Parser::parseLabel(std::string_view Name, Function &F) {
  Label L{.Name = Name, .Line = In.line()};
  // Neither of these says more than the call and the function that it reaches.
  if (In.takeIf(".callprototype")) {
    Function Prototype;
    parseParameters();
    In.expect("_");
    parseParameters();
    parseTuning(Prototype);
    return In.expect(";");
  }
  if (In.takeIf(".calltargets"))
    return parseList(";", [&] { parseName(); });
  if (In.takeIf(".branchtargets"))
    parseList(";", [&] { L.Targets.push_back(parseName()); });
  F.Body.emplace_back(std::move(L));
}

// Operands

std::uint64_t Parser::parseOffset() {
  if (!In.takeIf("+") && In.peek() != "-")
    return 0;
  const Operand Offset = In.takeNumber();
  if (Offset.Is != Operand::Integer)
    throw Error{"an offset is not a whole number", In.line()};
  return Offset.Bits;
}

Operand Parser::parseOperand(bool IsPart) {
  Operand O;
  if (!IsPart && (In.peek() == "{" || In.peek() == "(")) {
    O.Is = In.take() == "{" ? Operand::Vector : Operand::List;
    parseList(O.Is == Operand::Vector ? "}" : ")",
              [&] { O.Parts.push_back(parseOperand(/*IsPart=*/true)); });
    return O;
  }
  if (!IsPart && In.takeIf("[")) {
    O.Is = Operand::Address;
    if (In.kind() == Lexer::Name)
      O.Name = In.take();
    else
      O.Bits = In.takeCount(~0ULL);
    O.Bits += parseOffset();
    In.expect("]");
    return O;
  }
  if (In.kind() == Lexer::Number || In.peek() == "-")
    return In.takeNumber();
  O.Negated = In.takeIf("!");
  O.Name = In.expect(Lexer::Name, "an operand");
  O.Bits = parseOffset();
  if (!IsPart && In.takeIf("|"))
    return {.Is = Operand::Pair, .Parts = {O, parseOperand(/*IsPart=*/true)}};
  return O;
}

// Variables

Variable Parser::parseAttributes(Linkage Link) {
  Variable V{.Link = Link, .Line = In.line()};
  const auto Word = [&] {
    return In.kind() == Lexer::Directive ? In.peek().substr(1) : "";
  };
  const std::optional<Space> Home = spaceNamed(Word());
  if (!Home)
    In.failExpecting("a declaration");
  V.In = *Home;
  In.take();

  std::optional<Type> Element;
  // What follows `.ptr` is about what the parameter points to.
  bool IsOfPointee = false;
  while (In.kind() == Lexer::Directive) {
    if (In.takeIf(".align")) {
      const std::uint64_t Alignment = In.takeCount(1 << 20);
      if (!std::has_single_bit(Alignment))
        throw Error{"an alignment is not a power of two", V.Line};
      if (!IsOfPointee)
        V.Alignment = Alignment;
    } else if (In.takeIf(".attribute")) {
      for (const char *Token : {"(", ".managed", ")"})
        In.expect(Token);
      V.Managed = true;
    } else if (In.takeIf(".ptr")) {
      IsOfPointee = true;
    } else if (IsOfPointee && spaceNamed(Word())) {
      In.take();
    } else if (!Element && (Element = typeNamed(Word()))) {
      In.take();
    } else {
      break;
    }
  }
  if (!Element)
    In.failExpecting("a scalar type");
  V.Element = *Element;
  V.Alignment = std::max<std::uint64_t>(V.Alignment, bytesOf(V.Element));
  return V;
}

void Parser::parseDeclarator(Variable &V) {
  V.Name = parseName();
  if (In.takeIf("<")) {
    V.Range = In.takeCount(MostOfAnything);
    In.expect(">");
  }
  while (In.takeIf("[")) {
    V.Count *= In.peek() == "]"
                   ? 0
                   : In.takeCount(MostElements / (V.Count ? V.Count : 1));
    In.expect("]");
  }
}

std::vector<Variable> Parser::parseVariables(Linkage Link) {
  const Variable Common = parseAttributes(Link);
  std::vector<Variable> All;
  parseList(";", [&] {
    Variable &V = All.emplace_back(Common);
    parseDeclarator(V);
    if (In.takeIf("="))
      parseInitializer(V);
    if (V.Count == 0)
      V.Count = V.Values.size();
    if (V.Values.size() > V.Count)
      throw Error{"a variable has too many initial values", V.Line};
  });
  return All;
}

void Parser::parseInitializer(Variable &V, unsigned Depth) {
  // Rows that are not full would need the array's shape.
  if (Depth == 0 && In.takeIf("{"))
    return parseList("}", [&] { parseInitializer(V, Depth + 1); });
  Initial &Value = V.Values.emplace_back();
  if (In.kind() == Lexer::Name)
    return parseAddress(Value);
  const Operand Number = In.takeNumber();
  if (In.takeIf("(")) {
    Value.Mask = Number.Bits;
    if (Value.Mask == 0)
      throw Error{"a mask selects nothing", V.Line};
    parseAddress(Value);
    In.expect(")");
  } else {
    Value.Is = Number.Is;
    Value.Bits = Number.Bits;
  }
}

/// Global and constant variables have one address, generic or not.
void Parser::parseAddress(Initial &Value) {
  Value.Is = Operand::Named;
  Value.Symbol = parseName();
  if (Value.Symbol == "generic" && In.takeIf("(")) {
    Value.Symbol = parseName();
    In.expect(")");
  }
  Value.Bits = parseOffset();
}

} // namespace

Module parse(std::string_view Text) { return Parser(Text).parseModule(); }

} // namespace acc2cuda::ptx
