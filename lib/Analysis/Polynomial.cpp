#include "Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace acc2cuda {

void Polynomial::add(const Monomial &Factors, __int128 Coefficient) {
  constexpr int64_t Largest = int64_t(1) << 62;
  constexpr size_t MostTerms = 64, HighestDegree = 8;
  auto At = llvm::partition_point(
      Terms, [&](const Term &Next) { return Next.first < Factors; });
  bool Exists = At != Terms.end() && At->first == Factors;
  Coefficient += Exists ? At->second : 0;
  if (Coefficient >= Largest || Coefficient <= -Largest ||
      Terms.size() > MostTerms || Factors.size() > HighestDegree)
    Overflowed = true;
  else if (Exists && Coefficient == 0)
    Terms.erase(At);
  else if (Exists)
    At->second = static_cast<int64_t>(Coefficient);
  else if (Coefficient != 0)
    Terms.emplace(At, Factors, static_cast<int64_t>(Coefficient));
}

Polynomial Polynomial::of(Symbol S) {
  Polynomial Result;
  Result.add({S}, 1);
  return Result;
}

Polynomial Polynomial::plus(const Polynomial &Other, int64_t Scale) const {
  Polynomial Sum;
  Sum.Terms.reserve(Terms.size() + Other.Terms.size());
  Sum.Terms = Terms;
  Sum.Overflowed = Overflowed || Other.Overflowed;
  for (const auto &[Factors, Coefficient] : Other.Terms)
    Sum.add(Factors, __int128(Coefficient) * Scale);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  if (std::optional<int64_t> Scale = Other.constant())
    return *Scale == 1 ? *this : Polynomial().plus(*this, *Scale);
  Polynomial Product;
  Product.Overflowed = Overflowed || Other.Overflowed;
  for (const auto &[Left, A] : Terms)
    for (const auto &[Right, B] : Other.Terms) {
      Monomial Factors;
      std::ranges::merge(Left, Right, std::back_inserter(Factors),
                         std::greater());
      Product.add(Factors, __int128(A) * B);
    }
  return Product;
}

std::optional<int64_t> Polynomial::constant() const {
  if (Overflowed || top() != 0)
    return std::nullopt;
  return constantTerm();
}

int64_t Polynomial::constantTerm() const {
  return !Terms.empty() && Terms.begin()->first.empty() ? Terms.begin()->second
                                                        : 0;
}

int64_t Polynomial::largestCoefficient() const {
  int64_t Largest = 0;
  for (int64_t Coefficient : llvm::make_second_range(Terms))
    Largest = std::max(Largest, std::abs(Coefficient));
  return Largest;
}

std::set<Symbol> Polynomial::symbols() const {
  std::set<Symbol> All;
  for (const Monomial &Factors : llvm::make_first_range(Terms))
    All.insert(Factors.begin(), Factors.end());
  return All;
}

Symbol Polynomial::top() const {
  return Terms.empty() || Terms.rbegin()->first.empty()
             ? 0
             : Terms.rbegin()->first.front();
}

std::optional<Polynomial> Polynomial::coefficient(Symbol S) const {
  Polynomial Result;
  for (const auto &[Factors, Coefficient] : Terms) {
    Monomial Others = Factors;
    llvm::erase(Others, S);
    size_t Power = Factors.size() - Others.size();
    if (Power > 1)
      return std::nullopt;
    if (Power == 1)
      Result.add(Others, Coefficient);
  }
  return Overflowed ? std::nullopt : std::optional(Result);
}

Polynomial Polynomial::substitute(Symbol S, const Polynomial &Value) const {
  Polynomial Result;
  Result.Overflowed = Overflowed;
  for (const auto &[Factors, Coefficient] : Terms) {
    Polynomial Part = Coefficient;
    for (Symbol Factor : Factors)
      Part = Part * (Factor == S ? Value : of(Factor));
    Result = Result + Part;
  }
  return Result;
}

Polynomial Polynomial::twin() const {
  Polynomial Result;
  Result.Overflowed = Overflowed;
  for (const auto &[Factors, Coefficient] : Terms) {
    Monomial Twins = Factors;
    for (Symbol &Factor : Twins)
      if (Factor >= Varying)
        Factor += Twin - Varying;
    Result.add(Twins, Coefficient);
  }
  return Result;
}

Polynomial Polynomial::quotient(const Polynomial &Divisor) const {
  Polynomial Quotient, Rest = *this;
  if (Divisor.Terms.empty())
    return Quotient;
  const auto &[Leading, Scale] = *Divisor.Terms.rbegin();
  // Each round removes the highest term, and adds only lower ones.
  while (!Rest.Terms.empty() && !Rest.Overflowed) {
    auto [Factors, Coefficient] = *Rest.Terms.rbegin();
    if (std::ranges::includes(Factors, Leading, std::greater())) {
      Monomial Others;
      std::ranges::set_difference(Factors, Leading, std::back_inserter(Others),
                                  std::greater());
      Polynomial Part;
      Part.add(Others, Coefficient / Scale);
      Quotient = Quotient + Part;
      Rest = Rest - Part * Divisor;
    }
    if (!Rest.Terms.empty() && Rest.Terms.back().first == Factors)
      Rest.Terms.pop_back();
  }
  return Quotient;
}

Polynomial Polynomial::modulo(int64_t Modulus) const {
  Polynomial Result;
  Result.Overflowed = Overflowed;
  for (const auto &[Factors, Coefficient] : Terms)
    Result.add(Factors,
               llvm::mod(Coefficient + Modulus / 2, Modulus) - Modulus / 2);
  return Result;
}

Polynomial Polynomial::tightened() const {
  int64_t Divisor = 0;
  for (const auto &[Factors, Coefficient] : Terms)
    if (!Factors.empty())
      Divisor = std::gcd(Divisor, Coefficient);
  if (Divisor <= 1 || Overflowed)
    return *this;
  Polynomial Result;
  for (const auto &[Factors, Coefficient] : Terms)
    Result.add(Factors, llvm::divideFloorSigned(Coefficient, Divisor));
  return Result;
}

} // namespace acc2cuda
