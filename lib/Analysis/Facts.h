// Proofs about polynomials, by putting bounds in place of symbols from the
// innermost loop outwards (the range test of Blume and Eigenmann). "Not proved"
// is always a safe answer, so the effort is capped.

#ifndef ACC2CUDA_LIB_ANALYSIS_FACTS_H
#define ACC2CUDA_LIB_ANALYSIS_FACTS_H

#include "Polynomial.h"
#include "clang/AST/Expr.h"

#include <array>
#include <deque>
#include <map>

namespace acc2cuda {

struct SymbolInfo {
  /// Wraps counts how often its first operand has wrapped around the range that
  /// the other two give; Wrapped is what that leaves of an unvarying operand.
  /// Truth is 1 or 0, as its Source is true or false.
  enum class Kind {
    Opaque,
    Counter,
    Quotient,
    Min,
    Max,
    Wraps,
    Wrapped,
    Truth
  };
  Kind What = Kind::Opaque;
  std::vector<Polynomial> Operands;
  /// Each is `>= 0` wherever the symbol has a value.
  std::vector<Polynomial> Definition;
  /// The range of its type, if that has at most 32 bits.
  std::optional<std::pair<int64_t, int64_t>> Range;
  /// An expression of the analysed code that has this value.
  const clang::Expr *Source = nullptr;
};

class SymbolTable {
public:
  Symbol create(Lifetime Range);
  /// A twin shares the entry of its original.
  SymbolInfo &operator[](Symbol S);

private:
  /// By lifetime. There is no symbol 0.
  std::array<std::deque<SymbolInfo>, 3> Lists{std::deque<SymbolInfo>(1)};
};

/// Polynomials that are known to be `>= 0`.
class Facts {
public:
  explicit Facts(SymbolTable &Symbols) : Symbols(&Symbols) {}

  void add(const Polynomial &Fact);
  /// Adds the definitions of the symbols in \p P.
  void introduce(const Polynomial &P);
  /// Whether `P >= 0` follows.
  bool proves(const Polynomial &P);
  /// Says whether a test at run time will make sure that each goal is `>= 0`.
  using Guarantor =
      llvm::function_ref<bool(llvm::ArrayRef<Polynomial> Goals, Facts &)>;
  /// Whether it follows that the \p Equations are not all zero.
  bool refutes(std::vector<Polynomial> Equations,
               Guarantor Guarantees = nullptr);

  /// By their highest symbol, whose coefficient is a constant.
  const std::map<Symbol, std::vector<Polynomial>> &bounds() const {
    return Bounds;
  }

private:
  bool search(const Polynomial &Goal, unsigned &Budget);
  bool separate(const Polynomial &Equation, std::vector<Polynomial> &Parts,
                Guarantor Guarantees);

  SymbolTable *Symbols;
  std::map<Symbol, std::vector<Polynomial>> Bounds;
  std::set<Symbol> Introduced;
  unsigned Count = 0;
  bool Contradictory = false;
};

/// The coefficient of the highest symbol of \p Bound, from Facts::bounds().
inline int64_t slopeOf(const Polynomial &Bound) {
  return Bound.terms().rbegin()->second;
}

} // namespace acc2cuda

#endif
