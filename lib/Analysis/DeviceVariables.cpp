#include "acc2cuda/Analysis/DeviceVariables.h"

using namespace clang;

namespace acc2cuda {

/// Whether \p Value holds no address, which would be one of the host's.
static bool isPlainData(const APValue &Value) {
  SmallVector<const APValue *> Parts;
  if (Value.isArray()) {
    for (unsigned I = 0; I < Value.getArrayInitializedElts(); ++I)
      Parts.push_back(&Value.getArrayInitializedElt(I));
  } else if (Value.isStruct()) {
    for (unsigned I = 0; I < Value.getStructNumBases(); ++I)
      Parts.push_back(&Value.getStructBase(I));
    for (unsigned I = 0; I < Value.getStructNumFields(); ++I)
      Parts.push_back(&Value.getStructField(I));
  }
  return !Value.isLValue() &&
         llvm::all_of(Parts, [](const APValue *P) { return isPlainData(*P); });
}

bool providesVariable(const Unit &U, const VarDecl *V) {
  if (U.Directives.declareOf(V))
    return true;
  if (!U.Context.getLangOpts().CPlusPlus || V->getType()->isDependentType() ||
      !V->isUsableInConstantExpressions(U.Context))
    return false;
  const VarDecl *Initialized = nullptr;
  if (V->getAnyInitializer(Initialized)->isValueDependent())
    return false;
  const APValue *Value = Initialized->evaluateValue();
  return Value && isPlainData(*Value);
}

} // namespace acc2cuda
