#include "Pointees.h"

#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace acc2cuda {

static void addPointees(QualType T, bool Deep, Pointees &Found) {
  const Type *Element = T.getCanonicalType()->getBaseElementTypeUnsafe();
  if (Element->isPointerType() || Element->isReferenceType()) {
    const QualType Target = Element->getPointeeType();
    if (Found.insert(Target->getBaseElementTypeUnsafe()).second && Deep)
      addPointees(Target, Deep, Found);
    return;
  }
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record || !Record->isCompleteDefinition())
    return;
  for (const FieldDecl *Field : Record->fields())
    addPointees(Field->getType(), Deep, Found);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      addPointees(Base.getType(), Deep, Found);
}

Pointees pointeesIn(QualType T, bool Deep) {
  Pointees Found;
  addPointees(T, Deep, Found);
  return Found;
}

bool mayMatch(const Pointees &Slots, const Pointees &Values) {
  return !Values.empty() && llvm::any_of(Slots, [&](const Type *T) {
    return T->isVoidType() || Values.contains(T) ||
           llvm::any_of(Values, std::mem_fn(&Type::isVoidType));
  });
}

} // namespace acc2cuda
