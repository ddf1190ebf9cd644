#include "Facts.h"

namespace acc2cuda {

Symbol SymbolTable::create(bool Varies) {
  std::deque<SymbolInfo> &List = Varies ? Varying : Fixed;
  List.emplace_back();
  return (Varies ? FirstVarying : 0) + List.size() - 1;
}

SymbolInfo &SymbolTable::operator[](Symbol S) {
  return (S >= FirstVarying ? Varying : Fixed)[S % FirstVarying];
}

void Facts::introduce(const Polynomial &P) {
  for (Symbol S : P.symbols())
    if (Introduced.insert(S).second)
      for (const Polynomial &Fact : (*Symbols)[S].Definition)
        add(S >= FirstTwin ? Fact.twin() : Fact);
}

void Facts::add(const Polynomial &Given) {
  constexpr unsigned MostFacts = 200;
  Polynomial Fact = Given.tightened();
  if (std::optional<int64_t> Constant = Fact.constant()) {
    Contradictory |= *Constant < 0;
    return;
  }
  std::optional<Polynomial> Slope = Fact.coefficient(Fact.top());
  if (!Slope || !Slope->constant() || Count > MostFacts)
    return;
  introduce(Fact);

  std::vector<Polynomial> &Known = Bounds[Fact.top()];
  auto Implies = [](const Polynomial &Strong, const Polynomial &Weak) {
    return (Weak - Strong).constant() >= 0;
  };
  if (llvm::any_of(Known, [&](auto &Old) { return Implies(Old, Fact); }))
    return;
  llvm::erase_if(Known, [&](auto &Old) { return Implies(Fact, Old); });
  Known.push_back(Fact);
  ++Count;

  // A lower bound is at most an upper one: inside `j < m`, m is positive.
  for (const Polynomial &Other : std::vector(Known))
    if ((slopeOf(Other) < 0) != (slopeOf(Fact) < 0))
      add(Fact * std::abs(slopeOf(Other)) + Other * std::abs(slopeOf(Fact)));
}

bool Facts::search(const Polynomial &Goal, unsigned &Budget) {
  if (std::optional<int64_t> Constant = Goal.constant())
    return *Constant >= 0;
  Symbol Top = Goal.top();
  std::optional<Polynomial> Slope = Goal.coefficient(Top);
  if (!Slope || Budget == 0)
    return false;
  --Budget;
  bool Rises = search(*Slope, Budget);
  if (!Rises && !search(-*Slope, Budget))
    return false;

  std::vector<Polynomial> Candidates = Bounds[Top];
  if (const auto &Range = (*Symbols)[Top].Range)
    Candidates.push_back(Rises ? Polynomial::of(Top) - Range->first
                               : -Polynomial::of(Top) + Range->second);
  return llvm::any_of(Candidates, [&](const Polynomial &Bound) {
    int64_t Scale = std::abs(slopeOf(Bound));
    // `Scale * Goal > -Scale` is enough for integers.
    return (slopeOf(Bound) > 0) == Rises &&
           search(Goal * Scale - Bound * (Rises ? *Slope : -*Slope) + Scale - 1,
                  Budget);
  });
}

bool Facts::proves(const Polynomial &P) {
  introduce(P);
  unsigned Budget = 300;
  return Contradictory || search(P.tightened(), Budget);
}

/// `m * row + column = 0` with `|column| < m` means that both parts are zero.
bool Facts::separate(const Polynomial &Equation,
                     std::vector<Polynomial> &Parts) {
  std::set<Polynomial> Strides;
  for (Symbol S : Equation.symbols())
    if (auto Stride = Equation.coefficient(S);
        S >= FirstVarying && Stride && !Stride->varies())
      Strides.insert(slopeOf(*Stride) < 0 ? -*Stride : *Stride);
  Strides.erase(1);
  for (const Polynomial &Stride : Strides)
    for (int64_t Carry : {0, 1, -1}) {
      Polynomial Row = Equation.quotient(Stride) + Carry;
      Polynomial Column = Equation - Row * Stride;
      if (Row.varies() && proves(Stride - 1 - Column) &&
          proves(Stride - 1 + Column)) {
        Parts.push_back(Column);
        Parts.push_back(Row);
        return true;
      }
    }
  return false;
}

bool Facts::refutes(std::vector<Polynomial> Equations) {
  constexpr unsigned MostRounds = 32;
  std::ranges::reverse(Equations);
  for (unsigned Round = 0; Round < MostRounds && !Equations.empty(); ++Round) {
    Polynomial Equation = std::move(Equations.back());
    Equations.pop_back();
    if (proves(Equation - 1) || proves(-Equation - 1))
      return true;
    if (separate(Equation, Equations))
      continue;
    add(Equation);
    add(-Equation);
    Symbol Top = Equation.top();
    std::optional<Polynomial> Slope = Equation.coefficient(Top);
    if (Slope == 1 || Slope == -1)
      for (Polynomial &Other : Equations)
        Other = Other.substitute(Top, Polynomial::of(Top) - Equation * *Slope);
  }
  return Contradictory;
}

} // namespace acc2cuda
