// Polynomials over the integers, in which subscripts and bounds are compared.

#ifndef ACC2CUDA_LIB_ANALYSIS_POLYNOMIAL_H
#define ACC2CUDA_LIB_ANALYSIS_POLYNOMIAL_H

#include "llvm/ADT/SmallVector.h"

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

namespace acc2cuda {

/// An unknown integer. Its bounds mention only lower symbols.
using Symbol = unsigned;

/// The ranges of symbols, by how long they keep their value.
enum Lifetime : Symbol {
  /// Throughout the kernel.
  Fixed = 0,
  /// Throughout the loop in question.
  Outer = 1U << 28,
  /// For one of its iterations.
  Varying = 2 * Outer,
  /// The same in another iteration.
  Twin = 3 * Outer
};

class Polynomial {
public:
  Polynomial(int64_t Constant = 0) { add({}, Constant); }
  static Polynomial of(Symbol S);

  Polynomial operator+(const Polynomial &Other) const { return plus(Other, 1); }
  Polynomial operator*(const Polynomial &Other) const;
  Polynomial operator-() const { return Polynomial().plus(*this, -1); }
  Polynomial operator-(const Polynomial &Other) const {
    return plus(Other, -1);
  }
  auto operator<=>(const Polynomial &) const = default;

  /// A coefficient or the number of terms grew too large: nothing is known.
  bool overflowed() const { return Overflowed; }
  std::optional<int64_t> constant() const;
  int64_t constantTerm() const;
  int64_t largestCoefficient() const;
  std::set<Symbol> symbols() const;
  /// The highest symbol; 0 if there is none.
  Symbol top() const;
  bool varies() const { return top() >= Varying; }

  /// `C` in `C * S + rest`; nothing if S is multiplied by itself.
  std::optional<Polynomial> coefficient(Symbol S) const;
  Polynomial substitute(Symbol S, const Polynomial &Value) const;
  /// The same expression in another iteration.
  Polynomial twin() const;
  /// The terms that \p Divisor goes into, divided by it.
  Polynomial quotient(const Polynomial &Divisor) const;
  /// Each coefficient as its remainder nearest to zero.
  Polynomial modulo(int64_t Modulus) const;
  /// The simplest polynomial that is `>= 0` for the same integers.
  Polynomial tightened() const;

  /// Highest symbol first.
  using Monomial = llvm::SmallVector<Symbol, 4>;
  using Term = std::pair<Monomial, int64_t>;
  /// From the constant upwards; none is zero.
  const std::vector<Term> &terms() const { return Terms; }

private:
  void add(const Monomial &Factors, __int128 Coefficient);
  Polynomial plus(const Polynomial &Other, int64_t Scale) const;

  std::vector<Term> Terms;
  bool Overflowed = false;
};

} // namespace acc2cuda

#endif
