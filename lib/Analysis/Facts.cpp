#include "Facts.h"

namespace acc2cuda {

Symbol SymbolTable::create(Lifetime Range) {
  std::deque<SymbolInfo> &List = Lists[Range / Outer];
  List.emplace_back();
  return Range + List.size() - 1;
}

SymbolInfo &SymbolTable::operator[](Symbol S) {
  return Lists[std::min<Symbol>(S, Varying) / Outer][S % Outer];
}

void Facts::introduce(const Polynomial &P) {
  for (Symbol S : P.symbols())
    if (Introduced.insert(S).second)
      for (const Polynomial &Fact : (*Symbols)[S].Definition)
        add(S >= Twin ? Fact.twin() : Fact);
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

  Polynomial Steepness = Rises ? *Slope : -*Slope;
  auto Helps = [&](const Polynomial &Bound) {
    int64_t Scale = std::abs(slopeOf(Bound));
    // `Scale * Goal > -Scale` is enough for integers.
    return (slopeOf(Bound) > 0) == Rises &&
           search(Goal * Scale - Bound * Steepness + (Scale - 1), Budget);
  };
  if (llvm::any_of(Bounds[Top], Helps))
    return true;
  const auto &Range = (*Symbols)[Top].Range;
  if (!Range)
    return false;
  // The limits of `int` say nothing about small numbers.
  int64_t Limit = Rises ? Range->first : Range->second;
  return (std::abs(Limit) <= UINT16_MAX ||
          Goal.largestCoefficient() > INT32_MAX / 2) &&
         Helps((Polynomial::of(Top) - Limit) * (Rises ? 1 : -1));
}

bool Facts::proves(const Polynomial &P) {
  introduce(P);
  unsigned Budget = 300;
  return Contradictory || search(P.tightened(), Budget);
}

/// `m * row + column = 0` with `|column| < m` means that both parts are zero.
bool Facts::separate(const Polynomial &Equation, std::vector<Polynomial> &Parts,
                     Guarantor Guarantees) {
  // The shortest first, as far as their form tells.
  std::set<std::tuple<size_t, int64_t, Polynomial>> Strides;
  for (Symbol S : Equation.symbols())
    if (auto Stride = Equation.coefficient(S); S >= Varying && Stride &&
                                               !Stride->varies() &&
                                               Stride != 1 && Stride != -1)
      Strides.emplace(Stride->terms().rbegin()->first.size(),
                      std::abs(slopeOf(*Stride)),
                      slopeOf(*Stride) < 0 ? -*Stride : *Stride);

  auto Split = [&](int64_t Carry, Guarantor Holds) {
    return llvm::any_of(Strides, [&](const auto &Entry) {
      const Polynomial &Stride = std::get<Polynomial>(Entry);
      Polynomial Row = Equation.quotient(Stride) + Carry;
      Polynomial Column = Equation - Row * Stride;
      if (!Row.varies() ||
          !Holds({Stride - 1 - Column, Stride - 1 + Column}, *this))
        return false;
      llvm::append_values(Parts, Column, Row);
      return true;
    });
  };
  auto Proved = [](llvm::ArrayRef<Polynomial> Goals, Facts &Known) {
    return llvm::all_of(Goals, [&](auto &Goal) { return Known.proves(Goal); });
  };
  return Split(0, Proved) || Split(1, Proved) || Split(-1, Proved) ||
         (Guarantees && Split(0, Guarantees));
}

bool Facts::refutes(std::vector<Polynomial> Equations, Guarantor Guarantees) {
  constexpr unsigned MostRounds = 32;
  std::ranges::reverse(Equations);
  for (unsigned Round = 0; Round < MostRounds && !Equations.empty(); ++Round) {
    Polynomial Equation = std::move(Equations.back());
    Equations.pop_back();
    if (proves(Equation - 1) || proves(-Equation - 1))
      return true;
    if (separate(Equation, Equations, Guarantees))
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
