// `reduction(+:a[0:2])` makes two elements private, and leaves the rest of `a`
// shared (OpenACC 3.3, 2.5.15). An access that the text cannot place
// is placed when it runs, unless it can only be part of the reduction:
//
//   y = a[5];          the original
//   y = a[k];          either, by the value of k
//   a[i] = x;          likewise, as each iteration has its own element
//   a[bin[i]] += x;    the section: elsewhere, iterations would race

#include "acc2cuda/Analysis/Reduction.h"

#include "Tracer.h"

using namespace clang;

namespace acc2cuda {

/// Whether \p Index follows the counter of the outermost loop around it.
static bool followsOutermost(const Polynomial &Index, AccessList &List,
                             const Facts &Known) {
  for (Symbol S : llvm::make_first_range(Known.bounds()))
    if (List.Symbols[S].What == SymbolInfo::Kind::Counter)
      return Index.coefficient(S) != 0 &&
             llvm::all_of(Index.symbols(), [&](Symbol Other) {
               return Other < Varying ||
                      List.Symbols[Other].What == SymbolInfo::Kind::Counter;
             });
  return false;
}

/// Where \p Access names \p Array; null if it goes by another name.
static const Expr *nameIn(const Unit &U, const Expr *Access,
                          const Expr *Array) {
  const Expr *Found = nullptr;
  walk(Access, [&](const Stmt *S) {
    if (!Found && S->getStmtClass() == Array->getStmtClass() &&
        sameExpression(U, cast<Expr>(S), Array))
      Found = cast<Expr>(S);
    const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
    if (!Found && Element)
      Found = nameIn(U, Element->getBase(), Array);
    return !Found && !Element;
  });
  return Found;
}

static bool isSubscripted(const Expr *Access, const Expr *Name) {
  bool Found = false;
  walk(Access, [&](const Stmt *S) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
    Found |= Element && Element->getLHS()->IgnoreParenImpCasts() == Name;
    return !Found;
  });
  return Found;
}

std::vector<StrayUse> findStrayUses(const Unit &U, const Stmt *Code,
                                    const VarRef &Ref) {
  AccessList &List = accessesOfCode(U, Code);
  Place Array = firstElementOf(U, Code, Ref.Base);
  if (Array.Blurred)
    return {};
  Array.Path.pop_back();
  const size_t Depth = Array.Path.size();

  // The first and last index in each dimension, or none if all are reduced.
  std::vector<std::optional<std::pair<Polynomial, Polynomial>>> Limits;
  Tracer Clause(U, List, Code);
  for (const Bound &B : Ref.Bounds) {
    const ConstantArrayType *Whole =
        U.Context.getAsConstantArrayType(B.Indexed);
    const Polynomial First = B.Start ? Clause.valueOf(B.Start) : 0;
    std::optional<Polynomial> Length;
    if (B.Single || B.Length)
      Length = B.Single ? 1 : Clause.valueOf(B.Length);
    else if (Whole)
      Length = -First + Whole->getSExtSize();
    if (!Length || (First == 0 && Whole && Length == Whole->getSExtSize()))
      Limits.emplace_back();
    else
      Limits.emplace_back(std::pair(First, First + *Length - 1));
  }

  std::vector<const MemoryAccess *> Elements;
  ExpressionNumbers Forms(U);
  llvm::DenseSet<unsigned> Written;
  for (size_t Position : List.ByRoot[Array.Start])
    if (const MemoryAccess &Access = List.All[Position];
        Access.Where.startsWith(Array) && Access.Where.Path.size() > Depth &&
        Access.Where.baseLength() == Array.baseLength() && Access.Source) {
      Elements.push_back(&Access);
      if (Access.Writes)
        Written.insert(Forms.of(Access.Source));
    }

  std::vector<StrayUse> Found;
  for (const MemoryAccess *Access : Elements) {
    const Expr *Name = Access->Site == Access->Source
                           ? nameIn(U, Access->Source, Ref.Base)
                           : nullptr;
    if (!Name ||
        llvm::is_contained(llvm::map_range(Found, std::mem_fn(&StrayUse::Name)),
                           Name))
      continue;
    Facts Known = Access->Around->Known;
    bool Inside = true, Outside = false;
    for (auto [Range, Next] :
         llvm::zip(Limits, llvm::drop_begin(Access->Where.Path, Depth)))
      if (Range) {
        const auto &[First, Last] = *Range;
        Inside &=
            Known.proves(Next.Index - First) && Known.proves(Last - Next.Index);
        Outside |= Known.proves(First - Next.Index - 1) ||
                   Known.proves(Next.Index - Last - 1);
      }
    if (Inside)
      continue;
    const bool Updated = Written.contains(Forms.of(Access->Source));
    if (Outside)
      Found.push_back({Name, false});
    else if (Limits[0] && isSubscripted(Access->Source, Name) &&
             (!Updated ||
              followsOutermost(Access->Where.Path[Depth].Index, List, Known)))
      Found.push_back({Name, true});
    else if (!Updated)
      Found.push_back({Name, false});
  }
  return Found;
}

} // namespace acc2cuda
