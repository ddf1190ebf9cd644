// The coefficient of a loop's counter in each subscript is the stride:
//
//   cells[at(row, column, width)]     cells[row * width + column]
//   for column: Adjacent              for row: Far

#include "acc2cuda/Analysis/Strides.h"

#include "Accesses.h"
#include "Summariser.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = Stride::Kind;

class StrideReader {
public:
  StrideReader(const Unit &U, const LoopForm &Loop, AccessList &List)
      : U(U), Loop(Loop), List(List) {}
  Stride read(const MemoryAccess &Access);

private:
  Polynomial withoutWrapping(Polynomial Subscript);
  /// Whether an operation that is not a sum or a product uses the counter.
  /// \p Unknown is set if some value comes from data.
  bool hidesCounter(const Polynomial &P, bool &Unknown);

  const Unit &U;
  const LoopForm &Loop;
  AccessList &List;
  std::map<Symbol, std::pair<bool, bool>> Hidden;
};

} // namespace

Polynomial StrideReader::withoutWrapping(Polynomial Subscript) {
  for (Symbol S : Subscript.symbols())
    if (List.Symbols[S].What == SymbolInfo::Kind::Wraps)
      Subscript = Subscript.substitute(S, 0);
  return Subscript;
}

bool StrideReader::hidesCounter(const Polynomial &P, bool &Unknown) {
  bool Hides = false;
  for (Symbol S : P.symbols()) {
    if (S < Varying)
      continue;
    if (!Hidden.contains(S)) {
      const SymbolInfo &Info = List.Symbols[S];
      bool Uses = false, Data = Info.What == SymbolInfo::Kind::Opaque &&
                                Info.Operands.empty();
      for (const Polynomial &Operand : Info.Operands)
        Uses |= hidesCounter(Operand, Data) ||
                Operand.symbols().contains(List.Counter);
      Hidden[S] = {Uses, Data};
    }
    Hides |= Hidden[S].first;
    Unknown |= Hidden[S].second;
  }
  return Hides;
}

Stride StrideReader::read(const MemoryAccess &Access) {
  Stride Result{.Source = Access.Source, .Site = Access.Site};
  const Place &Where = Access.Where;
  const std::vector<QualType> Types = Where.types();
  bool Unknown = Where.Blurred || Where.Start.What == Root::Kind::Lost;
  bool Irregular = false, Moved = false;
  for (auto [Position, Next] : llvm::enumerate(Where.Path)) {
    if (Moved && !Next.Member)
      Result.What = Kind::Far;
    if (Moved && Next.What == Step::Kind::Follow)
      Result.Bytes.reset();
    const Polynomial Subscript = withoutWrapping(Next.Index);
    Irregular |= hidesCounter(Subscript, Unknown);
    const std::optional<Polynomial> Slope = Subscript.coefficient(List.Counter);
    if (Slope == 0)
      continue;
    std::optional<int64_t> Elements = Slope ? Slope->constant() : std::nullopt;
    if (Elements)
      Elements = std::abs(*Elements / List.IndexStep);
    const QualType Element =
        Position + 1 == Where.Path.size() ? Access.Type : Types[Position + 1];
    const std::optional<CharUnits> Size =
        Element.isNull() || Element->isVariablyModifiedType()
            ? std::nullopt
            : U.Context.getTypeSizeInCharsIfKnown(Element);
    Result.Bytes = Elements && Size && !Moved
                       ? llvm::checkedMul(*Elements, Size->getQuantity())
                       : std::nullopt;
    Result.What = Elements == 1 && !Moved ? Kind::Adjacent : Kind::Far;
    Moved = true;
  }
  if (!Moved &&
      (Irregular ||
       (Unknown && effectsOf(U, Access.Site).mentions(Loop.Index.Var))))
    Result.What = Kind::Irregular;
  return Result;
}

ArrayRef<Stride> stridesOf(const Unit &U, const LoopForm &Loop) {
  auto &Known = knownEffects(U).Strides[Loop.Loop];
  if (Known)
    return *Known;
  Known = std::make_shared<std::vector<Stride>>();
  AccessList &List = allAccessesOfLoop(U, Loop);
  StrideReader Reader(U, Loop, List);
  std::set<std::pair<const Expr *, const Expr *>> Seen;
  for (const MemoryAccess &Access : List.All)
    if (Access.Source && (Access.Where.Blurred || !Access.Where.Path.empty()) &&
        !Access.Type->isPointerType() &&
        Seen.emplace(Access.Source, Access.Site).second)
      Known->push_back(Reader.read(Access));
  return *Known;
}

int contiguityOf(const Unit &U, const LoopForm &Loop, const Stmt *Part) {
  llvm::SmallPtrSet<const Stmt *, 32> Inside;
  walk(Part, [&](const Stmt *S) { return Inside.insert(S).second; });
  int Score = 0;
  for (const Stride &Each : stridesOf(U, Loop))
    if (Each.What != Kind::Still && Inside.contains(Each.Site))
      Score += Each.What == Kind::Adjacent ? 1 : -1;
  return Score;
}

} // namespace acc2cuda
