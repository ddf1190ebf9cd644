// Inside `host_data`, what `use_device` names stands for its device copy. A
// variable is hidden by another of its name; a member or an element is replaced
// wherever it is spelled:
//
//   f(a, s.p);    =>    double *a = acc2cuda_device0;  f(a, acc2cuda_device1);

#include "acc2cuda/Emit/Host/HostCode.h"

#include "acc2cuda/Emit/Text/HostSource.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Calls \p Visit as walk() does, on all that the construct encloses.
void walkInside(const Directive &D,
                llvm::function_ref<bool(const Stmt *)> Visit) {
  walk(D.Body, Visit);
  for (const Stmt *S : D.Following)
    walk(S, Visit);
}

bool spells(const Unit &U, const Stmt *S, const Expr *Named) {
  return isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(S) &&
         sameExpression(U, cast<Expr>(S), Named);
}

/// What `use_device` gives a device address. In `rows[k]` and `rows[k][0:n]`
/// that is the pointer `rows[k]`, if the construct uses it.
const Expr *usedOnDevice(const Unit &U, const Directive &D, const VarRef &Ref) {
  const Expr *Row = Ref.Whole;
  while (Row != Ref.Base &&
         !(isa<ArraySubscriptExpr>(Row) && Row->getType()->isPointerType())) {
    const auto *Section = dyn_cast<ArraySectionExpr>(Row);
    Row =
        (Section ? Section->getBase() : cast<ArraySubscriptExpr>(Row)->getLHS())
            ->IgnoreParenImpCasts();
  }
  bool Used = false;
  walkInside(D, [&](const Stmt *S) {
    Used |= spells(U, S, Row);
    return !Used;
  });
  return Used ? Row : Ref.Base;
}

bool isIndexed(const Expr *Named) {
  return Named->getType()->isPointerType() || Named->getType()->isArrayType();
}

/// A variable is hidden, so that directives inside see the device's too.
bool isHidden(const Expr *Named) {
  return isIndexed(Named) && isa<DeclRefExpr>(Named) &&
         !cast<DeclRefExpr>(Named)->hasQualifier();
}

/// The uses of \p Named that a hiding pointer does not serve, as in `sizeof a`.
std::vector<const Stmt *> usesToReplace(const Unit &U, const Directive &D,
                                        const Expr *Named) {
  std::vector<const Stmt *> Found;
  const bool Hidden = isHidden(Named);
  if (Hidden && Named->getType()->isPointerType())
    return Found;
  walkInside(D, [&](const Stmt *S) {
    const auto *Decay = dyn_cast<ImplicitCastExpr>(S);
    if (Hidden && Decay &&
        isa<DeclRefExpr>(Decay->getSubExpr()->IgnoreParens()))
      return false;
    if (!spells(U, S, Named))
      return true;
    Found.push_back(S);
    return false;
  });
  return Found;
}

} // namespace

void requireSameUseDevice(const Unit &U, ArrayRef<const Directive *> All) {
  if (All.size() == 1)
    return;
  auto Treatment = [&](const Directive *D) {
    std::vector<std::pair<bool, bool>> Found;
    for (const DataItem &Item : D->Data) {
      const Expr *Named = usedOnDevice(U, *D, Item.Ref);
      Found.emplace_back(isIndexed(Named),
                         isHidden(Named) &&
                             !usesToReplace(U, *D, Named).empty());
    }
    return Found;
  };
  if (!llvm::all_equal(llvm::to_vector(llvm::map_range(All, Treatment))))
    U.error(All.front()->Location,
            "'use_device' names a pointer in some instantiations, and a whole "
            "array or object in others; give it a pointer in all of them");
}

std::string useDevice(const Unit &U, const Directive &D, Edits &Changes) {
  std::string Opening = concat(beginRegion(U, D), "const int acc2cuda_used = ",
                               D.If ? "!!" + hostPrimary(U, D.If) : "1", ";\n");
  std::string Hiding;
  for (auto [Position, Item] : llvm::enumerate(D.Data)) {
    const Expr *Named = usedOnDevice(U, D, Item.Ref);
    std::string Host = hostPrimary(U, Named),
                Device = concat("acc2cuda_device", Position);
    const bool Indexed = isIndexed(Named), Hidden = isHidden(Named);
    std::string Address = Indexed ? concat("(", Host, " + 0)") : "&" + Host;
    // In another instantiation this may be an array, or point to no object.
    if (Indexed && U.Context.getLangOpts().CPlusPlus)
      Address = concat("(+", Host, ")");
    else if (Named->getType()->isPointerType())
      Address = Host;
    Opening += concat(
        "__typeof__(", Address, ") ", Device, " = acc2cuda_used ? (__typeof__(",
        Address, "))acc2cuda_use_device(", HostRegion, ", ",
        D.IfPresent ? "ACC2CUDA_IF_PRESENT" : "0", ", ",
        quoted(spelledText(U, Named)), ", ", Address, ") : ", Address, ";\n");
    if (Hidden && Named->getType()->isArrayType())
      Opening += concat("__typeof__(&", Host, ") ", Device,
                        "_array = (__typeof__(&", Host, "))", Device, ";\n");
    if (Hidden)
      Hiding += concat("__typeof__(", Device, ") ", Host, " = ", Device, ";\n");
    for (const Stmt *Use : usesToReplace(U, D, Named))
      Changes.replace(Use, Hidden    ? concat("(*", Device, "_array)")
                           : Indexed ? Device
                                     : concat("(*", Device, ")"));
  }
  return Opening + Hiding;
}

} // namespace acc2cuda
