// Polynomials over the integers, in which subscripts and bounds are compared.

#ifndef ACC2CUDA_LIB_ANALYSIS_POLYNOMIAL_H
#define ACC2CUDA_LIB_ANALYSIS_POLYNOMIAL_H

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace acc2cuda {

/// An unknown integer. Its bounds mention only lower symbols. The lowest range
/// is the same in all iterations of the loop in question, the next belongs to
/// one iteration, and the last holds their twins in another iteration.
using Symbol = unsigned;
inline constexpr Symbol FirstVarying = 1U << 28, FirstTwin = 2 * FirstVarying;

class Polynomial {
public:
  Polynomial(int64_t Constant = 0) { add({}, Constant); }
  static Polynomial of(Symbol S);

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  Polynomial operator-() const { return *this * -1; }
  Polynomial operator-(const Polynomial &Other) const { return *this + -Other; }
  auto operator<=>(const Polynomial &) const = default;

  /// A coefficient or the number of terms grew too large: nothing is known.
  bool overflowed() const { return Overflowed; }
  std::optional<int64_t> constant() const;
  int64_t constantTerm() const;
  int64_t largestCoefficient() const;
  std::set<Symbol> symbols() const;
  /// The highest symbol; 0 if there is none.
  Symbol top() const;
  bool varies() const { return top() >= FirstVarying; }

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
  using Monomial = std::vector<Symbol>;
  const std::map<Monomial, int64_t> &terms() const { return Terms; }

private:
  void add(Monomial Factors, __int128 Coefficient);

  std::map<Monomial, int64_t> Terms;
  bool Overflowed = false;
};

} // namespace acc2cuda

#endif
