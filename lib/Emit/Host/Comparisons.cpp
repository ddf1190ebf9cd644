// -gpu=autocompare: tells the runtime where a region's data holds numbers.

#include "acc2cuda/Emit/Host/HostCode.h"

#include "acc2cuda/Analysis/ThisObject.h"
#include "acc2cuda/Emit/Text/HostSource.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Appends one call for each run of numbers in an object of type \p T.
void compareNumbers(const Unit &U, const std::string &Start, QualType T,
                    const std::string &Member, int64_t Offset,
                    std::string &Text) {
  const ASTContext &Context = U.Context;
  QualType Number = Context.getBaseElementType(T);
  if (const auto *Complex = Number->getAs<ComplexType>())
    Number = Complex->getElementType();
  std::optional<int64_t> Whole = bytesOf(U, T), Bytes = bytesOf(U, Number);
  if (!Whole || !*Whole)
    return;
  bool Floating = Number->isRealFloatingType();
  if (Number->isRealType() && *Bytes <= 8 && (!Floating || *Bytes >= 4))
    Text += concat(Start, quoted(Member), ", ", Offset, ", ", *Whole / *Bytes,
                   ", ", *Bytes,
                   Floating ? ", ACC2CUDA_FLOATING"
                   : Number->isSignedIntegerOrEnumerationType()
                       ? ", ACC2CUDA_SIGNED"
                       : ", ACC2CUDA_UNSIGNED",
                   ");\n");
  const RecordDecl *Record = T->getAsRecordDecl();
  if (!Record || Record->isUnion())
    return;
  for (const FieldDecl *Field : Record->fields())
    if (!Field->isBitField())
      compareNumbers(U, Start, Field->getType(),
                     concat(Member, ".", Field->getName()),
                     Offset + int64_t(Context.getFieldOffset(Field) /
                                      Context.getCharWidth()),
                     Text);
}

/// \p Host is an expression of type \p T.
std::string compareData(const Unit &U, StringRef Name, const std::string &Host,
                        QualType T) {
  bool Indexed = T->isPointerType() || T->isArrayType();
  // A mapping may hold more than the object, such as the struct around it.
  std::optional<int64_t> Whole = T->isPointerType() || T->isIncompleteType()
                                     ? std::nullopt
                                     : bytesOf(U, T);
  T = U.Context.getBaseElementType(T->isPointerType() ? T->getPointeeType()
                                                      : T);
  int Depth = 0;
  for (; T->isPointerType(); ++Depth)
    T = U.Context.getBaseElementType(T->getPointeeType());
  std::string Text;
  if (T->isIncompleteType() || T->isFunctionType() || T.isConstQualified())
    return Text;
  if (int64_t Stride = bytesOf(U, T).value_or(0))
    compareNumbers(U,
                   concat("acc2cuda_compare(", HostRegion, ", ", quoted(Name),
                          ", ", Indexed ? "" : "&", Host, ", ", Depth, ", ",
                          Stride, ", ", Depth ? 0 : Whole.value_or(0) / Stride,
                          ", "),
                   T, "", 0, Text);
  return Text;
}

} // namespace

std::string comparisonCalls(const Unit &U, const Region &R) {
  std::string Text = concat("acc2cuda_record(", HostRegion, ");\n");
  const Effects &Body = effectsOf(U, R.Construct->Body);
  for (const auto &[V, Use] : Body.Variables) {
    if (Body.declares(V) || V->isUsableInConstantExpressions(U.Context))
      continue;
    std::string Name = V->getNameAsString();
    walk(R.Construct->Body, [&](const Stmt *S) {
      if (const auto *Named = dyn_cast<DeclRefExpr>(S);
          Named && Named->hasQualifier() && variableOf(Named) == V)
        Name = hostText(U, Named);
      return true;
    });
    if (isScalar(V) && Use.mayChange())
      Text += concat("acc2cuda_keep(", HostRegion, ", &", Name, ", sizeof ",
                     Name, ");\n");
    if (Use.mayChange() || Use.WrittenThrough || Use.Copied ||
        (Body.Indirect && (Use.Dereferenced || !isScalar(V))))
      Text += compareData(U, Name, Name, objectType(V));
  }
  if (Body.This)
    Text += compareData(U, "(*this)", "(*this)",
                        typeOfThisObject(R.Construct->Function));
  for (const ImplicitData &Data : R.Implicit)
    if (Data.Member)
      Text += compareData(U, spelledText(U, Data.Member),
                          hostPrimary(U, Data.Member), Data.Member->getType());
  return Text;
}

} // namespace acc2cuda
