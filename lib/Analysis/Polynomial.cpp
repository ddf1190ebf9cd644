#include "Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace acc2cuda {

void Polynomial::add(Monomial Factors, __int128 Coefficient) {
  constexpr int64_t Largest = int64_t(1) << 62;
  constexpr size_t MostTerms = 64, HighestDegree = 8;
  llvm::sort(Factors, std::greater());
  auto Term = Terms.try_emplace(std::move(Factors), 0).first;
  Coefficient += Term->second;
  bool TooLarge = Coefficient >= Largest || Coefficient <= -Largest ||
                  Terms.size() > MostTerms ||
                  Term->first.size() > HighestDegree;
  Overflowed |= TooLarge;
  if (Coefficient == 0 || TooLarge)
    Terms.erase(Term);
  else
    Term->second = static_cast<int64_t>(Coefficient);
}

Polynomial Polynomial::of(Symbol S) {
  Polynomial Result;
  Result.add({S}, 1);
  return Result;
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  Sum.Overflowed |= Other.Overflowed;
  for (const auto &[Factors, Coefficient] : Other.Terms)
    Sum.add(Factors, Coefficient);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Product;
  Product.Overflowed = Overflowed || Other.Overflowed;
  for (const auto &[Left, A] : Terms)
    for (const auto &[Right, B] : Other.Terms) {
      Monomial Factors = Left;
      llvm::append_range(Factors, Right);
      Product.add(std::move(Factors), __int128(A) * B);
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
    size_t Power = std::erase(Others, S);
    if (Power > 1)
      return std::nullopt;
    if (Power == 1)
      Result.add(std::move(Others), Coefficient);
  }
  return Overflowed ? std::nullopt : std::optional(Result);
}

Polynomial Polynomial::substitute(Symbol S, const Polynomial &Value) const {
  Polynomial Result;
  Result.Overflowed = Overflowed;
  for (const auto &[Factors, Coefficient] : Terms) {
    Polynomial Term = Coefficient;
    for (Symbol Factor : Factors)
      Term = Term * (Factor == S ? Value : of(Factor));
    Result = Result + Term;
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
    Result.add(std::move(Twins), Coefficient);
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
      Polynomial Term;
      Term.add(std::move(Others), Coefficient / Scale);
      Quotient = Quotient + Term;
      Rest = Rest - Term * Divisor;
    }
    Rest.Terms.erase(Factors);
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
