// Initialisers that C allows and C++ does not: designators in any order,
// narrowing, compound literals that are objects, and jumps past a declaration.

#include "CWalker.h"
#include "acc2cuda/Analysis/Effects.h"

using namespace clang;

namespace acc2cuda {

/// C lets a string fill its array to the last byte, and a wide one fill an
/// array of integers.
bool CWalker::lacksRoomForEnd(const Stmt *Value) const {
  const auto *String = dyn_cast_or_null<StringLiteral>(Value);
  return String &&
         (isWideString(String) ||
          Context.getAsConstantArrayType(String->getType())->getZExtSize() <=
              String->getLength());
}

std::string CWalker::characters(const StringLiteral *String) const {
  uint64_t Room =
      Context.getAsConstantArrayType(String->getType())->getZExtSize();
  std::vector<std::string> Parts;
  for (size_t Index = 0; Index < String->getLength() && Index < Room; ++Index) {
    uint32_t Code = String->getCodeUnit(Index);
    if (Code < 128 && isAlphanumeric(Code))
      Parts.push_back({'\'', char(Code), '\''});
    else
      Parts.push_back(std::to_string(
          Context.getBaseElementType(String->getType())->isSignedIntegerType()
              ? String->getCodeUnitS(Index, 8 * String->getCharByteWidth())
              : Code));
  }
  // The array may take its size from the string.
  if (Room == String->getLength() + 1)
    Parts.emplace_back("0");
  return "{" + llvm::join(Parts, ", ") + "}";
}

/// A string that is no object fills an array.
bool CWalker::VisitStringLiteral(const StringLiteral *String) {
  if (String->isPRValue() && lacksRoomForEnd(String))
    replace(String->getSourceRange(), characters(String));
  return true;
}

/// Around its characters, they would make a statement expression.
bool CWalker::TraverseParenExpr(const ParenExpr *Parentheses) {
  const auto *String = dyn_cast<StringLiteral>(Parentheses->IgnoreParens());
  if (!String || !String->isPRValue() || !lacksRoomForEnd(String))
    return DeviceWalker::TraverseParenExpr(Parentheses);
  replace(Parentheses->getSourceRange(), characters(String));
  return true;
}

/// C++ refuses a jump past an initialiser, but not past an assignment.
bool CWalker::VisitCompoundStmt(const CompoundStmt *Block) {
  // The earliest token from which a jump leads to a label further down.
  unsigned Source = ~0U;
  for (const Stmt *S : llvm::reverse(Block->body())) {
    SmallVector<const Stmt *> Labels;
    for (; isa<LabelStmt, SwitchCase>(S); S = childrenOf(S).back())
      Labels.push_back(S);
    if (const auto *Declarations = dyn_cast<DeclStmt>(S);
        Declarations && Source < Log.find(S->getBeginLoc()))
      splitInitializers(Declarations);
    for (const Stmt *Label : Labels)
      Source = std::min(Source, isa<SwitchCase>(Label)
                                    ? 0
                                    : firstJumpTo(cast<LabelStmt>(Label)));
  }
  return true;
}

unsigned CWalker::firstJumpTo(const LabelStmt *Label) const {
  unsigned First = ~0U;
  walk(cast<Decl>(Label->getDecl()->getDeclContext())->getBody(),
       [&](const Stmt *S) {
         if (const auto *Jump = dyn_cast<GotoStmt>(S);
             Jump && Jump->getLabel() == Label->getDecl())
           First = std::min(First, Log.find(Jump->getGotoLoc()).value_or(0));
         return true;
       });
  return First;
}

void CWalker::splitInitializers(const DeclStmt *Declarations) {
  bool HasInitializer = false;
  for (const Decl *D : Declarations->decls()) {
    const auto *V = dyn_cast<VarDecl>(D);
    if (!V || !V->hasLocalStorage() || V->getType()->isVariablyModifiedType() ||
        !isRepresentable(V->getType()))
      return;
    HasInitializer |= V->hasInit();
  }
  if (!HasInitializer || isReplaced(Declarations->getSourceRange()))
    return;
  std::string Text;
  for (const Decl *D : Declarations->decls()) {
    const auto *V = cast<VarDecl>(D);
    Qualifiers Dropped;
    QualType Type = Context.getUnqualifiedArrayType(V->getType(), Dropped);
    std::string Name = Device.name(V);
    Text += Device.declare(Type, Name, V) + ";";
    if (V->hasInit() && Type->isArrayType()) {
      Device.include(LanguageHeader);
      const auto *String = dyn_cast<StringLiteral>(V->getInit());
      Text += "acc::store(" + Name + ", " +
              (String ? characters(String) : capture(V->getInit())) + ");";
    } else if (V->hasInit()) {
      keepWritable(V->getInit());
      Text += Name + " = " + capture(V->getInit()) + ";";
    }
  }
  replace(Declarations->getSourceRange(), Text);
}

/// Whether braces refuse the conversion that C makes of \p Value.
bool CWalker::narrows(const Expr *Value) const {
  const Expr *Written = Value->IgnoreImpCasts();
  QualType From = Written->getType(), To = Value->getType();
  if (!To->isRealType() || Context.hasSameUnqualifiedType(From, To))
    return false;
  if (!From->isRealType() || (From->isFloatingType() && To->isIntegerType()))
    return true;
  if (From->isFloatingType())
    return Context.getFloatingTypeOrder(From, To) > 0 &&
           !isa<FloatingLiteral>(
               isa<UnaryOperator>(Written)
                   ? cast<UnaryOperator>(Written)->getSubExpr()
                   : Written);
  unsigned Bits = To->isFloatingType() ? 24 : Context.getIntWidth(To);
  bool Signed = !To->isUnsignedIntegerOrEnumerationType();
  if (auto Constant = Written->getIntegerConstantExpr(Context))
    return Signed ? Constant->extend(129).getSignificantBits() > Bits
                  : Constant->isNegative() || Constant->getActiveBits() > Bits;
  bool WasSigned = From->isSignedIntegerOrEnumerationType();
  return To->isFloatingType() || (WasSigned && !Signed) ||
         Context.getIntWidth(From) + (Signed && !WasSigned) > Bits;
}

/// \p Value with every element in its place, and designators only in order.
std::string CWalker::initializer(const Expr *Value) {
  if (!Value || isa<ImplicitValueInitExpr, NoInitExpr>(Value))
    return Value && Value->getType()->isScalarType() ? "0" : "{}";
  std::vector<std::string> Parts;
  if (lacksRoomForEnd(Value))
    return characters(cast<StringLiteral>(Value));
  const auto *List = dyn_cast<InitListExpr>(Value);
  if (!List) {
    auto [Known, IsNew] = Elements.try_emplace(Value);
    if (IsNew) {
      if (narrows(Value))
        convert(Value, Value->getType());
      keepWritable(Value);
      Known->second = capture(Value);
    }
    return Known->second;
  }
  if (List->isStringLiteralInit() && lacksRoomForEnd(List->getInit(0)))
    return initializer(List->getInit(0));

  const RecordDecl *Record = List->getType()->getAsRecordDecl();
  std::vector<const FieldDecl *> Fields;
  if (Record && Record->isUnion())
    Fields = {List->getInitializedFieldInUnion()};
  else if (Record)
    llvm::copy_if(Record->fields(), std::back_inserter(Fields),
                  [](const FieldDecl *F) { return !F->isUnnamedBitField(); });
  bool Designates = Record && llvm::all_of(Fields, [](const FieldDecl *F) {
                      return F && F->getIdentifier();
                    });
  for (auto [Index, Element] : llvm::enumerate(List->inits()))
    if (!Designates)
      Parts.push_back(initializer(Element));
    else if (!isa<ImplicitValueInitExpr>(Element))
      Parts.push_back("." + Device.name(Fields[Index]) + " = " +
                      initializer(Element));
  return "{" + llvm::join(Parts, ", ") + "}";
}

bool CWalker::TraverseInitListExpr(const InitListExpr *List) {
  const InitListExpr *Meaning =
      List->isSemanticForm() ? List : List->getSemanticForm();
  const InitListExpr *Written =
      Meaning->getSyntacticForm() ? Meaning->getSyntacticForm() : Meaning;
  bool IsRewritten =
      llvm::any_of(Written->inits(), llvm::IsaPred<DesignatedInitExpr>);
  std::vector<const Expr *> Values;
  walk(Meaning, [&](const Stmt *S) {
    const auto *Inner = dyn_cast<InitListExpr>(S);

    if (Inner && Inner->getSyntacticForm())
      IsRewritten |= llvm::any_of(Inner->getSyntacticForm()->inits(),
                                  llvm::IsaPred<DesignatedInitExpr>);
    IsRewritten |= lacksRoomForEnd(S);
    if (!Inner && !isa<ImplicitValueInitExpr>(S))
      Values.push_back(cast<Expr>(S));
    return Inner != nullptr;
  });
  if (IsRewritten) {
    replace(Written->getSourceRange(), initializer(Meaning));
    return true;
  }
  for (const Expr *Value : Values) {
    if (narrows(Value))
      convert(Value, Value->getType());
    keepWritable(Value);
    TraverseStmt(Value);
  }
  return true;
}

/// In C it is an object that lives to the end of its block.
bool CWalker::TraverseCompoundLiteralExpr(const CompoundLiteralExpr *Literal) {
  // Clang makes one of the argument for a transparent union.
  if (Literal->getLParenLoc().isInvalid()) {
    const auto *List = cast<InitListExpr>(Literal->getInitializer());
    wrap(List->getInit(0)->getSourceRange(),
         "(" + Device.declare(Literal->getType()) + "){." +
             Device.name(List->getInitializedFieldInUnion()) + " = ",
         "}");
    return TraverseStmt(List->getInit(0));
  }
  if (ReadLiterals.contains(Literal) || Literal->isFileScope())
    return DeviceWalker::TraverseCompoundLiteralExpr(Literal);
  Device.include(LanguageHeader);
  Qualifiers Dropped;
  QualType Type = Context.getUnqualifiedArrayType(Literal->getType(), Dropped);
  std::string Value = capture(Literal->getInitializer());
  std::string Wanted = "literal";
  while (Device.Here->FreshNames.contains(Wanted))
    Wanted = "literal_" + std::to_string(Device.Here->FreshNames.size());
  std::string Name = Device.freshName(Wanted);
  Device.Here->Prologue += Device.declare(Type, Name) + ";\n";
  replace(Literal->getSourceRange(), "acc::store(" + Name + ", " + Value + ")");
  return true;
}

bool CWalker::VisitCastExpr(const CastExpr *Cast) {
  if (isa<ExplicitCastExpr>(Cast))
    widenAddress(Cast);
  if (Cast->getCastKind() == CK_ToUnion)
    wrap(Cast->getSubExpr()->getSourceRange(),
         "{." + Device.name(Cast->getTargetUnionField()) + " = ", "}");
  if (Cast->getCastKind() == CK_LValueToRValue)
    ReadLiterals.insert(Cast->getSubExpr()->IgnoreParens());
  if (Cast->getType()->isAnyComplexType())
    Device.include(ComplexHeader);
  return true;
}

} // namespace acc2cuda
